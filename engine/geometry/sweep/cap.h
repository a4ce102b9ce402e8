// Cuts the area within an outline into triangles, to close the ends of a sweep.
#ifndef ZEROSET_GEOMETRY_SWEEP_CAP_H
#define ZEROSET_GEOMETRY_SWEEP_CAP_H

#include "engine/base/progress.h"
#include "engine/geometry/sketch/edges.h"

// Three corners for each triangle, counter-clockwise.
typedef ZS_ARRAY(zs_point2) zs_cap;

// The edges are as zs_edges_fill leaves them. The caller frees the cap's items.
bool zs_cap_outline(const zs_edges *edges, const zs_progress *progress, zs_cap *cap,
                    zs_error *error);

#endif
