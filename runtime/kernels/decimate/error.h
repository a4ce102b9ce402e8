// How far a triangle is from the surface, by error samples of the field.
//
// The relative error is 1 at what a triangle may have. Besides the distance of its own points, it
// counts three faults that a distance would pass: facing the wrong way, leaving the plane of a
// flat face, and cutting under a crease.
#ifndef ZEROSET_KERNELS_DECIMATE_ERROR_H
#define ZEROSET_KERNELS_DECIMATE_ERROR_H

#include "runtime/kernels/decimate/nearest.h"

// Of the tolerance. The rest is for what lies between the samples, which dense ones narrow down.
#define ZS_SPARSE_SHARE 0.95f
#define ZS_DENSE_SHARE 0.98f

// A flat face is held this many times nearer than the tolerance.
#define ZS_FLAT_STRICTNESS 64

// Cosines between a triangle's normal and the surface's. A bevel can be as low as the second.
#define ZS_TILTED 0.5f
#define ZS_INVERTED (-0.3f)

#define ZS_UNMEASURED (-1.0f)

typedef struct zs_triangle_error {
    float relative;
    float distance;
    unsigned peak; // The weights of the point at that distance.
    float penalty;
} zs_triangle_error;

ZS_INLINE float zs_allowed_distance(const zs_remeshing *work) {
    return work->tolerance *
           (work->editing.density == ZS_SPARSE ? ZS_SPARSE_SHARE : ZS_DENSE_SHARE);
}

ZS_INLINE float zs_flat_tolerance(const zs_remeshing *work) {
    return zs_greater(work->tolerance / ZS_FLAT_STRICTNESS, 4 * work->surface.rounding);
}

// How far a sample's first-order distance is believed, without following it to the surface.
enum zs_trust {
    ZS_TRUST_FULLY,
    ZS_TRUST_OWN_FACE, // With room to spare, and only over the triangle's own face.
    ZS_TRUST_LITTLE,   // Only well within the tolerance.
    ZS_TRUST_NOTHING,
};

// Towards the corners and the faces of a cube.
#define ZS_DIRECTIONS 14

ZS_INLINE zs_xyz zs_direction(int number) {
    zs_xyz direction =
        number < 8
            ? zs_xyz_scale(zs_xyz_of(1, number & 2 ? -1.0f : 1.0f, number & 4 ? -1.0f : 1.0f),
                           0.57735f)
            : zs_xyz_of(number / 2 == 4, number / 2 == 5, number / 2 == 6);
    return zs_xyz_scale(direction, number % 2 ? -1.0f : 1.0f);
}

// The least distance within `reach` to a change of sign, along `likeliest` or else so many
// directions; or a negative number. No gradient leads to where the field jumps. With no halvings,
// it only tells whether there is one.
ZS_INLINE float zs_search_all_round(zs_reader reader, zs_xyz point, bool is_inside,
                                    zs_xyz likeliest, int directions, float reach, int halvings) {
    float nearest = -1;
    ZS_ROLLED for (int i = -1; i < directions && (nearest < 0 || (halvings > 0 && i > 0)); i++) {
        float change = zs_sign_change(reader, point, is_inside, i < 0 ? likeliest : zs_direction(i),
                                      nearest < 0 ? reach : nearest, halvings);
        nearest = change < 0 ? nearest : change;
    }
    return nearest;
}

// Whether some other triangle is near a point of the surface that the one being measured is not.
// That can be told only for one that is in the mesh, whose `most` is infinite.
ZS_INLINE bool zs_is_reached(const zs_remeshing *work, zs_xyz point, float most) {
    float allowed = zs_allowed_distance(work);
    return most == ZS_INFINITY && zs_key_distance(zs_find_nearest(work, point, allowed)) <= allowed;
}

// A point's distance from the surface, where its tangent plane is not trusted. If that is over
// `most`, any greater number will do, which spares the longest searches.
ZS_CALLED float zs_search_surface(const zs_remeshing *work, zs_reader reader, zs_xyz point,
                                  zs_tangent_sample sample, zs_triangle_shape shape, float most) {
    const float wall_share = 0.85f; // No climb finds the peaks between the samples of a wall.
    float tolerance = work->tolerance;
    bool is_inside = sample.distance < 0;
    float outward = is_inside ? 1.0f : -1.0f;
    float distance = fabsf(sample.distance);
    float past = zs_lesser(1.125f * distance + zs_slack(work), zs_allowed_distance(work));
    if (distance <= past && zs_sign_change(reader, point, is_inside,
                                           zs_xyz_scale(sample.normal, outward), past, 0) > 0) {
        return distance;
    }
    zs_xyz nearest = point;
    if (zs_project(reader, &nearest, sample, zs_fine_slack(work), 1.5f * tolerance) &&
        zs_xyz_distance(nearest, point) <= zs_allowed_distance(work)) {
        return zs_xyz_distance(nearest, point);
    }
    zs_xyz direction = zs_xyz_scale(shape.normal, outward);
    // The other face of a step may be nearer, but this one's edge is then as far from the triangle.
    bool must_reach =
        zs_xyz_dot(sample.normal, shape.normal) > ZS_ONE_FACE && distance < 2 * tolerance &&
        !zs_is_reached(work, zs_xyz_along(point, sample.normal, -sample.distance), most);
    int directions = must_reach ? 0 : ZS_DIRECTIONS;
    float near = zs_search_all_round(reader, point, is_inside, direction, directions,
                                     wall_share * zs_allowed_distance(work), 0);
    if (near >= 0 || most <= tolerance) {
        return near >= 0 ? near : ZS_INFINITY;
    }
    nearest = point;
    float farthest = zs_lesser(shape.longest + work->cell, 1.5f * most);
    bool projects = zs_project(reader, &nearest, sample, zs_fine_slack(work), farthest);
    distance = projects ? zs_xyz_distance(nearest, point) : distance;
    if (projects && distance < 2 * tolerance) {
        // Gradients can bend on the way; the last is the better guide.
        zs_xyz back = zs_xyz_scale(zs_sample_tangent(reader, nearest).normal, outward);
        float change = zs_sign_change(reader, point, is_inside, back, distance, 7);
        distance = change >= 0 ? change : distance;
    }
    float limit = projects ? distance : farthest;
    float change =
        projects && distance < 1.3f * tolerance
            ? zs_sign_change(reader, point, is_inside, direction, distance, 5)
            : zs_search_all_round(reader, point, is_inside, direction, directions, tolerance, 5);
    change = change < 0 && !must_reach ? zs_search_samples(work, point) : change;
    ZS_ROLLED for (float reach = 2 * tolerance; change < 0 && reach < limit; reach *= 4) {
        change = zs_sign_change(reader, point, is_inside, direction, reach, 5);
    }
    return change >= 0 ? change : zs_greater(limit, projects ? 0 : 1.1f * tolerance);
}

// A point's distance from the surface, or any number over `most` if it is more.
ZS_INLINE float zs_point_error(const zs_remeshing *work, zs_reader reader, zs_xyz point,
                               zs_tangent_sample sample, zs_triangle_shape shape,
                               enum zs_trust trust, float most) {
    float distance = fabsf(sample.distance);
    bool is_over_own_face = zs_xyz_dot(sample.normal, shape.normal) > ZS_ONE_FACE;
    float trusted = trust == ZS_TRUST_FULLY                          ? zs_allowed_distance(work)
                    : trust == ZS_TRUST_OWN_FACE && is_over_own_face ? 0.8f * work->tolerance
                    : trust == ZS_TRUST_LITTLE                       ? work->tolerance / 8
                                                                     : zs_fine_slack(work);
    if (distance <= trusted) {
        return distance;
    }
    // Most edits that fail do so plainly, and are not worth a search.
    if (most <= work->tolerance && distance < 2 * work->tolerance && trust == ZS_TRUST_FULLY &&
        is_over_own_face) {
        return ZS_INFINITY;
    }
    return zs_search_surface(work, reader, point, sample, shape, most);
}

// How well a triangle faces outwards, as a cosine. The gradient at its centre can mislead, where a
// hidden face meets the surface or the field jumps, so the field over and under it has a say.
ZS_INLINE float zs_facing_of(const zs_remeshing *work, zs_reader reader, zs_xyz centre,
                             zs_tangent_sample sample, zs_xyz normal) {
    float cosine = zs_xyz_dot(sample.normal, normal);
    if (cosine > ZS_TILTED) {
        return cosine;
    }
    // A triangle can be much nearer to a jump than the gradient says, and on a thin wedge.
    float step = zs_lesser(fabsf(sample.distance) + 0.25f * work->tolerance, work->tolerance);
    ZS_ROLLED for (int i = 0; i < 3; i++, step /= 6) {
        zs_tangent_sample over = zs_sample_tangent(reader, zs_xyz_along(centre, normal, step));
        zs_tangent_sample under = zs_sample_tangent(reader, zs_xyz_along(centre, normal, -step));
        if (over.distance >= 0 && under.distance < 0) {
            float steepest =
                zs_greater(zs_xyz_dot(over.normal, normal), zs_xyz_dot(under.normal, normal));
            return zs_greater(steepest,
                              zs_lesser((over.distance - under.distance) / (2 * step), 1));
        }
        if (fabsf(sample.distance) < step / 6) {
            break;
        }
    }
    return cosine;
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
                                unsigned side, zs_xyz normal, zs_xyz across, float most) {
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
    float distance = zs_lesser(zs_triangle_distance(crease, a, b, far[0]),
                               zs_triangle_distance(crease, a, b, far[1]));
    // The rest of the edge is not sampled until the end, and can be farther off than its middle.
    distance *= work->editing.density == ZS_SPARSE ? 1.15f : 1;
    return distance > zs_allowed_distance(work) && zs_is_reached(work, crease, most)
               ? zs_allowed_distance(work)
               : distance;
}

// What the samples of one triangle have shown so far.
typedef struct zs_sampling {
    const zs_xyz *corners;
    zs_triangle_shape shape;
    zs_tangent_sample centre;
    zs_u64 farthest;         // The key of the greatest distance, with the weights of its point.
    float corner_offset;     // The greatest.
    int parallel;            // Samples with the centre's normal, less those without,
    float parallel_distance; // and the greatest distance among the first.
    float roughness;         // How far the surface is from a quadratic one, over the triangle.
    bool is_irregular;       // It does not lie on one face, or has an acute edge.
    enum zs_trust trust;
    float most; // Sampling stops at a greater distance.
} zs_sampling;

#define ZS_WEIGHT_UNITS 32768.0f

ZS_INLINE zs_xyz zs_point_of_weights(const zs_xyz corners[3], unsigned weights) {
    return zs_triangle_point(corners, (float)(weights >> 16) / ZS_WEIGHT_UNITS,
                             (float)(weights & 0xffff) / ZS_WEIGHT_UNITS);
}

ZS_INLINE float zs_sampled_distance(const zs_sampling *sampling) {
    return zs_key_distance(sampling->farthest);
}

// `u` and `v` are the point's weights for the second and third corners.
ZS_INLINE void zs_note_distance(zs_sampling *sampling, float distance, float u, float v) {
    zs_u64 key = zs_distance_key(distance, (unsigned)(fabsf(u) * ZS_WEIGHT_UNITS) << 16 |
                                               (unsigned)(fabsf(v) * ZS_WEIGHT_UNITS));
    sampling->farthest = key > sampling->farthest ? key : sampling->farthest;
}

// Its distance is the point's error, with a sign.
ZS_CALLED zs_tangent_sample zs_take_sample(const zs_remeshing *work, zs_reader reader,
                                           zs_sampling *sampling, float u, float v) {
    zs_xyz point = zs_triangle_point(sampling->corners, u, v);
    zs_tangent_sample sample = zs_sample_tangent(reader, point);
    float distance = zs_point_error(work, reader, point, sample, sampling->shape, sampling->trust,
                                    sampling->most);
    zs_note_distance(sampling, distance, u, v);
    bool is_parallel = zs_are_parallel(sample.normal, sampling->centre.normal);
    sampling->parallel += is_parallel ? 1 : -1;
    sampling->parallel_distance =
        zs_greater(is_parallel && distance > 0.5f * fabsf(sample.distance) ? distance : 0,
                   sampling->parallel_distance);
    if (zs_xyz_dot(sample.normal, sampling->centre.normal) > ZS_ONE_FACE) {
        zs_xyz chord =
            zs_xyz_subtract(point, zs_triangle_point(sampling->corners, 1.0f / 3, 1.0f / 3));
        float foreseen = sampling->centre.distance +
                         zs_xyz_dot(zs_xyz_add(sample.normal, sampling->centre.normal), chord) / 2;
        sampling->roughness = zs_greater(fabsf(sample.distance - foreseen), sampling->roughness);
    }
    // A tangent plane that is much farther than the surface is that of something else.
    sample.normal =
        fabsf(sample.distance) < 2 * distance + work->tolerance ? sample.normal : zs_xyz_zero();
    sample.distance = sample.distance < 0 ? -distance : distance;
    return sample;
}

// How far a corner is from the face that its triangle lies on. On a crease the field tells only of
// the nearer face, so it is read a little way in, and its tangent plane is followed back.
ZS_INLINE void zs_sample_corner(const zs_remeshing *work, zs_reader reader, zs_sampling *sampling,
                                unsigned corner) {
    float part = zs_lesser(1.5f * work->tolerance / sampling->shape.height, 0.08f);
    float u = corner == 1 ? 1 - 2 * part : part;
    float v = corner == 2 ? 1 - 2 * part : part;
    zs_tangent_sample sample = zs_take_sample(work, reader, sampling, u, v);
    zs_xyz back =
        zs_xyz_subtract(sampling->corners[corner], zs_triangle_point(sampling->corners, u, v));
    bool is_on_face = zs_xyz_dot(sample.normal, sampling->shape.normal) > ZS_ONE_FACE;
    sampling->is_irregular |= !is_on_face;
    float offset = is_on_face
                       ? sample.distance + zs_xyz_dot(sample.normal, back)
                       : zs_take_sample(work, reader, sampling, corner == 1, corner == 2).distance;
    sampling->corner_offset = zs_greater(fabsf(offset), sampling->corner_offset);
}

// Samples a point, and goes on in ever smaller steps while its tangent plane shows that the
// distance could pass `known` before the next sample, `spacing` away.
ZS_INLINE void zs_climb(const zs_remeshing *work, zs_reader reader, zs_sampling *sampling, float u,
                        float v, float spacing, float known, int levels) {
    zs_xyz along_u = zs_xyz_subtract(sampling->corners[1], sampling->corners[0]);
    zs_xyz along_v = zs_xyz_subtract(sampling->corners[2], sampling->corners[0]);
    bool rises = true;
    ZS_ROLLED for (int level = 0; level < levels && rises; level++) {
        zs_tangent_sample sample = zs_take_sample(work, reader, sampling, u, v);
        float slope_u = zs_xyz_dot(sample.normal, along_u);
        float slope_v = zs_xyz_dot(sample.normal, along_v);
        known = zs_greater(fabsf(sample.distance), known);
        float best = known;
        float from_u = u;
        float from_v = v;
        spacing /= 2;
        rises = false;
        for (int i = 0; i < 6; i++) {
            float step = i % 2 ? spacing : -spacing;
            float du = i / 2 == 1 ? 0 : step;
            float dv = i / 2 == 0 ? 0 : i / 2 == 1 ? step : -step;
            float foreseen = fabsf(sample.distance + du * slope_u + dv * slope_v);
            if (foreseen > best && from_u + du > -1e-6f && from_v + dv > -1e-6f &&
                from_u + du + from_v + dv < 1 + 1e-6f) {
                best = foreseen;
                u = from_u + du;
                v = from_v + dv;
                rises = true;
            }
        }
    }
}

// Gives every lane what any has found. Only the first then keeps the count.
ZS_INLINE void zs_pool_samples(zs_lanes lanes, zs_sampling *sampling) {
    int parallel = zs_lanes_sum(lanes, sampling->parallel);
    sampling->parallel = lanes.own == 0 ? parallel : 0;
    sampling->is_irregular = zs_lanes_any(lanes, sampling->is_irregular);
    sampling->roughness = zs_lanes_greatest(lanes, sampling->roughness);
    sampling->farthest = zs_lanes_max(lanes, sampling->farthest);
    sampling->corner_offset = zs_lanes_greatest(lanes, sampling->corner_offset);
    sampling->parallel_distance = zs_lanes_greatest(lanes, sampling->parallel_distance);
}

ZS_INLINE bool zs_is_within(const zs_sampling *sampling, float limit) {
    return zs_sampled_distance(sampling) <= zs_lesser(limit, sampling->most) &&
           sampling->corner_offset <= limit;
}

// The middle of each side, each corner, and the crease that each side may stand for.
ZS_INLINE void zs_sample_sparsely(const zs_remeshing *work, zs_reader reader, zs_lanes lanes,
                                  zs_sampling *sampling, const zs_xyz across[3], float limit) {
    float known = zs_greater(zs_sampled_distance(sampling), zs_allowed_distance(work));
    ZS_ROLLED for (unsigned task = lanes.own; task < 9 && zs_is_within(sampling, limit);
                   task += lanes.count) {
        unsigned side = task % 3;
        float u = side < 2 ? 0.5f : 0;
        float v = side > 0 ? 0.5f : 0;
        if (task < 3) {
            // Beyond a crease, the surface is farther than either face's plane.
            enum zs_trust trust = sampling->trust;
            bool is_crease = zs_xyz_dot(sampling->shape.normal,
                                        zs_shape_of(sampling->corners[(side + 1) % 3],
                                                    sampling->corners[side], across[side])
                                            .normal) < ZS_ONE_FACE;
            sampling->trust = is_crease ? ZS_TRUST_LITTLE : trust;
            zs_climb(work, reader, sampling, u, v, 0.5f, known, 2);
            sampling->trust = trust;
        } else if (task < 6) {
            zs_sample_corner(work, reader, sampling, side);
        } else {
            sampling->is_irregular |= zs_xyz_dot(sampling->shape.normal,
                                                 zs_shape_of(sampling->corners[(side + 1) % 3],
                                                             sampling->corners[side], across[side])
                                                     .normal) < ZS_ACUTE;
            zs_note_distance(sampling,
                             zs_crease_error(work, reader, sampling->corners, side,
                                             sampling->shape.normal, across[side], sampling->most),
                             u, v);
        }
    }
    zs_pool_samples(lanes, sampling);
}

// Climbs from each point of a lattice with an even number of steps along a side.
ZS_CALLED void zs_sample_lattice(const zs_remeshing *work, zs_reader reader, zs_lanes lanes,
                                 zs_sampling *sampling, unsigned steps, float limit) {
    float known = zs_greater(zs_sampled_distance(sampling), zs_allowed_distance(work));
    float spacing = 1 / (float)steps;
    // Two rows of the triangle make one of a rectangle.
    ZS_ROLLED for (unsigned i = lanes.own;
                   i < (steps + 1) * (steps / 2 + 1) && zs_is_within(sampling, limit);
                   i += lanes.count) {
        unsigned u = i % (steps + 1);
        unsigned v = i / (steps + 1);
        bool is_folded = u + v > steps;
        zs_climb(work, reader, sampling, (float)(is_folded ? steps - u : u) * spacing,
                 (float)(is_folded ? steps + 1 - v : v) * spacing, spacing, known, 5);
    }
    zs_pool_samples(lanes, sampling);
}

// A rough surface can hide a peak from the climbs, so it gets a finer lattice if it is near the
// limit.
ZS_INLINE void zs_sample_densely(const zs_remeshing *work, zs_reader reader, zs_lanes lanes,
                                 zs_sampling *sampling, float limit) {
    float size = sampling->shape.longest / work->tolerance;
    unsigned steps = size < 6 ? 2 : 2 * (unsigned)zs_clamped(size / 40, 2, 6);
    sampling->trust = sampling->is_irregular ? ZS_TRUST_NOTHING : ZS_TRUST_OWN_FACE;
    zs_sample_lattice(work, reader, lanes, sampling, steps, limit);
    float distance = zs_sampled_distance(sampling);
    float allowed = zs_allowed_distance(work);
    if (work->editing.density != ZS_SPARSE && size > 6 && distance <= allowed &&
        distance + sampling->roughness > allowed) {
        zs_sample_lattice(work, reader, lanes, sampling, 2 * steps + 2, limit);
    }
}

// What a triangle that is over its limit costs. It grows with the square of the error, so that
// repairs spread an error out, and slowly with size, so that they do not merely shrink it away. The
// faults that further repairs would find hardest cost most.
ZS_INLINE float zs_penalty_of(const zs_remeshing *work, zs_triangle_shape shape, float relative,
                              bool has_stray_corner, bool is_inverted) {
    float size = shape.longest / work->tolerance * (shape.height / work->tolerance + 1);
    float excess = relative - 0.75f;
    float weight = (has_stray_corner ? 4.0f : 1.0f) * (is_inverted ? 31.0f : 1.0f);
    return relative <= 1 ? 0 : weight * sqrtf(size) * excess * excess;
}

// `across` has the far corner of the triangle beyond each side. Sampling may stop once the relative
// error is known to be over `limit`, or the distance over `most`.
ZS_CALLED zs_triangle_error zs_measure_triangle(const zs_remeshing *work, zs_reader reader,
                                                zs_lanes lanes, const zs_xyz corners[3],
                                                const zs_xyz across[3], float limit, float most) {
    const float blemish = 1.25f; // The relative error for being tilted, or off a flat face's plane.
    float allowed = zs_allowed_distance(work);
    most = zs_lesser(limit * allowed, most);
    zs_triangle_shape shape = zs_shape_of(corners[0], corners[1], corners[2]);
    zs_xyz centre = zs_triangle_point(corners, 1.0f / 3, 1.0f / 3);
    zs_tangent_sample middle = zs_sample_tangent(reader, centre);
    unsigned density = work->editing.density;
    enum zs_trust trust = density == ZS_SPARSE ? ZS_TRUST_FULLY : ZS_TRUST_OWN_FACE;
    float distance = zs_point_error(work, reader, centre, middle, shape, trust, most);
    float facing =
        distance <= limit * allowed ? zs_facing_of(work, reader, centre, middle, shape.normal) : 1;
    float relative = facing > ZS_TILTED ? 0 : facing > ZS_INVERTED ? blemish : 2 * blemish;
    zs_sampling sampling = {
        corners, shape, middle, 0, 0, lanes.own == 0, distance, 0, facing < ZS_ONE_FACE,
        trust,   most};
    zs_note_distance(&sampling, distance, 1.0f / 3, 1.0f / 3);
    // The points of a small triangle are too near to its centre to be worth sampling.
    float radius = zs_greater(
        zs_xyz_distance(centre, corners[0]),
        zs_greater(zs_xyz_distance(centre, corners[1]), zs_xyz_distance(centre, corners[2])));
    if (relative <= limit &&
        !(facing > ZS_TILTED && distance + radius < ZS_SPARSE_SHARE * work->tolerance)) {
        zs_sample_sparsely(work, reader, lanes, &sampling, across, limit * allowed);
        if (density == ZS_EXHAUSTIVE ||
            ((density == ZS_DENSE || sampling.is_irregular ||
              sampling.roughness > 0.4f * allowed) &&
             zs_is_within(&sampling, zs_lesser(limit, 1.5f) * allowed))) {
            zs_sample_densely(work, reader, lanes, &sampling, limit * allowed);
        }
    }
    // Where the field jumps, its gradient is that of another face.
    if (zs_lanes_sum(lanes, sampling.parallel) >= 0 &&
        zs_xyz_dot(middle.normal, shape.normal) > ZS_TILTED) {
        relative = zs_greater(
            zs_lesser(sampling.parallel_distance / zs_flat_tolerance(work), blemish), relative);
    }
    distance = zs_sampled_distance(&sampling);
    relative = zs_is_within(&sampling, limit * allowed)
                   ? zs_greater(zs_greater(distance, sampling.corner_offset) / allowed, relative)
                   : ZS_INFINITY;
    zs_triangle_error error = {relative, distance, (unsigned)sampling.farthest,
                               zs_penalty_of(work, shape, relative,
                                             sampling.corner_offset > allowed,
                                             facing <= ZS_INVERTED)};
    return error;
}

// A vertex is measured by itself too. The faces of its triangles can all pass through it, and still
// end short of it at another.
ZS_INLINE float zs_vertex_error(const zs_remeshing *work, zs_reader reader, zs_xyz point,
                                zs_triangle_shape shape) {
    return zs_point_error(work, reader, point, zs_sample_tangent(reader, point), shape,
                          ZS_TRUST_NOTHING, zs_allowed_distance(work));
}

// Sums of integers do not depend on their order.
ZS_INLINE zs_u64 zs_whole_penalty(float penalty) {
    return penalty > 0 ? (zs_u64)zs_lesser(1024 * penalty, 1e16f) + 1 : 0;
}

#endif
