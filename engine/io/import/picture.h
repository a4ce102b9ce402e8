// Reads a PNG picture as heights.
#ifndef ZEROSET_IO_IMPORT_PICTURE_H
#define ZEROSET_IO_IMPORT_PICTURE_H

#include "engine/geometry/tables/heights.h"

// Black is 0 and white is 1, or the reverse, with no gamma applied. What is transparent is 0.
// The caller frees the grid's heights, even after a failure. `name` is for messages.
bool zs_png_heights(const char *bytes, size_t size, const char *name, bool inverts,
                    zs_height_grid *grid, zs_error *error);

#endif
