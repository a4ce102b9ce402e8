// Reads a PNG picture as heights.
#ifndef ZEROSET_IO_IMPORT_PICTURE_H
#define ZEROSET_IO_IMPORT_PICTURE_H

#include "engine/base/error.h"

// Numbers row by row, from the top row of a picture down.
typedef struct zs_height_grid {
    float *heights;
    size_t columns;
    size_t rows;
} zs_height_grid;

// Allocates the heights, which the caller frees. Fails unless they are at least 2 by 2, and within
// the limits.
bool zs_height_grid_create(zs_height_grid *grid, size_t columns, size_t rows, zs_error *error);

// Black is 0 and white is 1, or the reverse, with no gamma applied. What is transparent is 0.
// The caller frees the grid's heights, even after a failure. `name` is for messages.
bool zs_png_heights(const char *bytes, size_t size, const char *name, bool inverts,
                    zs_height_grid *grid, zs_error *error);

#endif
