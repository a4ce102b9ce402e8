// Finds the box that a solid lies in.
#ifndef ZEROSET_MODEL_BOUNDS_BOUNDS_H
#define ZEROSET_MODEL_BOUNDS_BOUNDS_H

#include "engine/base/error.h"
#include "engine/base/progress.h"
#include "engine/model/tree.h"
#include "zeroset/types.h"

// A tight box that holds every point where the shape's field is negative. Fails, saying which,
// if the solid is empty or endless.
bool zs_shape_bounds(const zs_node *shape, zs_box *bounds, zs_error *error);

// The solid's own extent, for placing shapes against each other. It takes longer, and is exact at
// flat faces, but may fall short of a curved one by a millionth of the solid's size.
bool zs_shape_extent(const zs_node *shape, const zs_progress *progress, zs_box *extent,
                     zs_error *error);

#endif
