// Lays several arrays out in one allocation: once to learn its size, and again to place them.
#ifndef ZEROSET_HOST_LAYOUT_H
#define ZEROSET_HOST_LAYOUT_H

#include <stddef.h>

#include "runtime/kernels/tape/bricks.h"

#define ZS_LAYOUT_ALIGNMENT 256 // That of a GPU's own allocations.

typedef struct zs_layout {
    char *base; // NULL while measuring.
    size_t size;
} zs_layout;

static inline void *zs_layout_add(zs_layout *layout, size_t count, size_t item_size) {
    size_t start = layout->size;
    layout->size +=
        (count * item_size + ZS_LAYOUT_ALIGNMENT - 1) / ZS_LAYOUT_ALIGNMENT * ZS_LAYOUT_ALIGNMENT;
    return layout->base ? layout->base + start : NULL;
}

static inline zs_sums zs_layout_add_sums(zs_layout *layout, size_t count) {
    zs_sums sums;
    sums.within_tile = zs_layout_add(layout, count, sizeof(zs_u64));
    sums.before_tile = zs_layout_add(layout, count / ZS_SCAN_TILE + 1, sizeof(zs_u64));
    return sums;
}

#endif
