// Finds the border of what a fill rule paints, so that no edge is left inside a shape.
#ifndef ZEROSET_GEOMETRY_SKETCH_FILL_H
#define ZEROSET_GEOMETRY_SKETCH_FILL_H

#include "engine/base/progress.h"
#include "engine/geometry/sketch/edges.h"

// Where the winding number is not zero, is odd, is above zero, or is above one. Of outlines that
// are each filled already, the third gives the union, and the last what two have in common.
typedef enum zs_fill_rule {
    ZS_FILL_NONZERO,
    ZS_FILL_EVEN_ODD,
    ZS_FILL_POSITIVE,
    ZS_FILL_OVERLAP,
} zs_fill_rule;

// Replaces the edges from `first` on, which may cross and overlap, by ones that meet only at their
// ends and have the inside on their left. Each new coordinate is exact as a float.
bool zs_edges_fill(zs_edges *edges, size_t first, zs_fill_rule rule, const zs_progress *progress,
                   zs_error *error);

// Fills the cracks and pinholes of a filled outline that are narrower than `gap`, or than a few
// roundings of a float. No corner moves, and no area is lost.
bool zs_edges_seal(zs_edges *edges, double gap, const zs_progress *progress, zs_error *error);

#endif
