#include "engine/base/array.h"

#include <stdint.h>
#include <stdlib.h>

#include "engine/base/pages.h"

enum {
    SMALLEST_CAPACITY = 16
};

void *zs_array_grown(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (items && wanted <= *capacity) {
        return items;
    }
    size_t grown = *capacity ? 2 * *capacity : SMALLEST_CAPACITY;
    if (grown < wanted) {
        grown = wanted;
    }
    void *moved = grown <= SIZE_MAX / item_size ? realloc(items, grown * item_size) : NULL;
    if (!moved) {
        return items;
    }
    *capacity = grown;
    return zs_prefer_huge_pages(moved, grown * item_size);
}
