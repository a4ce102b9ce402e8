// Random points that are the same on every run.
#ifndef ZEROSET_HOST_MEASURE_SCATTER_H
#define ZEROSET_HOST_MEASURE_SCATTER_H

#include <xxhash.h>

#include "engine/base/box.h"
#include "engine/base/vector.h"

// Point `index` of an endless sequence within the unit cube.
static inline zs_vector zs_scatter(uint64_t index) {
    const uint64_t steps = UINT64_C(1) << 21;
    uint64_t bits = XXH3_64bits(&index, sizeof index);
    zs_vector whole = {(double)(bits % steps) + 0.5, (double)((bits >> 21) % steps) + 0.5,
                       (double)((bits >> 42) % steps) + 0.5};
    return zs_vector_scale(whole, 1.0 / (double)steps);
}

// The point of the box that `shares` is of the unit cube.
static inline zs_vector zs_box_point(const zs_box *box, zs_vector shares) {
    return (zs_vector){box->low[0] + shares.x * zs_box_side(box, 0),
                       box->low[1] + shares.y * zs_box_side(box, 1),
                       box->low[2] + shares.z * zs_box_side(box, 2)};
}

#endif
