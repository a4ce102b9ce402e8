// Decides which regions the surface may cross.
#ifndef ZEROSET_KERNELS_TAPE_CULL_H
#define ZEROSET_KERNELS_TAPE_CULL_H

#include "engine/model/arithmetic/interval.h"
#include "runtime/kernels/tape/bricks.h"

// One of the eight regions, each `side` bricks wide, that make up `parent`.
ZS_INLINE zs_region zs_region_child(zs_region parent, unsigned child, unsigned side) {
    for (unsigned axis = 0; axis < 3; axis++) {
        parent.corner[axis] += (child >> axis & 1) * side;
    }
    return parent;
}

ZS_INLINE bool zs_region_exists(const zs_brick_grid *grid, zs_region region) {
    return zs_grid_has_brick(grid, region.corner[0], region.corner[1], region.corner[2]);
}

// Puts the box of a region's samples into registers 0 to 2.
ZS_INLINE void zs_load_region(const zs_brick_grid *grid, zs_region region, unsigned side,
                              zs_interval *registers, unsigned stride) {
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned first = zs_first_sample(grid, region, axis);
        unsigned left = grid->bricks[axis] - region.corner[axis];
        unsigned last = first + (side < left ? side : left) * ZS_BRICK_CELLS;
        registers[axis * stride] =
            zs_interval_make(zs_sample_coordinate(grid, axis, first) - grid->dilation,
                             zs_sample_coordinate(grid, axis, last) + grid->dilation, 0);
    }
}

// NaN is outside, and so is the border of the grid.
ZS_INLINE bool zs_region_may_cross(const zs_brick_grid *grid, zs_region region, unsigned side,
                                   zs_interval range) {
    if (range.low >= 0 || range.nan == ZS_ALWAYS_NAN) {
        return false;
    }
    return !(range.high < 0) || range.nan || zs_region_on_border(grid, region, side);
}

#endif
