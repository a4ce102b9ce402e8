// The regions that a step from coarse to fine looks at.
#pragma once

#include "runtime/cuda/device/threads.cuh"
#include "runtime/kernels/tape/cull.h"

// Eight for each parent, though some may lie outside the grid.
ZS_INLINE zs_u64 zs_candidate_count(const zs_pipeline &pipeline, const zs_descent &descent) {
    if (!descent.parents) {
        return 8 * zs_regions_in(&pipeline.grid, 2 * descent.side);
    }
    zs_u64 parents = *descent.parent_count;
    return parents <= pipeline.capacity[ZS_POOL_BRICKS] ? 8 * parents : 0;
}

// With its parent's words; at the first step, with none and the length `whole`.
ZS_INLINE zs_region zs_candidate(const zs_brick_grid &grid, const zs_descent &descent, zs_u64 index,
                                 unsigned whole) {
    unsigned number = (unsigned)(index / 8);
    zs_region parent = {nullptr, whole};
    if (descent.parents) {
        parent = descent.parents[number];
    } else {
        for (unsigned axis = 0; axis < 3; axis++) {
            unsigned along = zs_regions_along(&grid, axis, 2 * descent.side);
            parent.corner[axis] = number % along * 2 * descent.side;
            number /= along;
        }
    }
    return zs_region_child(parent, index % 8, descent.side);
}
