// Convex hulls, by Qhull. `points` holds two or three coordinates for each.
#ifndef ZEROSET_GEOMETRY_TABLES_HULL_H
#define ZEROSET_GEOMETRY_TABLES_HULL_H

#include "engine/geometry/sketch/edges.h"
#include "engine/geometry/tables/triangles.h"

// These fill an empty soup or list, counter-clockwise. They fail if the points enclose nothing.
bool zs_hull_solid(double *points, size_t count, zs_soup *soup, zs_error *error);
bool zs_hull_sketch(double *points, size_t count, zs_edges *edges, zs_error *error);

#endif
