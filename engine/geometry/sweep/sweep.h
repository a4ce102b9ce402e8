// Carries an outline along a path, with mitred corners.
#ifndef ZEROSET_GEOMETRY_SWEEP_SWEEP_H
#define ZEROSET_GEOMETRY_SWEEP_SWEEP_H

#include "engine/base/progress.h"
#include "engine/geometry/sketch/border.h"
#include "engine/geometry/tables/triangles.h"

// It has at least two points, and none is the same as the next.
typedef struct zs_sweep_path {
    zs_vector *points;
    size_t count;
    bool is_closed;
    bool is_upright; // The profile's Y leans toward Z all the way, not only at the start.
} zs_sweep_path;

typedef struct zs_sweep_faults {
    bool folds;     // The profile reaches past the centre of a bend.
    bool is_coarse; // Following its twisted walls would have taken too many triangles.
} zs_sweep_faults;

// The profile has edges, and twisted walls are followed to within its tolerance. Fills an empty
// soup with closed triangles that face outward, but do not share their vertices by number.
bool zs_sweep(const zs_cross_section *profile, const zs_sweep_path *path,
              const zs_progress *progress, zs_soup *soup, zs_sweep_faults *faults, zs_error *error);

#endif
