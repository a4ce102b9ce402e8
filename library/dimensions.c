// The distance and the angle between two snaps, as a drawing would give them.
#include "library/handles.h"
#include "library/junctions.h"

// In radians: well above the error of a snap's direction, and below any angle that is meant.
static const double PARALLEL = 2e-4;

// Lines that are nearer than this share of the way between their points are one line.
static const double COINCIDENT = 1e-3;

typedef enum datum_kind {
    POINT,
    AXIS, // Of a circle, whose centre also serves as a point.
    LINE,
    PLANE,
} datum_kind;

// What a snap stands for.
typedef struct datum {
    datum_kind kind;
    zs_vector point;
    zs_vector direction; // A plane's normal.
} datum;

static datum datum_of(const zs_snap *snap) {
    if (snap->diameter > 0) {
        return (datum){AXIS, zs_vector_from(snap->center), zs_vector_from(snap->axis)};
    }
    datum_kind straight = snap->kind == ZS_SNAP_FACE ? PLANE : LINE;
    return (datum){snap->is_straight ? straight : POINT, zs_vector_from(snap->point),
                   zs_vector_from(snap->direction)};
}

// Here and below, `base` is of a kind no earlier than the other's.
static double angle_between(const datum *base, const datum *other) {
    double angle = zs_vector_angle(base->direction, other->direction);
    double acute = fmin(angle, M_PI - angle);
    if (base->kind != PLANE) {
        return acute;
    }
    if (other->kind != PLANE) {
        return M_PI / 2 - acute;
    }
    return acute < PARALLEL ? 0 : M_PI - angle;
}

// The place on `base` from which the other's point is measured.
static zs_vector foot_on(const datum *base, const datum *other) {
    zs_vector way = zs_vector_subtract(other->point, base->point);
    zs_vector across = zs_vector_across(way, base->direction);
    bool is_point = other->kind == POINT || (other->kind == AXIS && base->kind != AXIS);
    bool is_square = base->kind != POINT && (is_point || angle_between(base, other) < PARALLEL);
    if (is_square && base->kind == PLANE) {
        return zs_vector_add(base->point, across);
    }
    if (is_square && zs_vector_length(across) > COINCIDENT * zs_vector_length(way)) {
        return zs_vector_subtract(other->point, across);
    }
    return base->point;
}

bool zs_snap_compare(const zs_snap *first, const zs_snap *second, zs_dimension *dimension,
                     zs_error *error) {
    zs_snap snaps[2];
    if (!zs_receive(&snaps[0], first, error) || !zs_receive(&snaps[1], second, error)) {
        return false;
    }
    if (snaps[0].kind == ZS_SNAP_NONE || snaps[1].kind == ZS_SNAP_NONE) {
        return zs_fail(error, "a snap that found no surface cannot be measured from");
    }
    datum data[2] = {datum_of(&snaps[0]), datum_of(&snaps[1])};
    int base = data[1].kind > data[0].kind;
    const datum *other = &data[!base];
    zs_vector ends[2];
    ends[base] = foot_on(&data[base], other);
    ends[!base] = other->point;
    zs_dimension found = {.distance = zs_vector_distance(ends[0], ends[1]),
                          .has_angle = other->kind != POINT};
    found.degrees = found.has_angle ? 180 / M_PI * angle_between(&data[base], other) : 0;
    zs_vector_to(found.from, ends[0]);
    zs_vector_to(found.to, ends[1]);
    zs_deliver(dimension, &found);
    return true;
}
