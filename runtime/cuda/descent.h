// Plans the steps from coarse regions to fine ones, for thinning and culling alike.
#ifndef ZEROSET_CUDA_DESCENT_H
#define ZEROSET_CUDA_DESCENT_H

#include "runtime/cuda/passes.h"

// The smallest regions of which the grid has at most `count`.
static inline unsigned zs_side_for(const zs_brick_grid *grid, uint64_t count) {
    unsigned side = 1;
    while (zs_regions_in(grid, side) > count && side < zs_root_side(grid) / 2) {
        side *= 2;
    }
    return side;
}

static inline uint64_t zs_most_candidates(const zs_pass *pass, const zs_descent *descent) {
    uint64_t parents = zs_regions_in(&pass->pipeline.grid, 2 * descent->side);
    uint64_t room = pass->pipeline.capacity[ZS_POOL_BRICKS];
    return 8 * (descent->parents && room < parents ? room : parents);
}

// Lists alternate by level, so that bricks end in the first.
static inline void zs_descend_to(zs_pass *pass, zs_descent *descent, unsigned side) {
    unsigned level = zs_lowest_bit(side);
    zs_counters *counters = pass->pipeline.counters;
    descent->parents = descent->children;
    descent->parent_count = descent->child_count;
    descent->side = side;
    descent->children = pass->lists[level % 2];
    descent->child_count = level ? &counters->regions[level] : &counters->used[ZS_POOL_BRICKS];
}

// Queues the steps that thin wide folds. Returns the side of their last regions, or 0 if it fails.
unsigned zs_queue_coarse_pruning(zs_pass *pass, zs_descent *descent);

#endif
