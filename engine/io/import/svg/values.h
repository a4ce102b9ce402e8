// The numbers, lengths and transforms in SVG's attributes. The thread's locale must be "C".
#ifndef ZEROSET_IO_IMPORT_SVG_VALUES_H
#define ZEROSET_IO_IMPORT_SVG_VALUES_H

#include "engine/geometry/sketch/pen.h"

#define ZS_SVG_SPACES " \t\r\n"
#define ZS_SVG_SEPARATORS " \t\r\n,"

// Takes up to `most` numbers, and the separators after them. Returns how many there were.
int zs_svg_numbers(const char **text, double *numbers, int most);

// In pixels, of which an inch has `dpi`. 100% is `whole`. False if it is no length.
bool zs_svg_length(const char *text, double dpi, double whole, double *length);

// False if the list has a mistake.
bool zs_svg_transform(const char *text, zs_affine *map);

// Fits a view box {x, y, width, height} into a viewport at the origin. `aspect` is the attribute
// preserveAspectRatio, or NULL.
zs_affine zs_svg_fit(const double view[4], zs_point2 size, const char *aspect);

#endif
