// Snaps a point to the surface, and tells whether what it found is straight or goes round an axis.
//
// Around a cylinder or a cone the normal traces a circle about the axis, and so does the tangent of
// a circular or helical crease. Three places give that circle. It predicts places that are farther
// apart, which give a better one, and the last is checked all the way round.
#include <float.h>

#include "library/handles.h"
#include "library/junctions.h"

enum {
    MOST_FITS = 8,
    STATIONS = 24,
    FEWEST_STATIONS = 11, // Enough for the half circle that ends a slot, but for no rounded corner.
};

// Shares of the reach. No sharper junction lies within it, so a short step stays on the same faces.
static const double FIRST_STEP = 1.0 / 8;
static const double CREASE_SLACK = 1.0 / 16;

// In radians. Directions are good to about 1e-6, so a turn must be far larger before its second
// difference can be trusted.
static const double STRAIGHT_TURN = 2e-5;
static const double TRUSTED_TURN = 0.05;
static const double WIDEST_TURN = 1;
static const double TURN_GROWTH = 3;

// A cylinder's or a cone's lesser curvature, and the error of a circle, relative to its own.
static const double MOST_CROSS_CURVATURE = 0.05;
static const double ROUNDNESS = 3e-4;

// A screw motion that carries a junction along its face or crease.
typedef struct screw {
    zs_vector center; // On the axis, level with the junction.
    zs_vector axis;
    double rise; // For each radian.
    double turn; // In radians, to either side of the places that it was fitted to.
} screw;

static zs_junction shifted(zs_junction junction, zs_vector direction, double distance) {
    junction.point = zs_vector_along(junction.point, direction, distance);
    for (int face = 0; face < junction.face_count; face++) {
        junction.faces[face].point =
            zs_vector_along(junction.faces[face].point, direction, distance);
    }
    return junction;
}

static zs_vector turned(zs_vector a, zs_vector axis, double angle) {
    zs_vector across = zs_vector_across(a, axis);
    return zs_vector_along(zs_vector_along(a, across, cos(angle) - 1), zs_vector_cross(axis, a),
                           sin(angle));
}

static zs_vector orbited(zs_vector point, const screw *motion, double angle) {
    return zs_vector_add(motion->center,
                         turned(zs_vector_subtract(point, motion->center), motion->axis, angle));
}

static zs_junction screwed(zs_junction junction, const screw *motion, double angle) {
    junction.point = orbited(junction.point, motion, angle);
    for (int face = 0; face < junction.face_count; face++) {
        zs_contact *contact = &junction.faces[face];
        contact->point = orbited(contact->point, motion, angle);
        contact->normal = turned(contact->normal, motion->axis, angle);
    }
    return shifted(junction, motion->axis, motion->rise * angle);
}

// False if either is lost.
static bool settle_pair(zs_search *search, zs_junction pair[2]) {
    double slack = search->reach * (pair[0].face_count == 2 ? CREASE_SLACK : 1);
    zs_junctions_settle(search, pair, 2, slack);
    return !pair[0].is_lost && !pair[1].is_lost;
}

static bool step_aside(zs_search *search, const zs_junction *middle, zs_vector direction,
                       zs_junction pair[2]) {
    pair[0] = shifted(*middle, direction, -FIRST_STEP * search->reach);
    pair[1] = shifted(*middle, direction, FIRST_STEP * search->reach);
    return settle_pair(search, pair);
}

static zs_vector change_over(const zs_junction pair[2]) {
    return zs_vector_subtract(zs_junction_direction(&pair[1]), zs_junction_direction(&pair[0]));
}

// The direction in which a face bends, which is any if it is flat. False if it bends in both.
static bool find_bend(zs_search *search, const zs_junction *face, zs_vector *bend) {
    zs_vector normal = face->faces[0].normal;
    zs_vector u = zs_vector_unit(zs_vector_across(zs_vector_axis(fabs(normal.x) > 0.5), normal));
    zs_vector v = zs_vector_cross(normal, u);
    zs_junction along_u[2], along_v[2];
    if (!step_aside(search, face, u, along_u) || !step_aside(search, face, v, along_v)) {
        return false;
    }
    // The rows of the shape operator. If it has rank 1, both lie along the bend.
    zs_vector rows[2] = {change_over(along_u), change_over(along_v)};
    zs_vector larger = rows[zs_vector_length(rows[1]) > zs_vector_length(rows[0])];
    double size = zs_vector_length(larger);
    *bend = size < STRAIGHT_TURN ? u : zs_vector_unit(larger);
    return size < STRAIGHT_TURN || zs_vector_length(zs_vector_cross(rows[0], rows[1])) <=
                                       MOST_CROSS_CURVATURE * size * size;
}

// Over a small turn this is the osculating circle. The axis lies in the plane that bisects each
// chord of a crease, and in the plane of each normal of a face.
static screw fit_screw(const zs_junction *middle, const zs_junction pair[2]) {
    zs_vector own = zs_junction_direction(middle);
    zs_vector axis = zs_vector_cross(own, change_over(pair));
    if (zs_vector_length(change_over(pair)) >= TRUSTED_TURN) {
        axis = zs_triangle_normal(own, zs_junction_direction(&pair[1]),
                                  zs_junction_direction(&pair[0]));
    }
    axis = zs_vector_unit(axis);
    zs_vector points[3] = {middle->point}, normals[3] = {axis};
    for (int side = 0; side < 2; side++) {
        zs_vector chord = zs_vector_subtract(pair[side].point, middle->point);
        bool is_crease = middle->face_count == 2;
        points[side + 1] = zs_vector_along(middle->point, chord, is_crease ? 0.5 : 1);
        normals[side + 1] = is_crease ? zs_vector_across(chord, axis)
                                      : zs_vector_cross(axis, pair[side].faces[0].normal);
    }
    screw fit = {zs_planes_meet(points, normals), axis, 0, 0};
    fit.turn =
        zs_vector_angle(zs_vector_across(zs_vector_subtract(pair[0].point, fit.center), axis),
                        zs_vector_across(zs_vector_subtract(pair[1].point, fit.center), axis)) /
        2;
    if (middle->face_count == 2) {
        fit.rise =
            zs_vector_dot(zs_vector_subtract(pair[1].point, pair[0].point), axis) / (2 * fit.turn);
    }
    return fit;
}

// Stops early where the face or crease does.
static screw widen_fit(zs_search *search, const zs_junction *middle, screw fit) {
    double turn = 0;
    for (int i = 0; i < MOST_FITS && turn < WIDEST_TURN && isfinite(fit.turn); i++) {
        turn = fmin(TURN_GROWTH * fit.turn, WIDEST_TURN);
        zs_junction pair[2] = {screwed(*middle, &fit, -turn), screwed(*middle, &fit, turn)};
        if (!settle_pair(search, pair)) {
            break;
        }
        screw wider = fit_screw(middle, pair);
        // A face can go on as another, as the end of a slot does, and then leaves the circle.
        double drift = zs_vector_angle(zs_junction_direction(&pair[0]),
                                       turned(zs_junction_direction(middle), fit.axis, -turn)) +
                       zs_vector_angle(zs_junction_direction(&pair[1]),
                                       turned(zs_junction_direction(middle), fit.axis, turn));
        if (!(drift < TRUSTED_TURN)) {
            break;
        }
        fit = wider;
    }
    return fit;
}

static bool goes_round(zs_search *search, const zs_junction *middle, const screw *fit,
                       double tolerance) {
    zs_junction stations[STATIONS];
    zs_vector predicted[STATIONS];
    for (int i = 0; i < STATIONS; i++) {
        stations[i] = screwed(*middle, fit, 2 * M_PI * i / STATIONS - M_PI);
        predicted[i] = stations[i].point;
    }
    zs_junctions_settle(search, stations, STATIONS, CREASE_SLACK * search->reach);
    int found = 0;
    for (int i = 0; i < STATIONS; i++) {
        found += !stations[i].is_lost &&
                 zs_vector_distance(stations[i].point, predicted[i]) <= tolerance;
    }
    return found >= FEWEST_STATIONS;
}

static void describe_course(zs_search *search, const zs_junction *middle, zs_snap *snap) {
    zs_vector direction = zs_junction_direction(middle);
    zs_junction pair[2];
    if ((middle->face_count == 1 && !find_bend(search, middle, &direction)) ||
        !step_aside(search, middle, direction, pair)) {
        return;
    }
    snap->is_straight = zs_vector_length(change_over(pair)) < STRAIGHT_TURN;
    if (snap->is_straight) {
        return;
    }
    screw fit = widen_fit(search, middle, fit_screw(middle, pair));
    zs_vector inward = zs_vector_subtract(fit.center, middle->point);
    double radius = zs_vector_length(inward);
    double tolerance = ROUNDNESS * radius + 4 * search->noise;
    // A fit that is much smaller than the slack would be confirmed by the place that it came from.
    if (!isfinite(radius + fit.rise) || radius < CREASE_SLACK * search->reach ||
        !goes_round(search, middle, &fit, tolerance)) {
        return;
    }
    double pitch = 2 * M_PI * fabs(fit.rise);
    snap->diameter = 2 * radius;
    snap->pitch = pitch > 2 * M_PI * tolerance ? pitch : 0;
    snap->is_hole =
        zs_vector_dot(inward, zs_vector_add(middle->faces[0].normal,
                                            middle->faces[middle->face_count - 1].normal)) > 0;
    zs_vector_to(snap->center, fit.center);
    zs_vector_to(snap->axis, fit.axis);
}

bool zs_solid_snap(zs_solid *solid, const double point[3], double reach, zs_snap *snap,
                   zs_error *error) {
    zs_search search = {solid, zs_vector_from(point), reach, .error = error};
    double farthest = zs_vector_length(search.target) + reach;
    if (!(reach > 0 && farthest < FLT_MAX)) {
        return zs_fail(error, "snapping needs a finite point and a positive reach");
    }
    search.noise = FLT_EPSILON * farthest;
    zs_junction nearest = zs_junction_nearest(&search);
    zs_snap found = {.kind = ZS_SNAP_NONE};
    if (!nearest.is_lost) {
        found.kind = (const zs_snap_kind[]){ZS_SNAP_FACE, ZS_SNAP_CREASE,
                                            ZS_SNAP_CORNER}[nearest.face_count - 1];
        zs_vector_to(found.point, nearest.point);
        zs_vector_to(found.direction, zs_junction_direction(&nearest));
    }
    if (found.kind == ZS_SNAP_CREASE) {
        found.crease_degrees =
            180 - 180 / M_PI * zs_vector_angle(nearest.faces[0].normal, nearest.faces[1].normal);
    }
    if (found.kind == ZS_SNAP_FACE || found.kind == ZS_SNAP_CREASE) {
        // Its contacts must lie as those of the places that it is compared with will.
        zs_junctions_settle(&search, &nearest, 1, CREASE_SLACK * reach);
        describe_course(&search, &nearest, &found);
    }
    if (!search.failed) {
        zs_deliver(snap, &found);
    }
    return !search.failed;
}
