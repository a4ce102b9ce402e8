// Cuts the area within an outline into triangles, to close the ends of a sweep.
#ifndef ZEROSET_GEOMETRY_SWEEP_CAP_H
#define ZEROSET_GEOMETRY_SWEEP_CAP_H

#include "engine/base/progress.h"
#include "engine/geometry/mesh/soup.h"
#include "engine/geometry/sketch/edges.h"

// Where an outline is put in space: (u, v) lands at origin + u x + v y.
typedef struct zs_placement {
    zs_vector origin;
    zs_vector x;
    zs_vector y;
} zs_placement;

static inline zs_vector zs_placement_point(const zs_placement *plane, zs_point2 p) {
    return zs_vector_along(zs_vector_along(plane->origin, plane->x, p.x), plane->y, p.y);
}

// The edges are as zs_edges_fill leaves them. Fills an empty soup with counter-clockwise triangles
// at z = 0, whose corners are the edges' ends. The caller frees it, even after a failure.
bool zs_cap_outline(const zs_edges *edges, const zs_progress *progress, zs_soup *cap,
                    zs_error *error);

// Adds a copy of the cap, which faces along x cross y unless it is flipped. False when memory runs
// out.
bool zs_soup_add_cap(zs_soup *soup, const zs_soup *cap, const zs_placement *plane, bool is_flipped);

#endif
