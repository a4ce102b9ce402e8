// Finds bricks by their place, and puts them on lists.
#ifndef ZEROSET_KERNELS_SHARPEN_BRICKS_H
#define ZEROSET_KERNELS_SHARPEN_BRICKS_H

#include "runtime/kernels/sharpen/work.h"
#include "runtime/kernels/tape/lookup.h"

#define ZS_TROUBLE_REACH 3 // In cells.

ZS_INLINE unsigned zs_rank_at(const zs_sharpening *work, unsigned x, unsigned y, unsigned z) {
    return zs_brick_at(&work->grid, &work->map, x, y, z);
}

// Of the brick one step lower along each axis whose bit is set in `direction`.
ZS_INLINE unsigned zs_rank_below(const zs_sharpening *work, zs_region brick, unsigned direction) {
    return zs_rank_at(work, brick.corner[0] - (direction & 1),
                      brick.corner[1] - (direction >> 1 & 1), brick.corner[2] - (direction >> 2));
}

// For a coordinate within the grid.
ZS_INLINE unsigned zs_nearest_sample(const zs_sharpening *work, unsigned axis, float coordinate) {
    return (unsigned)((coordinate - work->grid.origin[axis]) * work->per_cell + 0.5f);
}

// Does nothing for ZS_NONE, or for a brick that is on the list.
ZS_INLINE void zs_enlist(const zs_sharpening *work, unsigned list, unsigned rank) {
    if (rank != ZS_NONE && !(zs_atomic_or(&work->enlisted[rank], 1U << list) >> list & 1)) {
        work->lists[list][zs_atomic_add(&work->counters->bricks[list], 1U)] = rank;
    }
}

// Has the surroundings of a plain vertex mended.
ZS_INLINE void zs_report_trouble(const zs_sharpening *work, unsigned vertex) {
    const float *position = work->positions + 3 * (zs_u64)vertex;
    ZS_ROLLED for (unsigned corner = 0; corner < 8; corner++) {
        unsigned layers[3];
        for (unsigned axis = 0; axis < 3; axis++) {
            int cell = (int)zs_nearest_sample(work, axis, position[axis]) +
                       (corner >> axis & 1 ? ZS_TROUBLE_REACH - 1 : -ZS_TROUBLE_REACH);
            layers[axis] = cell > 0 ? (unsigned)cell / ZS_BRICK_CELLS : 0;
        }
        zs_enlist(work, ZS_TROUBLED_BRICKS,
                  zs_rank_at(work, layers[0], layers[1], layers[2] - work->grid.first_layer));
    }
}

#endif
