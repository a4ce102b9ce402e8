// Turns any shape into triangles or edges by dual contouring, which keeps its corners.
// What is thinner than a cell may be lost. `box` holds the shape, and is at most 100,000 cells
// long.
#ifndef ZEROSET_GEOMETRY_CONTOUR_CONTOUR_H
#define ZEROSET_GEOMETRY_CONTOUR_CONTOUR_H

#include "engine/base/progress.h"
#include "engine/geometry/sketch/edges.h"
#include "engine/geometry/tables/triangles.h"
#include "engine/model/tree.h"

// A cell of so many tolerances is fine enough for any curve wider than it.
#define ZS_CONTOUR_CELL 4

// Fills an empty soup with a closed mesh, or leaves it empty if no sample is inside.
bool zs_contour_solid(const zs_node *shape, const zs_box *box, double cell,
                      const zs_progress *progress, zs_soup *soup, zs_error *error);

// The same for a 2D shape. The edges are as zs_edges_fill leaves them.
bool zs_contour_sketch(const zs_node *shape, const zs_box *box, double cell,
                       const zs_progress *progress, zs_edges *edges, zs_error *error);

#endif
