#include "engine/geometry/sketch/path.h"

#include <float.h>
#include <math.h>

enum {
    MOST_POINTS = 1 << 23, // Two for each of a pen's edges.
};

// The cosine of 4 degrees. In such steps a stroke's side is off by under 1/3,000 of its width.
static const double LEAST_COSINE = 0.99756;
// A curve that turns by more than that within this much of its parameter has a cusp.
static const double SHORTEST_STEP = 1e-6;
// A control point this near to its end, for the curve's size, was meant to lie on it. It gives the
// end no direction, in browsers either, or a wide stroke would show the tiny hook as a large one.
static const double SHORTEST_HANDLE = 3e-3;

// A Bézier curve, or with a sweep, an arc.
typedef struct curve {
    zs_point2 controls[4];
    zs_point2 legs[3]; // From each control point to the next.
    zs_affine ellipse;
    double start, sweep;
} curve;

static zs_point2 difference(zs_point2 to, zs_point2 from) {
    return (zs_point2){to.x - from.x, to.y - from.y};
}

static bool is_zero(zs_point2 vector) {
    return vector.x == 0 && vector.y == 0;
}

static zs_point2 normalized(zs_point2 vector) {
    double length = hypot(vector.x, vector.y);
    return length > 0 ? (zs_point2){vector.x / length, vector.y / length} : vector;
}

static zs_point2 map_direction(zs_affine map, zs_point2 direction) {
    map.e = map.f = 0;
    return normalized(zs_affine_apply(map, direction));
}

static void push(zs_path *path, zs_path_point point) {
    path->at = point.at;
    if (path->failure.status != ZS_OK) {
        return;
    }
    if (path->points.count == MOST_POINTS) {
        zs_fail(&path->failure, "a path is over the limit of %d points", MOST_POINTS);
    } else if (!zs_array_push(&path->points, point)) {
        zs_fail_memory(&path->failure);
    }
}

void zs_path_move(zs_path *path, zs_point2 to) {
    path->start = path->points.count;
    path->has_direction = false;
    push(path, (zs_path_point){to, {1, 0}, .link = ZS_PATH_START});
}

// A direction of zero stands for the last one. The first that is not zero also goes to the points
// before it.
static void add(zs_path *path, zs_point2 at, zs_point2 direction, zs_path_link link) {
    if (path->failure.status != ZS_OK) {
        return;
    }
    zs_path_point *points = path->points.items;
    if (is_zero(direction)) {
        direction = points[path->points.count - 1].direction;
    } else if (!path->has_direction) {
        path->has_direction = true;
        for (size_t i = path->start; i < path->points.count; i++) {
            points[i].direction = direction;
        }
    }
    if (link != ZS_PATH_CORNER || path->points.count - path->start > 1) {
        push(path, (zs_path_point){at, direction, .link = link});
    }
}

static void begin_segment(zs_path *path, zs_point2 direction) {
    if (path->failure.status == ZS_OK && path->points.items[path->start].is_closed) {
        zs_path_move(path, path->at);
    }
    add(path, path->at, direction, ZS_PATH_CORNER);
}

// Relative steps that return to their start miss it by a rounding. That is no direction to miter.
void zs_path_line(zs_path *path, zs_point2 to) {
    bool is_still = zs_point2_distance(path->at, to) <= FLT_EPSILON * hypot(to.x, to.y);
    zs_point2 direction = is_still ? (zs_point2){0, 0} : normalized(difference(to, path->at));
    begin_segment(path, direction);
    add(path, to, direction, ZS_PATH_SMOOTH);
}

void zs_path_close(zs_path *path) {
    if (path->failure.status == ZS_OK) {
        zs_path_line(path, path->points.items[path->start].at);
        path->points.items[path->start].is_closed = true;
    }
}

static zs_point2 point_on(const curve *own, double t) {
    double angle = own->start + own->sweep * t;
    return own->sweep == 0 ? zs_cubic_point(own->controls, t)
                           : zs_affine_apply(own->ellipse, (zs_point2){cos(angle), sin(angle)});
}

// Zero at the very point of a cusp.
static zs_point2 direction_on(const curve *own, double t) {
    if (own->sweep != 0) {
        double angle = own->start + own->sweep * t + copysign(M_PI_2, own->sweep);
        return map_direction(own->ellipse, (zs_point2){cos(angle), sin(angle)});
    }
    const zs_point2 *legs = own->legs;
    zs_point2 speed =
        zs_point2_mix(zs_point2_mix(legs[0], legs[1], t), zs_point2_mix(legs[1], legs[2], t), t);
    if (is_zero(speed) && (t == 0 || t == 1)) {
        speed = is_zero(legs[1]) ? legs[t == 0 ? 2 : 0] : legs[1];
    }
    return normalized(speed);
}

static bool turns_sharply(zs_point2 from, zs_point2 to) {
    return !is_zero(to) && from.x * to.x + from.y * to.y < LEAST_COSINE;
}

static void add_curve(zs_path *path, const curve *own, int steps, zs_point2 to) {
    zs_point2 last = direction_on(own, 0);
    begin_segment(path, last);
    double t = 0;
    for (int step = 1; step <= steps && path->failure.status == ZS_OK;) {
        double goal = (double)step / steps;
        double next = goal;
        zs_point2 direction = direction_on(own, next);
        while (path->is_stroked && turns_sharply(last, direction) && next - t > SHORTEST_STEP) {
            next = (t + next) / 2;
            direction = direction_on(own, next);
        }
        zs_point2 at = next == 1 ? to : point_on(own, next);
        bool is_cusp = path->is_stroked && turns_sharply(last, direction);
        if (is_cusp) {
            add(path, at, last, ZS_PATH_SMOOTH);
        }
        add(path, at, direction, is_cusp ? ZS_PATH_CUSP : ZS_PATH_SMOOTH);
        last = is_zero(direction) ? last : direction;
        step += next == goal;
        t = next;
    }
}

void zs_path_cubic(zs_path *path, zs_point2 first, zs_point2 second, zs_point2 to) {
    zs_point2 from = path->at;
    double least =
        SHORTEST_HANDLE * fmax(zs_point2_distance(from, second), zs_point2_distance(first, to));
    zs_point2 early = zs_point2_distance(from, first) < least ? from : first;
    zs_point2 late = zs_point2_distance(second, to) < least ? to : second;
    curve own = {.controls = {from, first, second, to},
                 .legs = {difference(early, from), difference(late, early), difference(to, late)}};
    if (least > 0 || !is_zero(difference(to, from))) {
        add_curve(path, &own, zs_cubic_steps(own.controls, path->map, 0), to);
    } else {
        zs_path_line(path, to);
    }
}

void zs_path_quadratic(zs_path *path, zs_point2 control, zs_point2 to) {
    zs_path_cubic(path, zs_point2_mix(path->at, control, 2.0 / 3),
                  zs_point2_mix(to, control, 2.0 / 3), to);
}

void zs_path_arc(zs_path *path, zs_affine ellipse, double start, double sweep, zs_point2 to) {
    curve own = {.ellipse = ellipse, .start = start, .sweep = sweep};
    add_curve(path, &own, zs_arc_steps(sweep), to);
}

void zs_path_transform(zs_path *path, zs_affine map) {
    for (size_t i = 0; i < path->points.count; i++) {
        zs_path_point *point = &path->points.items[i];
        point->at = zs_affine_apply(map, point->at);
        point->direction = map_direction(map, point->direction);
    }
}

size_t zs_path_subpath_end(const zs_path *path, size_t start) {
    size_t end = start + 1;
    while (end < path->points.count && path->points.items[end].link != ZS_PATH_START) {
        end++;
    }
    return end;
}

void zs_path_draw(const zs_path *path, zs_pen *pen) {
    for (size_t i = 0; i < path->points.count; i++) {
        const zs_path_point *point = &path->points.items[i];
        (point->link == ZS_PATH_START ? zs_pen_move : zs_pen_line)(pen, point->at);
    }
}
