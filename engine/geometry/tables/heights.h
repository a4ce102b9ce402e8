// Builds the table that zeroset/arithmetic/heights.h reads.
#ifndef ZEROSET_GEOMETRY_TABLES_HEIGHTS_H
#define ZEROSET_GEOMETRY_TABLES_HEIGHTS_H

#include "engine/geometry/tables/table.h"

enum {
    ZS_MOST_HEIGHTS = 1 << 26,
    ZS_MOST_HEIGHTS_ALONG = 1 << 16,
};

// Numbers row by row, from the top row of a picture down.
typedef struct zs_height_grid {
    float *heights;
    size_t columns;
    size_t rows;
} zs_height_grid;

// Allocates the heights, which the caller frees. Fails unless they are at least 2 by 2, and within
// the limits.
bool zs_height_grid_create(zs_height_grid *grid, size_t columns, size_t rows, zs_error *error);

// The outer heights lie on the sides of a rectangle of this size. The solid stands on z = 0.
bool zs_heights_table(const zs_height_grid *grid, const double size[2], zs_table_builder *table,
                      zs_error *error);

#endif
