// Puts the edges of an outline in order, as closed loops.
#ifndef ZEROSET_GEOMETRY_SKETCH_LOOPS_H
#define ZEROSET_GEOMETRY_SKETCH_LOOPS_H

#include <math.h>

#include "engine/geometry/sketch/edges.h"

// An island runs counter-clockwise, and a hole clockwise. The last point leads back to the first.
typedef struct zs_loop {
    const zs_point2 *points;
    size_t count;
} zs_loop;

typedef struct zs_loops {
    zs_loop *items;
    size_t count;
    zs_point2 *points; // Of all the loops, one after another.
} zs_loops;

// The edges meet only at their ends, and have the inside on their left. Where several meet, a loop
// keeps to one corner of the inside, so islands that touch stay apart. Each loop starts at its
// least x.
//
// False when memory runs out. The caller frees the loops even then.
bool zs_edges_trace(const zs_edges *edges, zs_loops *loops);
void zs_loops_free(zs_loops *loops);

// Twice the area of a triangle, negative if it runs clockwise. It is exact for the points that
// zs_edges_fill leaves, which have 24 bits on one grid.
static inline double zs_point2_turn(zs_point2 a, zs_point2 b, zs_point2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static inline double zs_edge_length(zs_edge edge) {
    return hypot(edge.to.x - edge.from.x, edge.to.y - edge.from.y);
}

// The point at a share of an edge's length, from 0 to 1. At those two it is exact.
static inline zs_point2 zs_edge_point(zs_edge edge, double share) {
    return (zs_point2){edge.from.x * (1 - share) + edge.to.x * share,
                       edge.from.y * (1 - share) + edge.to.y * share};
}

// The point that lies `distance` to the right of that one, which is outside.
zs_point2 zs_edge_beside(zs_edge edge, double share, double distance);

double zs_edges_length(const zs_edges *edges);

// Negative for a hole.
double zs_loop_area(zs_loop loop);

// Of all that is inside the edges, less their holes.
double zs_edges_area(const zs_edges *edges);

#endif
