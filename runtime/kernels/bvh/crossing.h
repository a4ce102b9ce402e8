// Whether two triangles meet anywhere but in the vertices that they share.
//
// The tests look for a separating axis, so touching and overlapping in one plane count too: either
// would be a defect once a reader welds the vertices. They are in doubles, which hold the products
// of float32 differences almost exactly.
#ifndef ZEROSET_KERNELS_BVH_CROSSING_H
#define ZEROSET_KERNELS_BVH_CROSSING_H

#include "runtime/kernels/bvh/bvh.h"

// Whether an axis leaves more than `clearance` between two triangles.
ZS_INLINE bool zs_axis_separates(zs_xyz64 axis, const zs_xyz64 a[3], const zs_xyz64 b[3],
                                 double clearance) {
    double a_low = zs_xyz64_dot(axis, a[0]);
    double b_low = zs_xyz64_dot(axis, b[0]);
    double a_high = a_low;
    double b_high = b_low;
    for (unsigned i = 1; i < 3; i++) {
        double on_a = zs_xyz64_dot(axis, a[i]);
        double on_b = zs_xyz64_dot(axis, b[i]);
        a_low = on_a < a_low ? on_a : a_low;
        a_high = on_a > a_high ? on_a : a_high;
        b_low = on_b < b_low ? on_b : b_low;
        b_high = on_b > b_high ? on_b : b_high;
    }
    double gap = a_low - b_high > b_low - a_high ? a_low - b_high : b_low - a_high;
    return gap > 0 && gap * gap > clearance * clearance * zs_xyz64_dot(axis, axis);
}

ZS_INLINE zs_xyz64 zs_side_of(const zs_xyz64 corners[3], unsigned side) {
    return zs_xyz64_along(corners[side == 2 ? 0 : side + 1], corners[side], -1);
}

// Either may be a segment, with one corner given twice. The likeliest axes come first.
ZS_CALLED bool zs_are_apart(const zs_xyz64 a[3], const zs_xyz64 b[3], double clearance) {
    zs_xyz64 a_normal = zs_xyz64_cross(zs_side_of(a, 0), zs_side_of(a, 1));
    zs_xyz64 b_normal = zs_xyz64_cross(zs_side_of(b, 0), zs_side_of(b, 1));
    for (unsigned i = 0; i < 3; i++) {
        if (zs_axis_separates(zs_xyz64_cross(a_normal, zs_side_of(a, i)), a, b, clearance) ||
            zs_axis_separates(zs_xyz64_cross(a_normal, zs_side_of(b, i)), a, b, clearance)) {
            return true;
        }
    }
    for (unsigned i = 0; i < 9; i++) {
        if (zs_axis_separates(zs_xyz64_cross(zs_side_of(a, i / 3), zs_side_of(b, i % 3)), a, b,
                              clearance)) {
            return true;
        }
    }
    return zs_axis_separates(a_normal, a, b, clearance) ||
           zs_axis_separates(b_normal, a, b, clearance);
}

// For two triangles whose first corners are both the origin: whether all the rest of `b` is beyond
// one of the sides of `a` that leave it. This decides most pairs of neighbours.
ZS_INLINE bool zs_is_beside(const zs_xyz64 a[3], const zs_xyz64 b[3], double clearance) {
    zs_xyz64 normal = zs_xyz64_cross(a[1], a[2]);
    for (unsigned side = 1; side < 3; side++) {
        zs_xyz64 outward = side == 1 ? zs_xyz64_cross(a[1], normal) : zs_xyz64_cross(normal, a[2]);
        double first = zs_xyz64_dot(outward, b[1]);
        double second = zs_xyz64_dot(outward, b[2]);
        double gap = first < second ? first : second;
        if (gap > 0 && gap * gap > clearance * clearance * zs_xyz64_dot(outward, outward)) {
            return true;
        }
    }
    return false;
}

ZS_CALLED bool zs_facets_cross(const zs_facet *one, const zs_facet *other, float clearance) {
    unsigned shared = 0;
    unsigned starts[2] = {0, 0};
    for (unsigned i = 0; i < 9; i++) {
        if (one->vertices[i / 3] == other->vertices[i % 3]) {
            shared++;
            starts[0] = i / 3;
            starts[1] = i % 3;
        }
    }
    zs_xyz64 a[3];
    zs_xyz64 b[3];
    for (unsigned i = 0; i < 3; i++) {
        a[i] = zs_xyz64_difference(one->corners[(starts[0] + i) % 3], one->corners[starts[0]]);
        b[i] = zs_xyz64_difference(other->corners[(starts[1] + i) % 3], one->corners[starts[0]]);
    }
    if (shared == 0) {
        return !zs_are_apart(a, b, clearance);
    }
    if (shared > 1) {
        zs_xyz64 a_normal = zs_xyz64_cross(a[1], a[2]);
        zs_xyz64 b_normal = zs_xyz64_cross(b[1], b[2]);
        // A contour can have a true knife edge of any angle, but no edit may fold two faces to
        // under half a degree: that would leave a flap.
        double least_sine = clearance > 0 ? 0.009 : 1e-6;
        zs_xyz64 turn = zs_xyz64_cross(a_normal, b_normal);
        return zs_xyz64_dot(a_normal, b_normal) <= 0 &&
               zs_xyz64_dot(turn, turn) <= least_sine * least_sine *
                                               zs_xyz64_dot(a_normal, a_normal) *
                                               zs_xyz64_dot(b_normal, b_normal);
    }
    if (zs_is_beside(a, b, clearance) || zs_is_beside(b, a, clearance)) {
        return false;
    }
    // Whatever else they share reaches the far side of one of them.
    const zs_xyz64 a_side[3] = {a[1], a[2], a[2]};
    const zs_xyz64 b_side[3] = {b[1], b[2], b[2]};
    return !zs_are_apart(a, b_side, clearance) || !zs_are_apart(b, a_side, clearance);
}

ZS_CALLED bool zs_crosses_any(const zs_bvh *bvh, unsigned triangle) {
    zs_facet own = zs_facet_of(bvh, triangle);
    zs_bvh_search search = zs_search_box(bvh, zs_facet_box(&own, 0));
    for (unsigned other; (other = zs_next_triangle(bvh, &search)) != ZS_NONE;) {
        zs_facet facet = zs_facet_of(bvh, other);
        if (other != triangle && zs_facets_cross(&own, &facet, 0)) {
            return true;
        }
    }
    return false;
}

// A leaf is counted once, and then marked in its key, above the Morton code.
ZS_INLINE void zs_count_leaf(const zs_remeshing *work, unsigned leaf) {
    const unsigned mark = 1U << ZS_MORTON_BITS;
    if (!(zs_atomic_or(&work->bvh.keys[leaf], mark) & mark)) {
        zs_atomic_add(&work->counters->crossings, (zs_u64)1);
        zs_atomic_max(&work->counters->first_crossing, ~(zs_u64)work->bvh.order[leaf]);
    }
}

// For a tree that has just been built.
ZS_INLINE void zs_count_crossing(const zs_remeshing *work, unsigned leaf) {
    const zs_bvh *bvh = &work->bvh;
    zs_facet own = zs_facet_of(bvh, bvh->order[leaf]);
    zs_bvh_search search = zs_search_after(bvh, leaf);
    for (unsigned other; (other = zs_next_triangle(bvh, &search)) != ZS_NONE;) {
        zs_facet facet = zs_facet_of(bvh, other);
        if (zs_facets_cross(&own, &facet, 0)) {
            zs_count_leaf(work, leaf);
            zs_count_leaf(work, search.leaf);
        }
    }
}

#endif
