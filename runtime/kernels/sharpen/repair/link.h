// Finds a draft's twins and spokes, in two passes.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_LINK_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_LINK_H

#include "runtime/kernels/sharpen/repair/mender.h"

// Puts each half-edge of a triangle on the chain of its tail.
ZS_INLINE void zs_chain_triangle(const zs_mender *mender, unsigned triangle) {
    const unsigned *tails = zs_draft_triangle(&mender->draft, triangle);
    for (unsigned i = 0; i < 3; i++) {
        mender->links[3 * triangle + i] = zs_chain_push(&mender->heads[tails[i]], 3 * triangle + i);
    }
}

// A half-edge that leaves a vertex has as its twin one that arrives there.
ZS_INLINE void zs_link_vertex(const zs_mender *mender, unsigned vertex) {
    const zs_draft *draft = &mender->draft;
    unsigned first = mender->heads[vertex];
    unsigned lowest = ZS_NO_INDEX;
    bool is_locked = first == 0 || zs_draft_is(draft, vertex, ZS_VERTEX_WRITTEN);
    for (unsigned link = first; link; link = mender->links[link - 1]) {
        unsigned head = zs_draft_head(draft, link - 1);
        unsigned other = first;
        while (other && zs_draft_apex(draft, other - 1) != head) {
            other = mender->links[other - 1];
        }
        draft->twins[link - 1] = other ? zs_edge_previous(other - 1) : ZS_NO_INDEX;
        is_locked |= !other;
        lowest = link - 1 < lowest ? link - 1 : lowest;
    }
    zs_vertex *linked = &draft->vertices[vertex];
    linked->spoke = lowest;
    linked->flags = (linked->flags & ~ZS_VERTEX_LOCKED) | (is_locked ? ZS_VERTEX_LOCKED : 0);
    mender->heads[vertex] = 0;
}

#endif
