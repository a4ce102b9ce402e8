// Measures how far rays run before they cross a solid's surface. The field's value only suggests
// the steps, so the result is a true length even where the field is no distance.
#ifndef ZEROSET_HOST_MEASURE_RAY_LENGTHS_H
#define ZEROSET_HOST_MEASURE_RAY_LENGTHS_H

#include "runtime/host/probe.h"

typedef struct zs_surface_ray {
    zs_vector origin;
    zs_vector direction; // A unit vector.
    double length;
} zs_surface_ray;

typedef enum zs_crossing_kind {
    ZS_LEAVING, // A hidden face, where the field is zero but does not change sign, is passed.
    ZS_ENTERING,
} zs_crossing_kind;

// Shortens each ray to its first crossing, or to 0 if it starts beyond one. A wall or a gap that
// is thinner than half a cell can be missed.
bool zs_shorten_rays(const zs_probe *probe, zs_crossing_kind kind, zs_surface_ray *rays,
                     size_t count, zs_error *error);

#endif
