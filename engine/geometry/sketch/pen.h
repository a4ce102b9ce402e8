// Flattens lines, arcs and Bézier curves into straight edges, through a pen as font tools have.
#ifndef ZEROSET_GEOMETRY_SKETCH_PEN_H
#define ZEROSET_GEOMETRY_SKETCH_PEN_H

#include "engine/base/error.h"
#include "engine/geometry/sketch/edges.h"

// Takes (x, y) to (a x + c y + e, b x + d y + f).
typedef struct zs_affine {
    double a, b, c, d, e, f;
} zs_affine;

#define ZS_AFFINE_IDENTITY ((zs_affine){.a = 1, .d = 1})

// Start one with its `map` set and all else zero. Its owner frees `edges.items`. A failure makes
// later strokes do nothing, so a caller checks once, with zs_pen_finish.
typedef struct zs_pen {
    zs_edges edges;
    zs_affine map;    // From the points that are given to those of the edges.
    double tolerance; // How far edges may lie from a Bézier curve. 0 is 1/10,000 of its length.
    zs_point2 start;  // Of the present loop.
    zs_point2 at;
    zs_error failure;
} zs_pen;

// The map that applies `inner` and then `outer`.
zs_affine zs_affine_compose(zs_affine outer, zs_affine inner);
zs_point2 zs_affine_apply(zs_affine map, zs_point2 point);

zs_point2 zs_point2_mix(zs_point2 a, zs_point2 b, double t);
double zs_point2_distance(zs_point2 a, zs_point2 b);

zs_point2 zs_cubic_point(const zs_point2 controls[4], double t);

// How many edges a pen with this map and tolerance makes of a curve.
int zs_cubic_steps(const zs_point2 controls[4], zs_affine map, double tolerance);
int zs_arc_steps(double sweep);

// Closes the present loop and starts another.
void zs_pen_move(zs_pen *pen, zs_point2 to);
void zs_pen_line(zs_pen *pen, zs_point2 to);
void zs_pen_quadratic(zs_pen *pen, zs_point2 control, zs_point2 to);
void zs_pen_cubic(zs_pen *pen, zs_point2 first, zs_point2 second, zs_point2 to);

// Part of the ellipse that `ellipse` makes of the unit circle, in steps of at most a degree. It
// starts where the pen is, at the angle `start`, and turns by `sweep` radians to end at `to`.
void zs_pen_arc(zs_pen *pen, zs_affine ellipse, double start, double sweep, zs_point2 to);

// Closes the present loop, and reports any failure so far.
bool zs_pen_finish(zs_pen *pen, zs_error *error);

#endif
