// Places the points that have been asked for, and reads the surface's tangent planes there.
//
// Each depends only on the points in its key, so that all the tetrahedra around an edge or a face
// agree on it, in whichever slab they are.
#ifndef ZEROSET_KERNELS_CONTOUR_INTERSECTIONS_H
#define ZEROSET_KERNELS_CONTOUR_INTERSECTIONS_H

#include "runtime/kernels/contour/bisection.h"

// A grid point that is all but on the surface steps away from it. That keeps the vertices of its
// edges apart, and gives the zero of a hidden face the sign of what is around it.
ZS_INLINE void zs_place_grid_point(const zs_remeshing *work, zs_reader reader,
                                   zs_contour_point *point) {
    zs_grid_point place = zs_grid_point_of(point->key);
    float unit = work->cell / (float)(1 << work->contouring.cell_shift);
    float room = zs_lesser(4 * zs_contour_margin(work), unit / 8);
    point->position = zs_grid_position(work, place);
    point->planes[0] = zs_sample_tangent(reader, point->position);
    if (fabsf(point->planes[0].distance) < room) {
        zs_xyz away = point->planes[0].normal;
        away.z = zs_is_seam(work, place.at[2]) ? 0 : away.z;
        away = zs_xyz_unit(away, zs_xyz_of(0.6f, 0.8f, 0));
        zs_xyz moved =
            zs_xyz_along(point->position, away, zs_point_is_inside(point) ? -room : room);
        zs_tangent_sample sample = zs_sample_tangent(reader, moved);
        if (fabsf(sample.distance) > fabsf(point->planes[0].distance)) {
            point->position = moved;
            point->planes[0] = sample;
        }
    }
    if (zs_spine_step(work, place) < zs_brick_units(work)) {
        zs_queue_leaves_at(work, place);
    }
}

// An edge, and the sign that makes the field positive at its start.
typedef struct zs_ray {
    zs_xyz start;
    zs_xyz along;
    float sign;
} zs_ray;

// The part of a ray at which a tangent plane, read at `part`, is `depth` past zero. It is over 1 if
// that is not ahead.
ZS_INLINE float zs_foreseen_zero(zs_ray ray, float part, zs_tangent_sample plane, float depth) {
    float slope = ray.sign * zs_xyz_dot(plane.normal, ray.along);
    return slope < 0 ? part - (ray.sign * plane.distance + depth) / slope : ZS_FAR;
}

// Whether the surface may pass twice between two points of the same sign, as it must near a crease.
// A face that is as smooth as that is followed closely enough without.
ZS_INLINE bool zs_may_be_pierced(const zs_remeshing *work, const zs_contour_point *a,
                                 const zs_contour_point *b) {
    zs_xyz along = zs_xyz_subtract(b->position, a->position);
    float sign = zs_point_is_inside(a) ? -1.0f : 1.0f;
    // These are the same to the bit if `a` and `b` change places.
    float from_a = sign * (a->planes[0].distance + zs_xyz_dot(a->planes[0].normal, along));
    float from_b = sign * (b->planes[0].distance - zs_xyz_dot(b->planes[0].normal, along));
    return zs_lesser(from_a, from_b) < -zs_contour_margin(work) &&
           (zs_xyz_dot(a->planes[0].normal, b->planes[0].normal) < ZS_SAME_FACE ||
            zs_lesser(from_a, from_b) < -2 * zs_contour_tolerance(work));
}

// Reads the field at a part of a ray. If it has the other sign there, clear of the surface and of
// the ray's ends, that becomes the split.
ZS_CALLED bool zs_try_split(const zs_remeshing *work, zs_reader reader, zs_ray ray, float part,
                            zs_tangent_sample *sample, zs_contour_point *split) {
    float margin = zs_contour_margin(work);
    float end_room = zs_greater(1.0f / 256, 2 * margin / zs_xyz_length(ray.along));
    zs_xyz at = zs_xyz_along(ray.start, ray.along, zs_clamped(part, end_room, 1 - end_room));
    *sample = zs_sample_tangent(reader, at);
    bool splits = end_room < 0.5f && ray.sign * sample->distance < -margin / 2;
    if (splits) {
        split->position = at;
        split->planes[0] = *sample;
    }
    return splits;
}

// Follows the field down from the start of a ray by Newton's method, and then goes deeper if it
// can.
ZS_INLINE bool zs_split_from_start(const zs_remeshing *work, zs_reader reader, zs_ray ray,
                                   zs_tangent_sample sample, zs_contour_point *split) {
    float part = 0;
    ZS_ROLLED for (int step = 0; step < 5; step++) {
        part = zs_foreseen_zero(ray, part, sample, zs_contour_margin(work));
        if (part >= 1) {
            return false;
        }
        if (zs_try_split(work, reader, ray, part, &sample, split)) {
            float stride = (1 - part) / 2;
            ZS_ROLLED for (int i = 0;
                           i < 4 && !zs_try_split(work, reader, ray, part + stride, &sample, split);
                           i++) {
                stride /= 5;
            }
            return true;
        }
    }
    return false;
}

// Searches an edge for a point of the other sign. Beside a crease that is between the zeros of the
// tangents at its ends. Where the field jumps, only one of those tells anything.
ZS_INLINE void zs_place_split(const zs_remeshing *work, zs_reader reader, const zs_contour_point *a,
                              const zs_contour_point *b, zs_contour_point *split) {
    float sign = zs_point_is_inside(a) ? -1.0f : 1.0f;
    zs_ray forth = {a->position, zs_xyz_subtract(b->position, a->position), sign};
    zs_ray back = {b->position, zs_xyz_subtract(a->position, b->position), sign};
    float low = zs_foreseen_zero(forth, 0, a->planes[0], 0);
    float high = 1 - zs_foreseen_zero(back, 0, b->planes[0], 0);
    zs_tangent_sample sample;
    if (!(low < high && zs_try_split(work, reader, forth, (low + high) / 2, &sample, split)) &&
        !zs_split_from_start(work, reader, forth, a->planes[0], split)) {
        zs_split_from_start(work, reader, back, b->planes[0], split);
    }
}

// A point of the surface, on a line from inside to outside.
typedef struct zs_root {
    zs_xyz position;
    zs_tangent_sample tangent; // Its normal is zero if the field jumps there.
    bool has_inside;           // Unless both signs were seen, it is only an end of the line.
    bool has_outside;
} zs_root;

// Newton's method inside a bracket, from this part of the line. Each step aims a little past the
// root, so that only a change of sign ends the search, and the zero of a hidden face does not.
ZS_CALLED zs_root zs_find_root(const zs_remeshing *work, zs_reader reader, zs_xyz inner,
                               zs_xyz outer, float start) {
    zs_xyz along = zs_xyz_subtract(outer, inner);
    float margin = zs_lesser(zs_contour_margin(work) / zs_xyz_length(along), 0.25f);
    float low = 0;
    float high = 1;
    float part = zs_clamped(start - margin / 4, margin, 1 - margin);
    float root = part;
    zs_tangent_sample sample = {{0, 0, 0}, 0};
    float read_at = part;
    ZS_ROLLED for (int step = 0; step < 32 && high - low > margin; step++) {
        read_at = part;
        sample = zs_sample_tangent(reader, zs_xyz_along(inner, along, part));
        float slope = zs_xyz_dot(sample.normal, along);
        low = sample.distance < 0 ? part : low;
        high = sample.distance < 0 ? high : part;
        root = part - sample.distance / slope;
        part = root + (sample.distance < 0 ? 0.25f : -0.25f) * margin;
        if (!(slope > 0 && root >= low && root <= high)) {
            root = part = 0.5f * (low + high);
        } else if (!(part > low && part < high) || step % 8 == 7) {
            part = 0.5f * (low + high);
        }
    }
    root = zs_clamped(root, margin, 1 - margin);
    sample.distance += zs_xyz_dot(sample.normal, along) * (root - read_at);
    if (!(fabsf(sample.distance) < 2 * zs_contour_margin(work))) {
        sample.normal = zs_xyz_zero();
        sample.distance = 0;
    }
    zs_root found = {zs_xyz_along(inner, along, root), sample, low > 0, high < 1};
    return found;
}

// Where the field jumps, only signs can tell which way the surface faces.
ZS_INLINE zs_tangent_sample zs_tangent_at_root(const zs_remeshing *work, zs_reader reader,
                                               zs_root root) {
    if (zs_xyz_is_zero(root.tangent.normal)) {
        root.tangent.normal =
            zs_wall_normal(reader, root.position,
                           zs_clamped(512 * work->surface.rounding, zs_contour_tolerance(work) / 32,
                                      zs_contour_tolerance(work) / 4));
    }
    return root.tangent;
}

ZS_INLINE void zs_place_on_edge(const zs_remeshing *work, zs_reader reader,
                                const zs_contour_point *inner, const zs_contour_point *outer,
                                zs_contour_point *point) {
    zs_ray out = {inner->position, zs_xyz_subtract(outer->position, inner->position), -1};
    zs_ray in = {outer->position, zs_xyz_scale(out.along, -1), 1};
    float from_inner = zs_foreseen_zero(out, 0, inner->planes[0], 0);
    float from_outer = zs_foreseen_zero(in, 0, outer->planes[0], 0);
    float start = zs_lesser(from_inner, from_outer) >= 1 ? 0.5f
                  : from_inner < from_outer              ? from_inner
                                                         : 1 - from_outer;
    zs_root root = zs_find_root(work, reader, inner->position, outer->position, start);
    point->position = root.position;
    point->planes[0] = zs_tangent_at_root(work, reader, root);
    point->is_on_wall = zs_xyz_is_zero(root.tangent.normal);
    zs_tangent_sample cap = zs_cap_at(&work->surface, root.position);
    if (cap.distance > -zs_contour_margin(work) / 4 &&
        zs_are_parallel(cap.normal, root.tangent.normal)) {
        zs_atomic_put(&work->counters->clipped, 1U);
    }
}

// How far `to` is in front of a tangent plane that was read at `from`.
ZS_INLINE float zs_height_over(zs_xyz from, zs_tangent_sample plane, zs_xyz to) {
    return plane.distance + zs_xyz_dot(plane.normal, zs_xyz_subtract(to, from));
}

// Whether the tangent planes of two vertices meet between them, at an angle and clear of both.
ZS_INLINE bool zs_may_have_crease(const zs_remeshing *work, const zs_contour_point *a,
                                  const zs_contour_point *b) {
    float over_a = zs_height_over(a->position, a->planes[0], b->position);
    float over_b = zs_height_over(b->position, b->planes[0], a->position);
    return zs_xyz_dot(a->planes[0].normal, b->planes[0].normal) < ZS_SAME_FACE &&
           over_a * over_b > 0 &&
           zs_lesser(fabsf(over_a), fabsf(over_b)) > zs_contour_margin(work) / 2;
}

// A face of a tetrahedron, from the corner that two of its edges share.
typedef struct zs_face {
    zs_xyz corner;
    zs_xyz sides[2];
} zs_face;

ZS_INLINE zs_face zs_face_between(const zs_remeshing *work, zs_u64 first, zs_u64 second) {
    unsigned shared = zs_key_point(first, 0) != zs_key_point(second, 0);
    zs_xyz corner = zs_point_at(work, zs_key_point(first, shared))->position;
    zs_face face = {
        corner,
        {zs_xyz_subtract(zs_point_at(work, zs_key_point(first, !shared))->position, corner),
         zs_xyz_subtract(zs_point_at(work, zs_key_point(second, !shared))->position, corner)}};
    return face;
}

// Where two tangent planes meet in the plane of a face.
ZS_INLINE zs_xyz zs_meeting_in_face(const zs_face *face, const zs_xyz points[2],
                                    const zs_tangent_sample planes[2]) {
    zs_xyz64 rows[2];
    for (unsigned i = 0; i < 2; i++) {
        rows[i] = zs_xyz64_of(zs_xyz_dot(planes[i].normal, face->sides[0]),
                              zs_xyz_dot(planes[i].normal, face->sides[1]),
                              zs_height_over(points[i], planes[i], face->corner));
    }
    zs_xyz64 solution = zs_xyz64_cross(rows[0], rows[1]);
    return zs_xyz_add(face->corner,
                      zs_xyz_along(zs_xyz_scale(face->sides[0], (float)(solution.x / solution.z)),
                                   face->sides[1], (float)(solution.y / solution.z)));
}

// How many times `along` a point in a face can go, and stay `margin` inside its edges.
ZS_INLINE float zs_room_in_face(const zs_face *face, zs_xyz from, zs_xyz along, float margin) {
    const zs_xyz corners[3] = {{0, 0, 0}, face->sides[0], face->sides[1]};
    zs_xyz normal = zs_xyz_unit(zs_xyz_cross(face->sides[0], face->sides[1]), zs_xyz_zero());
    zs_xyz start = zs_xyz_subtract(from, face->corner);
    float room = ZS_FAR;
    for (unsigned i = 0; i < 3; i++) {
        zs_xyz inward = zs_xyz_unit(
            zs_xyz_cross(normal, zs_xyz_subtract(corners[(i + 1) % 3], corners[i])), zs_xyz_zero());
        float clearance = zs_xyz_dot(inward, zs_xyz_subtract(start, corners[i])) - margin;
        float approach = -zs_xyz_dot(inward, along);
        room = clearance <= 0 ? 0 : approach > 0 ? zs_lesser(clearance / approach, room) : room;
    }
    return room;
}

// Whether each face goes all the way to a blunt crease. Where the field jumps, a face can end
// early, and its tangent still meet the other one on the surface.
ZS_INLINE bool zs_faces_reach(const zs_remeshing *work, zs_reader reader, zs_xyz crease,
                              const zs_xyz points[2], const zs_tangent_sample planes[2]) {
    bool reach = true;
    ZS_ROLLED for (unsigned side = 0; side < 2 && reach; side++) {
        float part = zs_contour_tolerance(work) / zs_xyz_distance(crease, points[side]);
        zs_xyz normal =
            part < 1 ? zs_sample_tangent(reader, zs_xyz_between(crease, points[side], part)).normal
                     : planes[side].normal;
        reach = zs_xyz_dot(normal, planes[side].normal) >= zs_xyz_dot(normal, planes[!side].normal);
    }
    return reach;
}

// Closes in on a crease from the vertices on either side. The surface is found on the line from
// between them to where their tangents meet, and replaces the one whose face it is on. That line
// runs inside even a knife edge, and needs only signs.
ZS_INLINE void zs_place_on_face(const zs_remeshing *work, zs_reader reader,
                                const zs_contour_point *a, const zs_contour_point *b,
                                zs_contour_point *crease) {
    const float overshoot = 1.5f;
    float margin = zs_contour_margin(work);
    zs_face face = zs_face_between(work, a->key, b->key);
    zs_xyz points[2] = {a->position, b->position};
    zs_tangent_sample planes[2] = {a->planes[0], b->planes[0]};
    bool is_convex = zs_height_over(points[0], planes[0], points[1]) < 0;
    float turn = zs_xyz_distance(planes[0].normal, planes[1].normal);
    float near_enough = 0;
    // Should the surface prove to be no curve and no crease, either face may go on to the far
    // vertex.
    float unexplained = zs_greater(fabsf(zs_height_over(points[0], planes[0], points[1])),
                                   fabsf(zs_height_over(points[1], planes[1], points[0])));
    ZS_ROLLED for (int step = 0; step < 5; step++) {
        zs_xyz middle = zs_xyz_between(points[0], points[1], 0.5f);
        zs_xyz meeting = zs_meeting_in_face(&face, points, planes);
        zs_xyz along = zs_xyz_subtract(meeting, middle);
        float room = zs_lesser(zs_room_in_face(&face, middle, along, margin / 2), overshoot);
        if (!(room * zs_xyz_length(along) > margin)) {
            return;
        }
        if (step == 0) { // On a smooth curve, the root is half as far from the chord.
            near_enough = zs_lesser(zs_segment_distance(meeting, points[0], points[1]) / 8,
                                    zs_contour_tolerance(work) / 32) +
                          margin;
        }
        zs_xyz end = zs_xyz_along(middle, along, room);
        zs_root root = is_convex ? zs_find_root(work, reader, middle, end, 1 / room)
                                 : zs_find_root(work, reader, end, middle, 1 - 1 / room);
        if (!(is_convex ? root.has_inside : root.has_outside)) {
            crease->error = unexplained;
            return;
        }
        float short_by = zs_xyz_distance(root.position, meeting);
        if (short_by < near_enough || !(root.has_inside && root.has_outside)) {
            bool is_plain = !a->is_on_wall && !b->is_on_wall;
            if (is_plain && turn < 1 &&
                !zs_faces_reach(work, reader, root.position, points, planes)) {
                crease->error = unexplained;
                return;
            }
            crease->position = root.position;
            crease->error = short_by;
            crease->is_rough = !is_plain;
            for (unsigned side = 0; side < 2; side++) {
                crease->planes[side].normal = planes[side].normal;
                crease->planes[side].distance =
                    zs_height_over(points[side], planes[side], root.position);
            }
            return;
        }
        zs_tangent_sample tangent = zs_tangent_at_root(work, reader, root);
        unsigned side = zs_xyz_dot(tangent.normal, planes[1].normal) >
                        zs_xyz_dot(tangent.normal, planes[0].normal);
        if (!(zs_xyz_distance(tangent.normal, planes[side].normal) < zs_lesser(turn / 4, 0.45f))) {
            return; // The face is curved, or there is a third.
        }
        points[side] = root.position;
        planes[side] = tangent;
    }
}

// Places one of the points that the last pass has asked for.
ZS_CALLED void zs_place_point(const zs_remeshing *work, unsigned item, zs_reader reader) {
    zs_contour_point *own = zs_point_at(work, work->contouring.point_count + item);
    zs_contour_point point = {
        own->key, {ZS_NAN, 0, 0}, 0, {{{0, 0, 0}, 0}, {{0, 0, 0}, 0}}, ZS_NONE, 0, 0};
    unsigned kind = zs_key_kind(point.key);
    if (kind == ZS_POINT_OF_GRID) {
        zs_place_grid_point(work, reader, &point);
        *own = point;
        return;
    }
    bool swaps = kind != ZS_POINT_OF_EDGE &&
                 zs_comes_before(work, zs_key_point(point.key, 1), zs_key_point(point.key, 0));
    const zs_contour_point *first = zs_point_at(work, zs_key_point(point.key, swaps));
    const zs_contour_point *second = zs_point_at(work, zs_key_point(point.key, !swaps));
    if (kind == ZS_POINT_OF_SPLIT) {
        zs_place_split(work, reader, first, second, &point);
    } else if (kind == ZS_POINT_OF_EDGE) {
        zs_place_on_edge(work, reader, first, second, &point);
    } else {
        zs_place_on_face(work, reader, first, second, &point);
    }
    *own = point;
}

#endif
