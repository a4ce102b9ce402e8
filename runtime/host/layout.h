// Lays several arrays out in one allocation: once to learn its size, and again to place them.
#ifndef ZEROSET_HOST_LAYOUT_H
#define ZEROSET_HOST_LAYOUT_H

#include <stddef.h>

#include "runtime/kernels/tape/bricks.h"

typedef struct zs_layout {
    char *base; // NULL while measuring.
    size_t size;
} zs_layout;

static inline void *zs_layout_add(zs_layout *layout, size_t count, size_t item_size) {
    const size_t alignment = 256;
    size_t start = layout->size;
    layout->size += (count * item_size + alignment - 1) / alignment * alignment;
    return layout->base ? layout->base + start : NULL;
}

static inline zs_sums zs_layout_add_sums(zs_layout *layout, size_t count) {
    zs_sums sums;
    sums.within_tile = zs_layout_add(layout, count, sizeof(zs_u64));
    sums.before_tile = zs_layout_add(layout, count / ZS_SCAN_TILE + 1, sizeof(zs_u64));
    return sums;
}

#endif
