// The solid's surface as the field shows it from a point: a tangent plane, and the nearest place.
//
// A field is not a distance, so the value is divided by the gradient's length. That is right to
// first order wherever the field is smooth. Where it jumps, only its sign can be trusted.
#ifndef ZEROSET_KERNELS_TAPE_SURFACE_H
#define ZEROSET_KERNELS_TAPE_SURFACE_H

#include "runtime/kernels/quadric.h"
#include "runtime/kernels/tape/evaluator.h"
#include "runtime/kernels/tape/lookup.h"

typedef struct zs_surface {
    zs_code code;
    zs_brick_grid grid;
    zs_brick_map map;
    float per_cell; // Of `grid`.
    float low[3];   // The solid is cut off at this box.
    float high[3];
    float rounding; // The spacing of floats at the box's farthest corner.
    // On a CPU: zs_field_gradient, built for its widest instruction set.
    zs_dual (*evaluate)(const zs_code *code, zs_tape tape, const float point[3],
                        zs_dual *registers);
    // On a CPU, the tapes of `map` may be exact only within `band` of zero. A reading beyond that
    // is then taken again from these. Otherwise NULL.
    const zs_brick_map *exact_map;
    float band;
} zs_surface;

// One thread's means of reading the field.
typedef struct zs_reader {
    const zs_surface *surface;
    zs_dual *registers;
} zs_reader;

// The surface seems to lie `distance` behind the point that was read, which is negative inside.
// Where there is no telling, the normal is zero and only the distance's sign has meaning.
typedef struct zs_tangent_sample {
    zs_xyz normal;
    float distance;
} zs_tangent_sample;

// How far a point is beyond the box, and through which face.
ZS_INLINE zs_tangent_sample zs_cap_at(const zs_surface *surface, zs_xyz at) {
    const float point[3] = {at.x, at.y, at.z};
    zs_tangent_sample cap = {{0, 0, 0}, -ZS_FAR};
    for (unsigned axis = 0; axis < 3; axis++) {
        float below = surface->low[axis] - point[axis];
        float above = point[axis] - surface->high[axis];
        if (zs_greater(below, above) > cap.distance) {
            float side = below > above ? -1.0f : 1.0f;
            cap.distance = zs_greater(below, above);
            cap.normal =
                zs_xyz_of(axis == 0 ? side : 0, axis == 1 ? side : 0, axis == 2 ? side : 0);
        }
    }
    return cap;
}

#ifdef __CUDACC__

ZS_INLINE zs_dual zs_read_tape(zs_reader reader, zs_tape tape, const float point[3]) {
    return zs_field_gradient(&reader.surface->code, tape, point, reader.registers);
}

#else

// Gives the true reading, for one that a tape of `map` gave.
ZS_INLINE zs_dual zs_confirm_reading(zs_reader reader, zs_dual reading, const float point[3]) {
    const zs_surface *surface = reader.surface;
    if (!surface->exact_map || fabsf(reading.value) < surface->band) {
        return reading;
    }
    zs_tape tape = zs_tape_at(&surface->code, &surface->grid, surface->exact_map, surface->per_cell,
                              point, true);
    return surface->evaluate(&surface->code, tape, point, reader.registers);
}

ZS_INLINE zs_dual zs_read_tape(zs_reader reader, zs_tape tape, const float point[3]) {
    const zs_surface *surface = reader.surface;
    return zs_confirm_reading(
        reader, surface->evaluate(&surface->code, tape, point, reader.registers), point);
}

#endif

ZS_CALLED zs_dual zs_read_field(zs_reader reader, zs_xyz at) {
    const zs_surface *surface = reader.surface;
    const float point[3] = {at.x, at.y, at.z};
    zs_tape tape =
        zs_tape_at(&surface->code, &surface->grid, &surface->map, surface->per_cell, point, true);
    return zs_read_tape(reader, tape, point);
}

ZS_INLINE zs_tangent_sample zs_tangent_of(zs_dual field) {
    zs_xyz gradient = zs_xyz_of(field.dx, field.dy, field.dz);
    float square = zs_xyz_dot(gradient, gradient);
    zs_tangent_sample sample = {{0, 0, 0},
                                field.value < 0    ? -ZS_FAR
                                : field.value == 0 ? 0
                                                   : ZS_FAR};
    if (square > 1e-36f && square < 1e36f) {
        float scale = 1 / sqrtf(square);
        if (fabsf(field.value * scale) < ZS_FAR) {
            sample.normal = zs_xyz_scale(gradient, scale);
            sample.distance = field.value * scale;
        }
    }
    return sample;
}

ZS_CALLED zs_tangent_sample zs_sample_tangent(zs_reader reader, zs_xyz at) {
    const zs_surface *surface = reader.surface;
    zs_tangent_sample sample = zs_tangent_of(zs_read_field(reader, at));
    bool clear = at.x > surface->low[0] && at.x < surface->high[0] && at.y > surface->low[1] &&
                 at.y < surface->high[1] && at.z > surface->low[2] && at.z < surface->high[2];
    if (clear && sample.distance >= 0) {
        return sample;
    }
    zs_tangent_sample cap = zs_cap_at(surface, at);
    return cap.distance > sample.distance ? cap : sample;
}

// Whether two unit normals are the same but for rounding.
ZS_INLINE bool zs_are_parallel(zs_xyz a, zs_xyz b) {
    zs_xyz difference = zs_xyz_subtract(a, b);
    return zs_xyz_dot(difference, difference) < 1e-11f && !zs_xyz_is_zero(a);
}

#define ZS_MOST_FACES 4

// Normals nearer than 12 degrees are taken for one smooth face, so that creases of 15 are kept.
#define ZS_SAME_FACE 0.978f

// More cosines between normals. Within 25 degrees, two can be on one curved face. Faces that meet
// at under 57 degrees are too steep for one height field.
#define ZS_ONE_FACE 0.9f
#define ZS_ACUTE (-0.55f)

// The latest tangent plane of each face that has been seen around a place.
typedef struct zs_faces {
    unsigned count;
    zs_xyz points[ZS_MOST_FACES];
    zs_tangent_sample samples[ZS_MOST_FACES];
} zs_faces;

ZS_INLINE void zs_faces_add(zs_faces *faces, zs_xyz point, zs_tangent_sample sample) {
    if (zs_xyz_is_zero(sample.normal)) {
        return;
    }
    unsigned place = 0;
    float likeness = -2;
    for (unsigned i = 0; i < faces->count; i++) {
        float cosine = zs_xyz_dot(sample.normal, faces->samples[i].normal);
        place = cosine > likeness ? i : place;
        likeness = zs_greater(cosine, likeness);
    }
    if (likeness < ZS_SAME_FACE && faces->count < ZS_MOST_FACES) {
        place = faces->count++;
    }
    faces->points[place] = point;
    faces->samples[place] = sample;
}

// The place nearest to `start` where they meet.
ZS_CALLED zs_xyz zs_faces_meeting(const zs_faces *faces, zs_xyz start) {
    zs_quadric quadric = zs_quadric_empty();
    for (unsigned i = 0; i < faces->count; i++) {
        zs_quadric_add_plane(&quadric, faces->samples[i].normal, faces->points[i],
                             faces->samples[i].distance, 1);
    }
    return zs_quadric_minimum(&quadric, start);
}

// Moves a point, whose sample is given, to within `slack` of the surface by Newton's method. Each
// step keeps to the faces of the earlier ones, which finds a crease or a corner at once. False,
// with the point left, if it does not converge within `reach`.
ZS_CALLED bool zs_project(zs_reader reader, zs_xyz *point, zs_tangent_sample sample, float slack,
                          float reach) {
    zs_faces faces;
    faces.count = 0;
    zs_xyz at = *point;
    for (int step = 0; fabsf(sample.distance) > slack; step++) {
        if (step == 6 || !(fabsf(sample.distance) <= reach)) {
            return false;
        }
        zs_faces_add(&faces, at, sample);
        at = faces.count > 1 ? zs_faces_meeting(&faces, *point)
                             : zs_xyz_along(at, sample.normal, -sample.distance);
        if (!(zs_xyz_distance(at, *point) <= reach)) {
            return false;
        }
        sample = zs_sample_tangent(reader, at);
    }
    *point = zs_xyz_along(at, sample.normal, -sample.distance);
    return true;
}

// Whether the solid's boundary is at a zero of the field. A face that is hidden in the solid, or
// goes on through empty space, has the same sign all round. A thin sheet is entered by a very short
// step along its normal, and a tip from `behind`.
ZS_CALLED bool zs_is_boundary(zs_reader reader, zs_xyz zero, zs_xyz behind, float tolerance) {
    float rounding = reader.surface->rounding;
    float step = zs_greater(tolerance / 16, 8 * rounding);
    zs_xyz normal = zs_sample_tangent(reader, zero).normal;
    zs_xyz back = zs_xyz_unit(zs_xyz_subtract(behind, zero), zs_xyz_zero());
    bool has_inside = false;
    bool has_outside = false;
    ZS_ROLLED for (int i = 0; i < (zs_xyz_is_zero(back) ? 4 : 6) && !(has_inside && has_outside);
                   i++) {
        float reach = (i % 2 ? -1.0f : 1.0f) * (i < 2 ? 8 * rounding : step);
        float distance =
            zs_sample_tangent(reader, zs_xyz_along(zero, i < 4 ? normal : back, reach)).distance;
        has_inside |= distance < -2 * rounding;
        has_outside |= distance > 2 * rounding;
    }
    return has_inside && has_outside;
}

// How far along a unit direction the field's sign changes from `is_inside`, by bisection. It is
// negative if the sign at `reach` is the same.
ZS_CALLED float zs_sign_change(zs_reader reader, zs_xyz point, bool is_inside, zs_xyz direction,
                               float reach, int halvings) {
    float same = 0;
    float other = reach;
    for (int step = 0; step <= halvings; step++) {
        float tried = step == 0 ? reach : 0.5f * (same + other);
        if ((zs_sample_tangent(reader, zs_xyz_along(point, direction, tried)).distance < 0) !=
            is_inside) {
            other = tried;
        } else if (step == 0) {
            return -1;
        } else {
            same = tried;
        }
    }
    return other;
}

// The normal of the wall through a point where the field jumps, from three changes of sign within
// `reach` of it. Zero if there is no plane wall there.
ZS_CALLED zs_xyz zs_wall_normal(zs_reader reader, zs_xyz point, float reach) {
    ZS_ROLLED for (int axis = 0; axis < 3; axis++) {
        zs_xyz across = zs_xyz_of(axis == 0, axis == 1, axis == 2);
        const zs_xyz aside[3] = {
            {0, 0, 0}, {across.z, across.x, across.y}, {across.y, across.z, across.x}};
        bool is_inside =
            zs_sample_tangent(reader, zs_xyz_along(point, across, -reach)).distance < 0;
        float changes[3] = {-1, -1, -1};
        ZS_ROLLED for (int i = 0; i < 3 && (i == 0 || changes[i - 1] > reach / 4); i++) {
            zs_xyz start = zs_xyz_along(zs_xyz_along(point, across, -reach), aside[i], reach / 2);
            changes[i] = zs_sign_change(reader, start, is_inside, across, 2 * reach, 12);
        }
        if (changes[2] > reach / 4) {
            zs_xyz normal = zs_xyz_scale(across, reach / 2);
            normal = zs_xyz_along(normal, aside[1], changes[0] - changes[1]);
            normal = zs_xyz_along(normal, aside[2], changes[0] - changes[2]);
            return zs_xyz_scale(zs_xyz_unit(normal, zs_xyz_zero()), is_inside ? 1.0f : -1.0f);
        }
    }
    return zs_xyz_zero();
}

#endif
