// The field's value, gradient and range within a brick.
#ifndef ZEROSET_KERNELS_RAYCAST_FIELD_H
#define ZEROSET_KERNELS_RAYCAST_FIELD_H

#include "runtime/kernels/raycast/traced_field.h"

// Each back end defines these three: see cpu/picture_kernels.c and cuda/device/terrain.cuh.
ZS_INLINE float zs_tape_value(const zs_traced_field *traced, zs_tape tape, zs_xyz point);
ZS_INLINE zs_dual zs_tape_gradient(const zs_traced_field *traced, zs_tape tape, zs_xyz point);
// The box is in the first three registers.
ZS_INLINE zs_interval zs_tape_range(const zs_traced_field *traced, zs_tape tape,
                                    zs_interval *registers);

// Whether the field may be negative in this block of a brick.
ZS_INLINE bool zs_may_be_occupied(const zs_traced_field *traced, unsigned brick, unsigned block,
                                  zs_interval *registers, unsigned stride) {
    const zs_brick_grid *grid = &traced->grid;
    zs_region region = traced->map.bricks[brick];
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned first =
            zs_first_sample(grid, region, axis) + (block >> 2 * axis & 3) * ZS_BLOCK_CELLS;
        float low = zs_sample_coordinate(grid, axis, first);
        float high = zs_sample_coordinate(grid, axis, first + ZS_BLOCK_CELLS);
        registers[axis * stride] = zs_interval_make(low, high, 0);
    }
    return !(zs_tape_range(traced, zs_region_tape(region), registers).low >= 0);
}

// In cells.
ZS_INLINE float zs_traced_value(const zs_traced_field *traced, unsigned brick, zs_xyz place) {
    zs_xyz point = zs_traced_point(traced, place);
    return zs_tape_value(traced, zs_traced_tape(traced, brick), point) / traced->grid.cell;
}

ZS_INLINE zs_xyz zs_traced_gradient(const zs_traced_field *traced, unsigned brick, zs_xyz place) {
    zs_xyz point = zs_traced_point(traced, place);
    zs_dual slope = zs_tape_gradient(traced, zs_traced_tape(traced, brick), point);
    return zs_xyz_of(slope.dx, slope.dy, slope.dz);
}

#endif
