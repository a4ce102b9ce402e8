// Builds the tables that zeroset/arithmetic/hierarchy.h reads.
#ifndef ZEROSET_GEOMETRY_TABLES_BVH_H
#define ZEROSET_GEOMETRY_TABLES_BVH_H

#include "engine/geometry/tables/table.h"
#include "engine/model/arithmetic/bvh.h"

// The header counts in floats.
#define ZS_MOST_ITEMS ((size_t)1 << 24)

typedef struct zs_items {
    const void *context;
    size_t count; // At least 1.
    size_t size;  // The floats in one item: at most 16.
    void (*write)(const void *context, size_t index, float *item);
    // Writes the low corner of an item's box, then the high one.
    void (*bound)(const float *item, float box[6]);
    const char *name; // In the plural, for messages.
} zs_items;

// The table holds the items in an order of its own.
bool zs_table_build_bvh(const zs_items *items, zs_table_builder *table, zs_error *error);

#endif
