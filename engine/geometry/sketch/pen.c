#include "engine/geometry/sketch/pen.h"

#include <math.h>

enum {
    MOST_EDGES = 1 << 22,
    MOST_STEPS = 256, // In one Bézier curve.
};

static const double FARTHEST = 1e12;

zs_affine zs_affine_compose(zs_affine outer, zs_affine inner) {
    zs_point2 origin = zs_affine_apply(outer, (zs_point2){inner.e, inner.f});
    return (zs_affine){outer.a * inner.a + outer.c * inner.b,
                       outer.b * inner.a + outer.d * inner.b,
                       outer.a * inner.c + outer.c * inner.d,
                       outer.b * inner.c + outer.d * inner.d,
                       origin.x,
                       origin.y};
}

zs_point2 zs_affine_apply(zs_affine map, zs_point2 point) {
    return (zs_point2){map.a * point.x + map.c * point.y + map.e,
                       map.b * point.x + map.d * point.y + map.f};
}

zs_point2 zs_point2_mix(zs_point2 a, zs_point2 b, double t) {
    return (zs_point2){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
}

double zs_point2_distance(zs_point2 a, zs_point2 b) {
    return hypot(a.x - b.x, a.y - b.y);
}

void zs_pen_line(zs_pen *pen, zs_point2 to) {
    zs_edge edge = {zs_affine_apply(pen->map, pen->at), zs_affine_apply(pen->map, to)};
    bool is_still = pen->at.x == to.x && pen->at.y == to.y;
    pen->at = to;
    if (is_still || pen->failure.status != ZS_OK) {
        return;
    }
    if (!(fabs(edge.to.x) <= FARTHEST && fabs(edge.to.y) <= FARTHEST)) {
        zs_fail(&pen->failure, "a point of the outline is not within 1e12 of zero");
    } else if (pen->edges.count >= MOST_EDGES) {
        zs_fail(&pen->failure, "the outline is over the limit of %d edges", MOST_EDGES);
    } else if (!zs_array_push(&pen->edges, edge)) {
        zs_fail_memory(&pen->failure);
    }
}

void zs_pen_move(zs_pen *pen, zs_point2 to) {
    zs_pen_line(pen, pen->start);
    pen->start = pen->at = to;
}

void zs_pen_quadratic(zs_pen *pen, zs_point2 control, zs_point2 to) {
    zs_pen_cubic(pen, zs_point2_mix(pen->at, control, 2.0 / 3), zs_point2_mix(to, control, 2.0 / 3),
                 to);
}

zs_point2 zs_cubic_point(const zs_point2 controls[4], double t) {
    zs_point2 first = zs_point2_mix(controls[0], controls[1], t);
    zs_point2 middle = zs_point2_mix(controls[1], controls[2], t);
    zs_point2 last = zs_point2_mix(controls[2], controls[3], t);
    return zs_point2_mix(zs_point2_mix(first, middle, t), zs_point2_mix(middle, last, t), t);
}

// A chord strays by an eighth of the second derivative times its squared span.
int zs_cubic_steps(const zs_point2 controls[4], zs_affine map, double tolerance) {
    zs_point2 p[4];
    double length = 0;
    for (int i = 0; i < 4; i++) {
        p[i] = zs_affine_apply(map, controls[i]);
        length += i > 0 ? zs_point2_distance(p[i - 1], p[i]) : 0;
    }
    double bend = 12 * fmax(zs_point2_distance(p[1], zs_point2_mix(p[0], p[2], 0.5)),
                            zs_point2_distance(p[2], zs_point2_mix(p[1], p[3], 0.5)));
    tolerance = tolerance > 0 ? tolerance : length * 1e-4;
    return bend > 0 ? (int)fmin(ceil(sqrt(bend / (8 * tolerance))), MOST_STEPS) : 1;
}

void zs_pen_cubic(zs_pen *pen, zs_point2 first, zs_point2 second, zs_point2 to) {
    const zs_point2 controls[] = {pen->at, first, second, to};
    int steps = zs_cubic_steps(controls, pen->map, pen->tolerance);
    for (int i = 1; i < steps; i++) {
        zs_pen_line(pen, zs_cubic_point(controls, (double)i / steps));
    }
    zs_pen_line(pen, to);
}

int zs_arc_steps(double sweep) {
    return (int)fmax(fmin(ceil(fabs(sweep) * (180 / M_PI) - 1e-6), 360), 1);
}

void zs_pen_arc(zs_pen *pen, zs_affine ellipse, double start, double sweep, zs_point2 to) {
    int steps = zs_arc_steps(sweep);
    for (int i = 1; i < steps; i++) {
        double angle = start + sweep * i / steps;
        zs_pen_line(pen, zs_affine_apply(ellipse, (zs_point2){cos(angle), sin(angle)}));
    }
    zs_pen_line(pen, to);
}

bool zs_pen_finish(zs_pen *pen, zs_error *error) {
    zs_pen_line(pen, pen->start);
    if (pen->failure.status != ZS_OK) {
        zs_error_set(error, pen->failure.status, "%s", pen->failure.message);
    }
    return pen->failure.status == ZS_OK;
}
