// Finds the brick that holds a point, in a grid from which none has been culled.
#pragma once

#include "runtime/cuda/device/threads.cuh"
#include "runtime/kernels/tape/lookup.h"

// Its rank, or ZS_NONE if the point is outside the grid or NaN.
ZS_INLINE unsigned zs_brick_of_point(const zs_point_order &order, const float *point) {
    unsigned layers[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        layers[axis] = zs_layer_at(&order.grid, order.per_cell, axis, point[axis]);
    }
    return zs_brick_at(&order.grid, &order.map, layers[0], layers[1], layers[2]);
}

ZS_INLINE zs_tape zs_tape_of_point(const zs_code &code, const zs_point_order &order,
                                   const float *point) {
    unsigned rank = zs_brick_of_point(order, point);
    return rank == ZS_NONE ? zs_tape_of_range(0, code.length)
                           : zs_region_tape(order.map.bricks[rank]);
}
