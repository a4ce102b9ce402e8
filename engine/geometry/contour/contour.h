// Turns any 2D shape into edges by dual contouring, which keeps its corners.
// What is thinner than a cell may be lost. `box` holds the shape, and is at most 100,000 cells
// long.
#ifndef ZEROSET_GEOMETRY_CONTOUR_CONTOUR_H
#define ZEROSET_GEOMETRY_CONTOUR_CONTOUR_H

#include "engine/base/box.h"
#include "engine/base/progress.h"
#include "engine/geometry/sketch/edges.h"
#include "engine/model/tree.h"

// A cell of so many tolerances is fine enough for any curve wider than it.
#define ZS_CONTOUR_CELL 4

// Tangents that differ by much less than its root, in radians, do not count as meeting.
#define ZS_QEF_DAMPING 0.03

// Each takes off most of what the damping held back.
#define ZS_QEF_STEPS 8

// In cells: how far a corner may lie from the crossings that show it.
#define ZS_QEF_LONGEST_STEP 2

// The edges are as zs_edges_fill leaves them.
bool zs_contour_sketch(const zs_node *shape, const zs_box *box, double cell,
                       const zs_progress *progress, zs_edges *edges, zs_error *error);

#endif
