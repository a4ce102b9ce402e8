// Finds triangles that pass through each other.
//
// Allowances keep two sides apart only where both follow the true surface. Where the grid does not
// resolve them, as in a thin wedge, the mesh itself must be asked.
#ifndef ZEROSET_FINISH_CROSSING_H
#define ZEROSET_FINISH_CROSSING_H

#include "finish/lookout.h"

// Whether one of the draft's triangles crosses one that is watched.
bool zs_triangle_crosses(const zs_lookout *lookout, uint32_t triangle);

// Likewise for those that a collapse would make, before or after the other's own collapse.
// Collapses since the last refresh that are not in `targets` may hide a crossing.
bool zs_collapse_crosses(const zs_lookout *lookout, const zs_ring *ring);

// Adds to `count` the triangles that cross, of those about to be written. False when memory runs
// out.
bool zs_count_crossing(const zs_workshop *shop, uint64_t *count);

#endif
