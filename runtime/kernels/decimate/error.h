// How far a triangle is from the surface, by error samples of the field.
//
// The relative error is 1 at what a triangle may have. Besides the distance of its own points, it
// counts three faults that a distance would pass: facing the wrong way, leaving the plane of a
// flat face, and cutting under a crease.
#ifndef ZEROSET_KERNELS_DECIMATE_ERROR_H
#define ZEROSET_KERNELS_DECIMATE_ERROR_H

#include "kernels/remeshing.h"

// Of the tolerance. The rest is for what lies between the samples, which dense ones narrow down.
#define ZS_SPARSE_SHARE 0.95f
#define ZS_DENSE_SHARE 0.98f

// A flat face is held this many times nearer than the tolerance.
#define ZS_FLAT_STRICTNESS 64

#define ZS_UNMEASURED (-1.0f)

typedef struct zs_triangle_error {
    float relative;
    float distance;
    zs_xyz farthest; // The point of the triangle at that distance.
} zs_triangle_error;

ZS_INLINE float zs_allowed_distance(const zs_remeshing *work) {
    return work->tolerance * (work->editing.is_dense ? ZS_DENSE_SHARE : ZS_SPARSE_SHARE);
}

// A point's distance from the surface. Dense samples follow the gradient all the way there, and
// sparse ones trust its first order. Failing that, the field may jump nearby.
ZS_CALLED float zs_point_error(const zs_remeshing *work, zs_reader reader, zs_xyz point,
                               zs_tangent_sample sample, zs_triangle_shape shape) {
    float tolerance = work->tolerance;
    float distance = fabsf(sample.distance);
    bool is_dense = work->editing.is_dense;
    zs_xyz nearest = point;
    if (distance <= tolerance && (!is_dense || distance <= zs_slack(work))) {
        return distance;
    }
    bool projects =
        is_dense && zs_project(reader, &nearest, sample, zs_slack(work), shape.longest + tolerance);
    distance = projects ? zs_xyz_distance(nearest, point) : distance;
    if (projects && distance <= tolerance) {
        return distance;
    }
    bool is_inside = sample.distance < 0;
    zs_xyz direction = zs_xyz_scale(shape.normal, is_inside ? 1.0f : -1.0f);
    float limit = shape.longest + work->cell;
    float reach = tolerance;
    do {
        float change = zs_sign_change(reader, point, is_inside, direction, reach, 5);
        if (change >= 0) {
            return projects ? zs_lesser(change, distance) : change;
        }
        reach *= 4;
    } while (reach < zs_lesser(distance, limit));
    return zs_greater(zs_lesser(distance, limit), 1.1f * tolerance);
}

// The gradient at the centre can mislead, where a hidden face meets the surface or the field jumps.
// The field just over and under the triangle then decides.
ZS_INLINE bool zs_faces_outwards(const zs_remeshing *work, zs_reader reader, zs_xyz centre,
                                 zs_tangent_sample sample, zs_xyz normal) {
    const float least_cosine = 0.5f;
    if (zs_xyz_dot(sample.normal, normal) > least_cosine) {
        return true;
    }
    float step = zs_lesser(fabsf(sample.distance) + 0.25f * work->tolerance, work->tolerance);
    zs_tangent_sample over = zs_sample_tangent(reader, zs_xyz_along(centre, normal, step));
    zs_tangent_sample under = zs_sample_tangent(reader, zs_xyz_along(centre, normal, -step));
    return over.distance >= 0 && under.distance < 0 &&
           (zs_xyz_dot(over.normal, normal) > least_cosine ||
            zs_xyz_dot(under.normal, normal) > least_cosine ||
            over.distance - under.distance > 3 * step);
}

// The point of the surface's crease that the edge from a to b stands for, between its triangles'
// far corners. False if the triangles lie on the same face, or the edge is near enough.
ZS_CALLED bool zs_find_crease(const zs_remeshing *work, zs_reader reader, zs_xyz a, zs_xyz b,
                              const zs_xyz far[2], zs_xyz *crease) {
    zs_xyz middle = zs_xyz_between(a, b, 0.5f);
    zs_faces faces;
    faces.count = 0;
    ZS_ROLLED for (unsigned side = 0; side < 2; side++) {
        // Nearer than the tolerance to the edge, the other face could be the nearer one.
        float part = zs_lesser(2 * work->tolerance / zs_shape_of(a, b, far[side]).height, 0.3f);
        zs_xyz point = zs_xyz_between(middle, far[side], part);
        zs_faces_add(&faces, point, zs_sample_tangent(reader, point));
    }
    if (faces.count < 2) {
        return false;
    }
    *crease = zs_faces_meeting(&faces, middle);
    float distance = zs_xyz_distance(*crease, middle);
    return distance > 0.5f * work->tolerance && distance < zs_xyz_distance(a, b) + work->cell &&
           zs_project(reader, crease, zs_sample_tangent(reader, *crease), zs_slack(work), distance);
}

// A chord of a curved crease can lie in one face, near the other, and still be far from the crease.
ZS_INLINE float zs_crease_error(const zs_remeshing *work, zs_reader reader, const zs_xyz corners[3],
                                unsigned side, zs_xyz normal, zs_xyz across) {
    const float blunt = 0.7f; // Under 45 degrees, the crease is hardly farther than the faces are.
    zs_xyz a = corners[side];
    zs_xyz b = corners[(side + 1) % 3];
    const zs_xyz far[2] = {corners[(side + 2) % 3], across};
    zs_triangle_shape other = zs_shape_of(b, a, across);
    zs_xyz crease;
    if (other.height == 0 || zs_xyz_dot(other.normal, normal) > blunt ||
        !zs_find_crease(work, reader, a, b, far, &crease)) {
        return 0;
    }
    return zs_lesser(zs_triangle_distance(crease, a, b, far[0]),
                     zs_triangle_distance(crease, a, b, far[1]));
}

// What the samples of one triangle have shown so far.
typedef struct zs_sampling {
    const zs_xyz *corners;
    zs_triangle_shape shape;
    zs_xyz centre_normal;
    float distance;
    float farthest[2];       // Its weights for the second and third corners.
    unsigned parallel;       // Samples with the centre's normal,
    float parallel_distance; // and the greatest distance among those.
} zs_sampling;

// Returns the distance with its sign.
ZS_CALLED float zs_take_sample(const zs_remeshing *work, zs_reader reader, zs_sampling *sampling,
                               float u, float v) {
    zs_xyz point = zs_triangle_point(sampling->corners, u, v);
    zs_tangent_sample sample = zs_sample_tangent(reader, point);
    float distance = zs_point_error(work, reader, point, sample, sampling->shape);
    if (distance > sampling->distance) {
        sampling->distance = distance;
        sampling->farthest[0] = u;
        sampling->farthest[1] = v;
    }
    if (zs_are_parallel(sample.normal, sampling->centre_normal)) {
        sampling->parallel++;
        sampling->parallel_distance = zs_greater(distance, sampling->parallel_distance);
    }
    return sample.distance < 0 ? -distance : distance;
}

// The corners, and two points of each edge. A cubic through an edge's four gives its middle.
ZS_INLINE unsigned zs_sample_sparsely(const zs_remeshing *work, zs_reader reader,
                                      zs_sampling *sampling, float limit) {
    float thirds[3] = {0, 0, 0};
    float ends[3] = {0, 0, 0};
    ZS_ROLLED for (unsigned i = 0; i < 9 && sampling->distance <= limit; i++) {
        unsigned side = i % 3;
        float weights[3] = {0, 0, 0};
        float part = i < 3 ? 1.0f / 3 : i < 6 ? 2.0f / 3 : 0;
        weights[side] = 1 - part;
        weights[(side + 1) % 3] = part;
        (i < 6 ? thirds : ends)[side] +=
            zs_take_sample(work, reader, sampling, weights[1], weights[2]);
    }
    for (unsigned side = 0; side < 3 && sampling->distance <= limit; side++) {
        float middle = fabsf(9 * thirds[side] - ends[side] - ends[(side + 1) % 3]) / 16;
        if (middle > sampling->distance) {
            sampling->distance = middle;
            sampling->farthest[0] = side < 2 ? 0.5f : 0;
            sampling->farthest[1] = side > 0 ? 0.5f : 0;
        }
    }
    return 10;
}

// A grid of samples, and then a pattern search around the farthest.
ZS_INLINE unsigned zs_sample_densely(const zs_remeshing *work, zs_reader reader,
                                     zs_sampling *sampling, float limit) {
    int steps = 2 * (int)zs_clamped(sampling->shape.longest / (8 * work->cell), 2, 6);
    float spacing = 1 / (float)steps;
    unsigned count = 1;
    ZS_ROLLED for (int i = 0; i < (steps + 1) * (steps + 1) && sampling->distance <= limit; i++) {
        int u = i % (steps + 1);
        int v = i / (steps + 1);
        if (u + v <= steps) {
            zs_take_sample(work, reader, sampling, (float)u * spacing, (float)v * spacing);
            count++;
        }
    }
    unsigned parallel = sampling->parallel;
    ZS_ROLLED for (int level = 0; level < 4 && sampling->distance <= limit; level++) {
        // A finer level can gain a quarter of what the one before could.
        if (sampling->distance < work->tolerance * (1 - 0.6f / (float)(1 << level))) {
            break;
        }
        float u = sampling->farthest[0];
        float v = sampling->farthest[1];
        spacing /= 2;
        ZS_ROLLED for (int i = 0; i < 6; i++) {
            float step = i % 2 ? spacing : -spacing;
            float next_u = u + (i / 2 == 1 ? 0 : step);
            float next_v = v + (i / 2 == 0 ? 0 : i / 2 == 1 ? step : -step);
            if (next_u > -1e-6f && next_v > -1e-6f && next_u + next_v < 1 + 1e-6f) {
                zs_take_sample(work, reader, sampling, next_u, next_v);
            }
        }
    }
    sampling->parallel = parallel;
    return count;
}

// `across` has the far corner of the triangle beyond each side. Sampling may stop once the relative
// error is known to be over `limit`.
ZS_CALLED zs_triangle_error zs_measure_triangle(const zs_remeshing *work, zs_reader reader,
                                                const zs_xyz corners[3], const zs_xyz across[3],
                                                float limit) {
    const float wrong_way = 3;     // The relative error of a triangle that faces inwards,
    const float off_plane = 1.25f; // and the most that leaving a flat face's plane counts for.
    float allowed = zs_allowed_distance(work);
    zs_triangle_shape shape = zs_shape_of(corners[0], corners[1], corners[2]);
    zs_xyz centre = zs_triangle_point(corners, 1.0f / 3, 1.0f / 3);
    zs_tangent_sample middle = zs_sample_tangent(reader, centre);
    float distance = zs_point_error(work, reader, centre, middle, shape);
    zs_triangle_error error = {distance / allowed, distance, centre};
    if (error.relative <= limit && !zs_faces_outwards(work, reader, centre, middle, shape.normal)) {
        error.relative = zs_greater(error.relative, wrong_way);
    }
    if (error.relative > limit) {
        return error;
    }
    zs_sampling sampling = {corners, shape,   middle.normal, distance, {1.0f / 3, 1.0f / 3},
                            1,       distance};
    unsigned count = work->editing.is_dense
                         ? zs_sample_densely(work, reader, &sampling, limit * allowed)
                         : zs_sample_sparsely(work, reader, &sampling, limit * allowed);
    error.distance = sampling.distance;
    error.farthest = zs_triangle_point(corners, sampling.farthest[0], sampling.farthest[1]);
    ZS_ROLLED for (unsigned side = 0; side < 3 && error.distance <= limit * allowed; side++) {
        float missed = zs_crease_error(work, reader, corners, side, shape.normal, across[side]);
        if (missed > error.distance) {
            error.distance = missed;
            error.farthest = zs_xyz_between(corners[side], corners[(side + 1) % 3], 0.5f);
        }
    }
    error.relative = zs_greater(error.distance / allowed, error.relative);
    if (2 * sampling.parallel >= count) {
        float flat = zs_greater(work->tolerance / ZS_FLAT_STRICTNESS, 4 * work->surface.rounding);
        error.relative =
            zs_greater(zs_lesser(sampling.parallel_distance / flat, off_plane), error.relative);
    }
    return error;
}

// What a triangle that is over its limit costs, as an integer so that sums do not depend on their
// order. It grows with the area, so that splitting a bad triangle helps only if the halves are
// better, and with the length, so that a sliver is not free.
ZS_INLINE zs_u64 zs_penalty_of(const zs_remeshing *work, zs_triangle_shape shape, float relative) {
    if (relative <= 1) {
        return 0;
    }
    float size = shape.longest / work->tolerance * (shape.height / work->tolerance + 1);
    return (zs_u64)zs_lesser(64 * size * (relative - 0.75f), 1e16f) + 1;
}

#endif
