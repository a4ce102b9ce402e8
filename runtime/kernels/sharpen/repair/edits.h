// The two edits of a linked draft, and whether each keeps it a manifold of the same topology.
//
// Edits that have no vertex in common may be made at the same time. So may collapses of which one
// has neither of its two vertices in the other's ring, but they leave a shared vertex with any
// spoke.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_EDITS_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_EDITS_H

#include "runtime/kernels/atomics.h"
#include "runtime/kernels/sharpen/repair/draft.h"

// Two locked vertices might share an edge outside the draft, so they count as joined.
ZS_INLINE bool zs_draft_are_joined(const zs_draft *draft, unsigned a, unsigned b) {
    unsigned centre = zs_draft_is(draft, a, ZS_VERTEX_LOCKED) ? b : a;
    unsigned other = centre == a ? b : a;
    unsigned first = draft->vertices[centre].spoke;
    unsigned spoke = first;
    do {
        if (spoke == ZS_NO_INDEX || zs_draft_head(draft, spoke) == other) {
            return true;
        }
        spoke = zs_draft_next_spoke(draft, spoke);
    } while (spoke != first);
    return false;
}

ZS_INLINE bool zs_draft_can_flip(const zs_draft *draft, unsigned edge) {
    unsigned twin = draft->twins[edge];
    return twin != ZS_NO_INDEX &&
           !zs_draft_are_joined(draft, zs_draft_apex(draft, edge), zs_draft_apex(draft, twin));
}

ZS_INLINE bool zs_draft_can_collapse(const zs_draft *draft, const zs_ring *ring) {
    if (ring->count == 3) { // A tetrahedron would become two triangles back to back.
        unsigned across = draft->twins[zs_edge_next(ring->spokes[1])];
        return across != ZS_NO_INDEX ? zs_draft_apex(draft, across) != ring->rim[0]
                                     : !zs_draft_is(draft, ring->rim[0], ZS_VERTEX_LOCKED);
    }
    for (int i = 2; i < ring->count - 1; i++) {
        if (zs_draft_are_joined(draft, ring->rim[0], ring->rim[i])) {
            return false;
        }
    }
    return true;
}

// Makes `edge` leave `tail`, opposite `twin`.
ZS_INLINE void zs_draft_set_edge(const zs_draft *draft, unsigned edge, unsigned tail,
                                 unsigned twin) {
    draft->tails[edge] = tail;
    zs_atomic_put(&draft->vertices[tail].spoke, edge);
    draft->twins[edge] = twin;
    if (twin != ZS_NO_INDEX) {
        draft->twins[twin] = edge;
    }
}

// The two triangles of an edge: the four sides in order around them, and the tail of each.
typedef struct zs_diamond {
    unsigned sides[4];
    unsigned corners[4];
} zs_diamond;

// The edge has a twin. It joins corners 0 and 2.
ZS_INLINE zs_diamond zs_draft_diamond(const zs_draft *draft, unsigned edge) {
    unsigned twin = draft->twins[edge];
    zs_diamond diamond = {
        {zs_edge_next(edge), zs_edge_previous(edge), zs_edge_next(twin), zs_edge_previous(twin)},
        {0}};
    for (int i = 0; i < 4; i++) {
        diamond.corners[i] = draft->tails[diamond.sides[i]];
    }
    return diamond;
}

// Swaps the edge for the other diagonal of its two triangles.
ZS_INLINE void zs_draft_flip(const zs_draft *draft, unsigned edge) {
    unsigned twin = draft->twins[edge];
    zs_diamond diamond = zs_draft_diamond(draft, edge);
    unsigned outer[4];
    for (int i = 0; i < 4; i++) {
        outer[i] = draft->twins[diamond.sides[i]];
    }
    for (int i = 0; i < 4; i++) {
        zs_draft_set_edge(draft, diamond.sides[i], diamond.corners[(i + 1) % 4],
                          outer[(i + 1) % 4]);
    }
    zs_draft_set_edge(draft, edge, diamond.corners[3], twin);
    zs_draft_set_edge(draft, twin, diamond.corners[1], edge);
}

ZS_INLINE void zs_draft_remove_triangle(const zs_draft *draft, unsigned triangle) {
    for (unsigned i = 0; i < 3; i++) {
        draft->tails[3 * triangle + i] = ZS_NO_INDEX;
    }
}

// Merges the centre into the first rim vertex, which removes the first and last triangles.
ZS_INLINE void zs_draft_collapse(const zs_draft *draft, const zs_ring *ring) {
    int last = ring->count - 1;
    unsigned kept = ring->rim[0];
    unsigned beyond_first = draft->twins[zs_edge_next(ring->spokes[0])];
    unsigned beyond_last = draft->twins[zs_edge_next(ring->spokes[last])];
    for (int i = 1; i < last; i++) {
        draft->tails[ring->spokes[i]] = kept;
    }
    zs_draft_set_edge(draft, ring->spokes[1], kept, beyond_first);
    zs_draft_set_edge(draft, zs_edge_previous(ring->spokes[last - 1]), ring->rim[last],
                      beyond_last);
    zs_atomic_put(&draft->vertices[ring->rim[1]].spoke, zs_edge_next(ring->spokes[1]));
    zs_draft_remove_triangle(draft, ring->spokes[0] / 3);
    zs_draft_remove_triangle(draft, ring->spokes[last] / 3);
    draft->vertices[ring->centre].flags |= ZS_VERTEX_REMOVED;
}

#endif
