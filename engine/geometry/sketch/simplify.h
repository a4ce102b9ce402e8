// Drops the corners of an outline that hardly matter.
#ifndef ZEROSET_GEOMETRY_SKETCH_SIMPLIFY_H
#define ZEROSET_GEOMETRY_SKETCH_SIMPLIFY_H

#include "engine/base/progress.h"
#include "engine/geometry/sketch/edges.h"

// The edges are as zs_edges_fill leaves them, before and after. None moves by more than
// `tolerance`.
bool zs_edges_simplify(zs_edges *edges, double tolerance, const zs_progress *progress,
                       zs_error *error);

#endif
