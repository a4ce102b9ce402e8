// Counts the folds that a collapse would leave, at a vertex that may be too large for a star.
#ifndef ZEROSET_FINISH_FOLDS_H
#define ZEROSET_FINISH_FOLDS_H

#include "draft/faults.h"

// How the triangle beyond a ring's triangle `i` faces.
static inline zs_xyz zs_facing_beyond(const zs_draft *draft, const zs_ring *ring, int i) {
    return zs_facing_across(draft, zs_edge_next(ring->spokes[i]));
}

static inline int zs_folds_after_collapse(const zs_draft *draft, const zs_ring *ring) {
    int last = ring->count - 1;
    int folds = 0;
    zs_xyz previous = zs_facing_beyond(draft, ring, 0);
    for (int i = 1; i < last; i++) {
        zs_xyz facing = zs_facing_of(draft, ring->rim[0], ring->rim[i], ring->rim[i + 1]);
        folds +=
            zs_is_fold(facing, previous) + zs_is_fold(facing, zs_facing_beyond(draft, ring, i));
        previous = facing;
    }
    return folds + zs_is_fold(previous, zs_facing_beyond(draft, ring, last));
}

#endif
