#include "engine/base/index_map.h"

#include <stdlib.h>

#include "engine/base/hash.h"

enum {
    SMALLEST_CAPACITY = 64
};

typedef struct zs_index_entry {
    uint64_t key;
    uint32_t index;
    bool used;
} entry;

// The entry that holds `key`, or the free one where it belongs. The capacity is a power of two.
static entry *place_of(const zs_index_map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t place = zs_hash_mix(zs_hash_mix(0, key), 0) & mask;
    while (map->entries[place].used && map->entries[place].key != key) {
        place = (place + 1) & mask;
    }
    return &map->entries[place];
}

bool zs_index_map_find(const zs_index_map *map, uint64_t key, uint32_t *index) {
    const entry *found = map->count > 0 ? place_of(map, key) : NULL;
    if (!found || !found->used) {
        return false;
    }
    *index = found->index;
    return true;
}

static bool grow(zs_index_map *map) {
    size_t capacity = map->capacity ? 2 * map->capacity : SMALLEST_CAPACITY;
    zs_index_map grown = {calloc(capacity, sizeof(entry)), map->count, capacity};
    if (!grown.entries) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].used) {
            *place_of(&grown, map->entries[i].key) = map->entries[i];
        }
    }
    free(map->entries);
    *map = grown;
    return true;
}

bool zs_index_map_add(zs_index_map *map, uint64_t key, uint32_t index) {
    if (2 * map->count >= map->capacity && !grow(map)) {
        return false;
    }
    *place_of(map, key) = (entry){key, index, .used = true};
    map->count++;
    return true;
}

void zs_index_map_free(zs_index_map *map) {
    free(map->entries);
    *map = (zs_index_map){0};
}
