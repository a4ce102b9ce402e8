// A hash map from 64-bit keys to indices, by linear probing. A zeroed map is empty.
#ifndef ZEROSET_BASE_INDEX_MAP_H
#define ZEROSET_BASE_INDEX_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct zs_index_map {
    struct zs_index_entry *entries;
    size_t count;
    size_t capacity;
} zs_index_map;

bool zs_index_map_find(const zs_index_map *map, uint64_t key, uint32_t *index);

// Adds a key that is not yet in the map. False when memory runs out.
bool zs_index_map_add(zs_index_map *map, uint64_t key, uint32_t index);

void zs_index_map_free(zs_index_map *map);

#endif
