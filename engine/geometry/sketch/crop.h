// Outlines and boxes. A box's Z is not used.
#ifndef ZEROSET_GEOMETRY_SKETCH_CROP_H
#define ZEROSET_GEOMETRY_SKETCH_CROP_H

#include "engine/base/box.h"
#include "engine/base/error.h"
#include "engine/geometry/sketch/edges.h"

void zs_box_add_point2(zs_box *box, zs_point2 point);

// Of the edges from `first` on.
zs_box zs_edges_box(const zs_edges *edges, size_t first);

// Cuts the loops from `first` on to a box, which may be infinite. Winding numbers within it stay as
// they were. Nothing is rounded to a grid, so a vast shape that is cropped before it is filled
// keeps its precision.
bool zs_edges_crop(zs_edges *edges, size_t first, const zs_box *box, zs_error *error);

#endif
