// Finds the box that a solid lies in.
#ifndef ZEROSET_BOUNDS_H
#define ZEROSET_BOUNDS_H

#include "zeroset/error.h"
#include "zeroset/mesh.h"
#include "zeroset/tree.h"

// A tight box that holds every point where the shape's field is negative. Fails, saying which,
// if the solid is empty or endless.
bool zs_shape_bounds(const zs_node *shape, zs_box *bounds, zs_error *error);

#endif
