// Positions as keys of a hash table. Both zeros are one, and NaN equals nothing.
#ifndef ZEROSET_MESH_POSITION_H
#define ZEROSET_MESH_POSITION_H

#include <stdint.h>

#include "zeroset/arithmetic/portable.h"

// One of `slot_count` slots, of which there are at most 2^32.
static inline size_t zs_position_slot(const float *position, size_t slot_count) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t bits = zs_float_bits(position[axis] + 0.0f); // Adding zero makes 0 of -0.
        hash = (hash ^ hash >> 29 ^ bits) * 0x9e3779b97f4a7c15U;
    }
    return (hash >> 32) * slot_count >> 32;
}

static inline bool zs_position_equal(const float *a, const float *b) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

#endif
