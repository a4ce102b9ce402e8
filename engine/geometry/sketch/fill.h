// Finds the border of what a fill rule paints, so that no edge is left inside a shape.
#ifndef ZEROSET_GEOMETRY_SKETCH_FILL_H
#define ZEROSET_GEOMETRY_SKETCH_FILL_H

#include "engine/base/progress.h"
#include "engine/geometry/sketch/edges.h"

// Where the winding number is not zero, is odd, or is above zero.
typedef enum zs_fill_rule {
    ZS_FILL_NONZERO,
    ZS_FILL_EVEN_ODD,
    ZS_FILL_POSITIVE,
} zs_fill_rule;

// Replaces the edges from `first` on, which may cross and overlap, by ones that meet only at their
// ends and have the inside on their left. Each new coordinate is exact as a float.
bool zs_edges_fill(zs_edges *edges, size_t first, zs_fill_rule rule, const zs_progress *progress,
                   zs_error *error);

#endif
