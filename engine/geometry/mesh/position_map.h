// A hash map from exact float32 positions to indices. Both zeros are one, and NaN equals nothing. A
// zeroed map is empty.
#ifndef ZEROSET_GEOMETRY_MESH_POSITION_MAP_H
#define ZEROSET_GEOMETRY_MESH_POSITION_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/model/arithmetic/portable.h"

typedef struct zs_position_map {
    struct zs_position_entry *entries;
    size_t count;
    size_t capacity;
} zs_position_map;

// Leaves `index` alone if the position is not there.
bool zs_position_map_find(const zs_position_map *map, const float position[3], uint32_t *index);

// These are false when memory runs out. Adding a position that is there replaces its index.
bool zs_position_map_reserve(zs_position_map *map, size_t count);
bool zs_position_map_add(zs_position_map *map, const float position[3], uint32_t index);

void zs_position_map_free(zs_position_map *map);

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
