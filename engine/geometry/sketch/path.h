// Lines and curves, open or closed, flattened to points that keep the curves' true directions. A
// pen keeps only closed loops of edges, which is too little to stroke.
#ifndef ZEROSET_GEOMETRY_SKETCH_PATH_H
#define ZEROSET_GEOMETRY_SKETCH_PATH_H

#include "engine/geometry/sketch/pen.h"

// How a point follows the one before. At a corner or a cusp it lies on that one.
typedef enum zs_path_link {
    ZS_PATH_START, // Of a subpath.
    ZS_PATH_SMOOTH,
    ZS_PATH_CORNER, // Starts another line or curve.
    ZS_PATH_CUSP,   // Within a curve.
} zs_path_link;

typedef struct zs_path_point {
    zs_point2 at;
    zs_point2 direction; // Of length 1. A line of no length has that of its neighbour.
    zs_path_link link;
    bool is_closed; // On the start of a subpath that was closed.
} zs_path_point;

// Start one with its first two members set and all else zero, and then move it. Its owner frees
// `points.items`. As with a pen, a failure makes later calls do nothing.
typedef struct zs_path {
    zs_affine map;   // Curves are as fine as a pen with this map makes them. Points are not mapped.
    bool is_stroked; // Then they are finer yet in tight bends, which a stroke's outside enlarges.
    ZS_ARRAY(zs_path_point) points;
    size_t start; // Of the present subpath.
    bool has_direction;
    zs_point2 at;
    zs_error failure;
} zs_path;

void zs_path_move(zs_path *path, zs_point2 to);
void zs_path_line(zs_path *path, zs_point2 to);
void zs_path_quadratic(zs_path *path, zs_point2 control, zs_point2 to);
void zs_path_cubic(zs_path *path, zs_point2 first, zs_point2 second, zs_point2 to);
// As zs_pen_arc.
void zs_path_arc(zs_path *path, zs_affine ellipse, double start, double sweep, zs_point2 to);
void zs_path_close(zs_path *path);

void zs_path_transform(zs_path *path, zs_affine map);

// The index after the last point of the subpath that starts at `start`.
size_t zs_path_subpath_end(const zs_path *path, size_t start);

// Draws each subpath as a loop.
void zs_path_draw(const zs_path *path, zs_pen *pen);

#endif
