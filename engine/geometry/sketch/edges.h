// Outlines in the plane, as straight edges that together form closed loops.
#ifndef ZEROSET_GEOMETRY_SKETCH_EDGES_H
#define ZEROSET_GEOMETRY_SKETCH_EDGES_H

#include "engine/base/array.h"

typedef struct zs_point2 {
    double x, y;
} zs_point2;

typedef struct zs_edge {
    zs_point2 from, to;
} zs_edge;

typedef ZS_ARRAY(zs_edge) zs_edges;

#endif
