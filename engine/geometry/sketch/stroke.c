// A stroke is the union of a ribbon along each line or curve, and of the joins and caps. All wind
// the same way, and neighbours share their corners, so the edges between them cancel exactly. Tight
// bends follow Nehab, "Converting stroked primitives to filled primitives" (2020).
#include "engine/geometry/sketch/stroke.h"

#include <math.h>

// With more dashes than this a line is solid, as it then looks.
static const double MOST_DASHES = 1e6;
// A dash that ends this near to a corner, for the subpath's length, ends on it.
static const double DASH_SLACK = 1e-9;

// Points with no corner between them. Dashes end between a path's points, so the ends are copies.
typedef struct ribbon {
    zs_path_point first;
    const zs_path_point *between;
    size_t count; // With both ends.
    zs_path_point last;
    bool is_reversed;
} ribbon;

typedef struct stroker {
    const zs_stroke *stroke;
    zs_pen *pen;
    double radius;
    double dash_scale;
    size_t dash_count; // 0 while the line is solid.
    size_t dash;       // Counts the dashes and gaps.
    double dash_end;   // Along the subpath.
} stroker;

static zs_path_point reversed(zs_path_point point) {
    point.direction = (zs_point2){-point.direction.x, -point.direction.y};
    return point;
}

static zs_point2 right_of(zs_path_point point, double distance) {
    return (zs_point2){point.at.x + distance * point.direction.y,
                       point.at.y - distance * point.direction.x};
}

static zs_point2 ahead(zs_point2 from, zs_point2 direction, double distance) {
    return (zs_point2){from.x + distance * direction.x, from.y + distance * direction.y};
}

static double cross(zs_point2 a, zs_point2 b) {
    return a.x * b.y - a.y * b.x;
}

static double dot(zs_point2 a, zs_point2 b) {
    return a.x * b.x + a.y * b.y;
}

static zs_path_point point_of(const ribbon *own, size_t index) {
    index = own->is_reversed ? own->count - 1 - index : index;
    zs_path_point point = own->first;
    if (index > 0) {
        point = index + 1 == own->count ? own->last : own->between[index - 1];
    }
    return own->is_reversed ? reversed(point) : point;
}

// Whether the normals at a point and at the next cross within the stroke's right half, and where.
static bool find_fold(const stroker *state, const ribbon *own, size_t index, zs_point2 *centre) {
    zs_path_point a = point_of(own, index);
    zs_path_point b = point_of(own, index + 1);
    zs_point2 chord = ahead(b.at, a.at, -1);
    double turn = cross(b.direction, a.direction);
    if (turn <= 0 ||
        fmax(dot(chord, a.direction), dot(chord, b.direction)) >= state->radius * turn) {
        return false;
    }
    *centre = right_of(a, fmax(dot(chord, b.direction) / turn, 0));
    return true;
}

// Past the centres of curvature the normals sweep backwards, so the ribbon winds the wrong way
// there. Each such fold is drawn twice the right way: once to cancel it, and once to fill it.
static void draw_folds(const stroker *state, const ribbon *own) {
    zs_point2 centre;
    for (size_t first = 0; first + 1 < own->count; first++) {
        size_t last = first;
        while (last + 1 < own->count && find_fold(state, own, last, &centre)) {
            last++;
        }
        for (int pass = 0; last > first && pass < 2; pass++) {
            zs_pen_move(state->pen, right_of(point_of(own, last), state->radius));
            for (size_t i = last; i-- > first;) {
                zs_pen_line(state->pen, right_of(point_of(own, i), state->radius));
            }
            for (size_t i = first; i < last && find_fold(state, own, i, &centre); i++) {
                zs_pen_line(state->pen, centre);
            }
        }
        first = last;
    }
}

static void draw_ribbon(const stroker *state, ribbon own) {
    zs_pen_move(state->pen, own.first.at);
    for (int side = 0; side < 2; side++) {
        own.is_reversed = side == 1;
        for (size_t i = 0; i < own.count; i++) {
            zs_pen_line(state->pen, right_of(point_of(&own, i), state->radius));
        }
        zs_pen_line(state->pen, point_of(&own, own.count - 1).at);
    }
    for (int side = 0; side < 2; side++) {
        own.is_reversed = side == 1;
        draw_folds(state, &own);
    }
}

// Fills the outside of a corner. A turn to the right is one to the left when it is walked
// backwards.
static void draw_join(const stroker *state, zs_path_point in, zs_path_point out,
                      zs_line_join join) {
    bool is_left = cross(in.direction, out.direction) >= 0;
    zs_path_point a = is_left ? in : reversed(out);
    zs_path_point b = is_left ? out : reversed(in);
    double angle = atan2(fabs(cross(a.direction, b.direction)), dot(a.direction, b.direction));
    zs_point2 from = right_of(a, state->radius);
    zs_point2 to = right_of(b, state->radius);
    zs_pen_move(state->pen, a.at);
    zs_pen_line(state->pen, from);
    if (join == ZS_JOIN_ROUND) {
        zs_point2 way = {state->radius * a.direction.x, state->radius * a.direction.y};
        zs_pen_arc(state->pen, (zs_affine){way.y, -way.x, way.x, way.y, a.at.x, a.at.y}, 0, angle,
                   to);
    } else if (join == ZS_JOIN_MITER && cos(angle / 2) * state->stroke->miter_limit >= 1) {
        zs_pen_line(state->pen, ahead(from, a.direction, state->radius * tan(angle / 2)));
    }
    zs_pen_line(state->pen, to);
}

// Ahead of the point.
static void draw_cap(const stroker *state, zs_path_point end) {
    if (state->stroke->cap == ZS_CAP_ROUND) {
        draw_join(state, end, reversed(end), ZS_JOIN_ROUND);
    } else if (state->stroke->cap == ZS_CAP_SQUARE) {
        zs_path_point tip = end;
        tip.at = ahead(end.at, end.direction, state->radius);
        draw_ribbon(state, (ribbon){end, .count = 2, .last = tip});
    }
}

static double length_of(const zs_path_point *points, size_t count) {
    double length = 0;
    for (size_t i = 1; i < count; i++) {
        length += points[i].link == ZS_PATH_START
                      ? 0
                      : zs_point2_distance(points[i - 1].at, points[i].at);
    }
    return length;
}

static bool is_dash(size_t index) {
    return index % 2 == 0;
}

static double dash_length(const stroker *state, size_t index) {
    size_t count = state->dash_count;
    return count > 0 ? state->stroke->dashes[index % count] * state->dash_scale : INFINITY;
}

static void next_dash(stroker *state) {
    state->dash++;
    state->dash_end += dash_length(state, state->dash);
}

// Finds the dash or gap in which a subpath starts. A solid line is one dash without end.
static void start_dashes(stroker *state, double length) {
    const zs_stroke *stroke = state->stroke;
    double period = 0; // Twice through the list, since one of odd length is then in step again.
    for (size_t i = 0; i < stroke->dash_count; i++) {
        period += 2 * stroke->dashes[i] * state->dash_scale;
    }
    double phase = fmod(stroke->dash_offset * state->dash_scale, period);
    bool is_dashed =
        isfinite(period + phase) && length * (double)stroke->dash_count < MOST_DASHES * period;
    state->dash_count = is_dashed ? stroke->dash_count : 0;
    double start = !is_dashed ? 0 : (phase < 0 ? -phase - period : -phase);
    state->dash = 0;
    state->dash_end = start + dash_length(state, 0);
    while (state->dash_end <= 0 && start < 0) {
        start = state->dash_end;
        next_dash(state);
    }
}

static zs_path_point point_between(zs_path_point a, zs_path_point b, double t) {
    t = fmin(fmax(t, 0), 1);
    zs_point2 way = zs_point2_mix(a.direction, b.direction, t);
    double length = hypot(way.x, way.y);
    return (zs_path_point){zs_point2_mix(a.at, b.at, t),
                           .direction = {way.x / length, way.y / length}};
}

// A gap has no caps. Browsers turn a dash of no length along X, whichever way the path runs.
static void cap_dash(const stroker *state, size_t index, zs_path_point point, bool is_end) {
    if (is_dash(index)) {
        point.direction = dash_length(state, index) > 0 ? point.direction : (zs_point2){1, 0};
        draw_cap(state, is_end ? point : reversed(point));
    }
}

static void end_ribbon(const stroker *state, ribbon own) {
    if (is_dash(state->dash) && own.count > 1) {
        draw_ribbon(state, own);
    }
}

static void stroke_subpath(stroker *state, const zs_path_point *points, size_t count) {
    double length = length_of(points, count);
    double slack = DASH_SLACK * length;
    start_dashes(state, length);
    if (state->dash_count > 0 && length == 0) {
        return;
    }
    size_t first_dash = state->dash;
    ribbon own = {points[0], points + 1, .count = 1};
    double walked = 0;
    for (size_t i = 1; i < count && state->pen->failure.status == ZS_OK; i++) {
        if (points[i].link != ZS_PATH_SMOOTH) {
            end_ribbon(state, own);
            if (is_dash(state->dash)) {
                draw_join(state, points[i - 1], points[i],
                          points[i].link == ZS_PATH_CUSP ? ZS_JOIN_ROUND : state->stroke->join);
            }
            own = (ribbon){points[i], points + i + 1, .count = 1};
            continue;
        }
        double step = zs_point2_distance(points[i - 1].at, points[i].at);
        // At a corner, a dash ends before the turn and starts after it.
        while (step > 0 && state->dash_end < length - slack &&
               state->dash_end < walked + step + (is_dash(state->dash) ? slack : -slack)) {
            own.last = point_between(points[i - 1], points[i], (state->dash_end - walked) / step);
            own.count++;
            end_ribbon(state, own);
            own = (ribbon){own.last, points + i, .count = 1};
            cap_dash(state, state->dash, own.first, true);
            next_dash(state);
            cap_dash(state, state->dash, own.first, false);
        }
        walked += step;
        own.last = points[i];
        own.count++;
    }
    end_ribbon(state, own);
    // A gap of no length parts two dashes at a corner, and so also where a loop closes.
    bool is_parted = state->dash_end < length + slack && dash_length(state, state->dash + 1) == 0;
    if (points[0].is_closed && length > 0 && is_dash(first_dash) && is_dash(state->dash) &&
        !is_parted) {
        draw_join(state, points[count - 1], points[0], state->stroke->join);
    } else {
        cap_dash(state, first_dash, points[0], false);
        cap_dash(state, state->dash, points[count - 1], true);
    }
}

void zs_path_stroke(const zs_path *path, const zs_stroke *stroke, zs_pen *pen) {
    stroker state = {stroke, pen, stroke->width / 2, .dash_scale = 1};
    if (stroke->path_length > 0) {
        state.dash_scale = length_of(path->points.items, path->points.count) / stroke->path_length;
    }
    for (size_t start = 0, end = 0; start < path->points.count; start = end) {
        end = zs_path_subpath_end(path, start);
        if (end - start > 1) {
            stroke_subpath(&state, path->points.items + start, end - start);
        }
    }
}
