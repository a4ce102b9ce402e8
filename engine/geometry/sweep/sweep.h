// Carries an outline along a path, with mitred corners.
#ifndef ZEROSET_GEOMETRY_SWEEP_SWEEP_H
#define ZEROSET_GEOMETRY_SWEEP_SWEEP_H

#include "engine/base/progress.h"
#include "engine/geometry/sketch/edges.h"
#include "engine/geometry/tables/triangles.h"

// It has at least two points, and none is the same as the next.
typedef struct zs_sweep_path {
    zs_vector *points;
    size_t count;
    bool is_closed;
    bool is_upright; // The profile's Y leans toward Z all the way, not only at the start.
} zs_sweep_path;

// The profile is as zs_edges_fill leaves it. Fills an empty soup with a closed mesh. `folds` is set
// if the profile reaches past the centre of a bend.
bool zs_sweep(const zs_edges *profile, const zs_sweep_path *path, const zs_progress *progress,
              zs_soup *soup, bool *folds, zs_error *error);

#endif
