// Open addressing with linear probing, at most two thirds full.
#include "engine/geometry/mesh/position_map.h"

#include <stdlib.h>

#include "engine/base/pages.h"

typedef struct zs_position_entry {
    float position[3];
    uint32_t index_plus_one; // 0 in a free entry.
} entry;

// The entry that holds the position, or else the free one where it would go.
static entry *entry_for(const zs_position_map *map, const float position[3]) {
    size_t slot = zs_position_slot(position, map->capacity);
    while (map->entries[slot].index_plus_one &&
           !zs_position_equal(map->entries[slot].position, position)) {
        slot = slot + 1 < map->capacity ? slot + 1 : 0;
    }
    return &map->entries[slot];
}

bool zs_position_map_find(const zs_position_map *map, const float position[3], uint32_t *index) {
    uint32_t found = map->count > 0 ? entry_for(map, position)->index_plus_one : 0;
    *index = found ? found - 1 : *index;
    return found != 0;
}

bool zs_position_map_reserve(zs_position_map *map, size_t count) {
    size_t needed = count + count / 2 + 1;
    if (needed <= map->capacity) {
        return true;
    }
    size_t capacity = needed > 2 * map->capacity ? needed : 2 * map->capacity;
    zs_position_map grown = {zs_allocate_dense(capacity, sizeof(entry)), map->count, capacity};
    if (!grown.entries) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].index_plus_one) {
            *entry_for(&grown, map->entries[i].position) = map->entries[i];
        }
    }
    free(map->entries);
    *map = grown;
    return true;
}

bool zs_position_map_add(zs_position_map *map, const float position[3], uint32_t index) {
    if (!zs_position_map_reserve(map, map->count + 1)) {
        return false;
    }
    entry *own = entry_for(map, position);
    map->count += own->index_plus_one == 0;
    *own = (entry){{position[0], position[1], position[2]}, index + 1};
    return true;
}

void zs_position_map_free(zs_position_map *map) {
    free(map->entries);
    *map = (zs_position_map){0};
}
