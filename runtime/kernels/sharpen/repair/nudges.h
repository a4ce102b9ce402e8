// Importers weld vertices by position, so two at one place would make the mesh no manifold. That
// happens when solids touch at a corner, and each is given its own. These passes nudge a moved
// vertex that landed on another, or in line with two of its neighbours.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_NUDGES_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_NUDGES_H

#include "runtime/kernels/sharpen/repair/mender.h"

ZS_INLINE unsigned *zs_nudge_count(const zs_mender *mender) {
    return &mender->counters->nudged[mender->separations][mender->attempt];
}

// The chain of the vertices whose positions hash as this one's does.
ZS_INLINE unsigned *zs_chain_at_place(const zs_mender *mender, unsigned vertex) {
    unsigned hash = zs_hash_position(mender->draft.vertices[vertex].position);
    return &mender->heads[zs_hash_bucket(hash, mender->draft.vertex_count)];
}

ZS_INLINE void zs_chain_by_place(const zs_mender *mender, unsigned vertex) {
    if (!zs_draft_is(&mender->draft, vertex, ZS_VERTEX_REMOVED)) {
        mender->links[vertex] = zs_chain_push(zs_chain_at_place(mender, vertex), vertex);
    }
}

// Whether another vertex at the same place has the better right to stay.
ZS_INLINE bool zs_is_displaced(const zs_mender *mender, unsigned vertex) {
    const zs_draft *draft = &mender->draft;
    const float *own = draft->vertices[vertex].position;
    for (unsigned link = *zs_chain_at_place(mender, vertex); link; link = mender->links[link - 1]) {
        if (zs_is_same_position(own, draft->vertices[link - 1].position) &&
            (link - 1 < vertex || !zs_is_movable(draft, link - 1))) {
            return true;
        }
    }
    return false;
}

// Whether a triangle with these sides from one corner has an area that could be all rounding.
// Moving its tip cannot open a needle, so the other corners see that angle too, and sooner.
ZS_INLINE bool zs_is_flat_from(zs_xyz a, zs_xyz b) {
    zs_xyz facing = zs_xyz_cross(a, b);
    zs_xyz across = zs_xyz_subtract(a, b);
    float size = zs_xyz_dot(facing, facing);
    float longer = zs_real_max(zs_xyz_dot(a, a), zs_xyz_dot(b, b));
    return size <= 1e-12f * zs_xyz_dot(a, a) * zs_xyz_dot(b, b) ||
           size <= 1e-11f * longer * zs_xyz_dot(across, across);
}

ZS_INLINE bool zs_has_flat_triangle(const zs_draft *draft, unsigned vertex) {
    unsigned spoke = draft->vertices[vertex].spoke;
    bool is_flat = false;
    do {
        zs_xyz a = zs_draft_offset(draft, vertex, zs_draft_head(draft, spoke));
        zs_xyz b = zs_draft_offset(draft, vertex, zs_draft_apex(draft, spoke));
        is_flat |= zs_is_flat_from(a, b);
        spoke = zs_draft_next_spoke(draft, spoke);
    } while (spoke != draft->vertices[vertex].spoke);
    return is_flat;
}

// Plans a move a little into one of the vertex's triangles: another, and farther, at each attempt.
ZS_INLINE void zs_plan_nudge(const zs_mender *mender, unsigned vertex) {
    const zs_draft *draft = &mender->draft;
    if (!zs_is_movable(draft, vertex) ||
        !(zs_is_displaced(mender, vertex) || zs_has_flat_triangle(draft, vertex))) {
        return;
    }
    unsigned spoke = draft->vertices[vertex].spoke;
    for (unsigned i = 0; i < mender->attempt; i++) {
        spoke = zs_draft_next_spoke(draft, spoke);
    }
    zs_xyz inward = zs_xyz_add(zs_draft_offset(draft, vertex, zs_draft_head(draft, spoke)),
                               zs_draft_offset(draft, vertex, zs_draft_apex(draft, spoke)));
    float distance = 0.25f * mender->margin * (float)(1 + mender->attempt) / draft->per_cell;
    zs_nudge *nudge = &mender->nudges[zs_atomic_add(zs_nudge_count(mender), 1U)];
    nudge->vertex = vertex;
    zs_xyz_store(nudge->position, zs_xyz_along(zs_xyz_load(draft->vertices[vertex].position),
                                               zs_xyz_unit(inward, zs_xyz_of(0, 0, 1)), distance));
}

// Makes the planned nudge with this number, if there is one, and empties the chain with it.
ZS_INLINE void zs_make_nudge(const zs_mender *mender, unsigned item) {
    mender->heads[item] = 0;
    if (item < *zs_nudge_count(mender)) {
        const zs_nudge *nudge = &mender->nudges[item];
        zs_xyz_store(mender->draft.vertices[nudge->vertex].position, zs_xyz_load(nudge->position));
    }
}

#endif
