// The signed distance to closed shells of triangles. Each item of the BVH is a triangle: its
// three corners, counter-clockwise from outside, and then its unit normal. The nodes' discs follow.
//
// The header's setting is 0 if the triangles themselves give the sign, and negative for a surface
// with no inside. If positive, it is the `crack` of a second BVH, after the discs, whose shells
// give it.
#ifndef ZEROSET_ARITHMETIC_TRIANGLES_H
#define ZEROSET_ARITHMETIC_TRIANGLES_H

#include "engine/model/arithmetic/bvh.h"

#define ZS_TRIANGLE_SIZE 12

// Twice the area that the edge from a to b spans with the X axis, seen along it. An edge through
// the axis is given a side, the same for both of its triangles.
ZS_INLINE float zs_area_about_x(zs_triple a, zs_triple b) {
    float area = zs_product_difference(a.y, b.z, a.z, b.y);
    float lean = a.z != b.z ? a.z - b.z : b.y - a.y;
    return area != 0 ? area : (lean > 0 ? 1e-37f : (lean < 0 ? -1e-37f : 0));
}

// 1 where the ray from p along X leaves through the triangle, -1 where it enters, and otherwise 0.
ZS_INLINE int zs_triangle_crossing(const float *triangle, zs_triple p) {
    zs_triple a = zs_triple_sub(zs_triple_load(triangle), p);
    zs_triple b = zs_triple_sub(zs_triple_load(triangle + 3), p);
    zs_triple c = zs_triple_sub(zs_triple_load(triangle + 6), p);
    zs_triple weights = {zs_area_about_x(b, c), zs_area_about_x(c, a), zs_area_about_x(a, b)};
    float ahead = zs_triple_dot(weights, zs_triple_make(a.x, b.x, c.x));
    bool leaves = weights.x > 0 && weights.y > 0 && weights.z > 0 && ahead > 0;
    bool enters = weights.x < 0 && weights.y < 0 && weights.z < 0 && ahead < 0;
    return (int)leaves - (int)enters;
}

// Whether the shells wind round the point, so they may overlap and cross themselves.
ZS_INLINE bool zs_shells_wind(const float *table, zs_triple p) {
    zs_triple beyond = {ZS_INFINITY, p.y, p.z};
    int winding = 0;
    if (zs_hierarchy_gap(table, 1, p) > 0) {
        return false;
    }
    for (unsigned leaf = 0; (leaf = zs_box_walk_next(table, leaf, p, beyond));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            winding += zs_triangle_crossing(zs_hierarchy_items(table) + ZS_TRIANGLE_SIZE * i, p);
        }
    }
    return winding != 0;
}

// Rounding leaves cracks between shells that touch. So a point is also held if both of two points
// are, `crack` to either side of it, in a direction along which few faces lie.
ZS_INLINE bool zs_shells_hold(const float *table, zs_triple p, float crack) {
    for (int i = 0; i < 3; i++) {
        float step = i == 0 ? 0 : (i == 1 ? crack : -crack);
        bool winds =
            zs_shells_wind(table, zs_triple_make(fmaf(step, 0.47f, p.x), fmaf(step, 0.29f, p.y),
                                                 fmaf(step, 0.83f, p.z)));
        if (i == 0 ? winds || crack == 0 : !winds) {
            return winds;
        }
    }
    return true;
}

ZS_INLINE const float *zs_triangles_discs(const float *table) {
    return zs_hierarchy_items(table) + ZS_TRIANGLE_SIZE * (unsigned)table[ZS_HIERARCHY_COUNT];
}

ZS_INLINE bool zs_triangles_hold(const float *table, zs_triple p) {
    float crack = table[ZS_HIERARCHY_SETTING];
    const float *after_discs =
        zs_triangles_discs(table) + 2 * ZS_DISC_SIZE * zs_hierarchy_leaves(table);
    return crack >= 0 && zs_shells_hold(crack > 0 ? after_discs : table, p, crack);
}

// Square to a side, in the triangle's plane.
ZS_INLINE zs_triple zs_side_inward(zs_triple along, zs_triple normal) {
    return zs_triple_make(fmaf(normal.y, along.z, -(normal.z * along.y)),
                          fmaf(normal.z, along.x, -(normal.x * along.z)),
                          fmaf(normal.x, along.y, -(normal.y * along.x)));
}

// Whether a point, at `offset` from a side's start, is clearly on its inner hand. Without the
// margin, rounding would lengthen a thin triangle far past its tip.
ZS_INLINE bool zs_is_within_side(zs_triple along, zs_triple inward, zs_triple offset) {
    return zs_triple_dot(inward, offset) > 3e-7f * zs_triple_size(along) * zs_triple_size(offset);
}

// From the side's nearest point to that point.
ZS_INLINE zs_triple zs_side_step(zs_triple along, zs_triple offset) {
    float t = zs_clamp(zs_triple_dot(offset, along) / zs_triple_dot(along, along), 0, 1);
    return zs_triple_make(fmaf(-t, along.x, offset.x), fmaf(-t, along.y, offset.y),
                          fmaf(-t, along.z, offset.z));
}

// Lowers `nearest` to the gap from one side, unless the point is within that side.
ZS_INLINE bool zs_side_gap(zs_triple from, zs_triple to, zs_triple normal, zs_triple p,
                           zs_dual *nearest) {
    zs_triple along = zs_triple_sub(to, from);
    zs_triple offset = zs_triple_sub(p, from);
    if (zs_is_within_side(along, zs_side_inward(along, normal), offset)) {
        return false;
    }
    zs_triple gap = zs_side_step(along, offset);
    *nearest = zs_dual_min(*nearest, zs_dual_make(zs_triple_dot(gap, gap), gap.x, gap.y, gap.z));
    return true;
}

// The squared distance, and in the slopes the step from the triangle to the point. It may be
// infinite where it would not be below `reach`.
ZS_INLINE zs_dual zs_triangle_gap(const float *triangle, zs_triple p, float reach) {
    zs_triple a = zs_triple_load(triangle);
    zs_triple normal = zs_triple_load(triangle + 9);
    float height = zs_triple_dot(zs_triple_sub(p, a), normal);
    zs_dual nearest = zs_dual_constant(ZS_INFINITY);
    if (height * height >= reach) {
        return nearest;
    }
    zs_triple b = zs_triple_load(triangle + 3);
    zs_triple c = zs_triple_load(triangle + 6);
    bool is_beside = zs_side_gap(a, b, normal, p, &nearest);
    is_beside |= zs_side_gap(b, c, normal, p, &nearest);
    is_beside |= zs_side_gap(c, a, normal, p, &nearest);
    return is_beside ? nearest
                     : zs_dual_make(height * height, height * normal.x, height * normal.y,
                                    height * normal.z);
}

ZS_INLINE const float *zs_nearest_triangle(const float *table, zs_triple p) {
    const float *found = zs_hierarchy_items(table);
    float least = zs_triangle_gap(found, p, ZS_INFINITY).value;
    float reach = zs_hierarchy_reach(table, least);
    zs_near_walk walk = zs_near_walk_start(zs_triangles_discs(table));
    while (zs_near_walk_next(table, &walk, p, reach)) {
        unsigned end = zs_hierarchy_first(table, walk.node + 1);
        for (unsigned i = zs_hierarchy_first(table, walk.node); i < end; i++) {
            const float *triangle = zs_hierarchy_items(table) + ZS_TRIANGLE_SIZE * i;
            float gap = zs_triangle_gap(triangle, p, reach).value;
            found = gap < least ? triangle : found;
            least = zs_real_min(gap, least);
        }
        reach = zs_hierarchy_reach(table, least);
    }
    return found;
}

// On the surface itself the step to the point is only rounding, so the normal stands in for it.
ZS_OUT_OF_LINE zs_dual zs_triangles_at(const float *table, float x, float y, float z) {
    zs_triple p = zs_triple_finite(x, y, z);
    const float *found = zs_nearest_triangle(table, p);
    zs_dual field =
        zs_signed_gap(zs_triangle_gap(found, p, ZS_INFINITY), zs_triangles_hold(table, p));
    bool is_on_surface = fabsf(field.value) < table[ZS_HIERARCHY_SLACK];
    return is_on_surface ? zs_dual_make(field.value, found[9], found[10], found[11]) : field;
}

ZS_DISTANCE_FORMS(zs_triangles_at, zs_real_triangles_distance, zs_interval_triangles_distance,
                  zs_dual_triangles_distance)

#ifndef __CUDACC__
static inline double zs_exact_triangle_distance(const float *triangle, zs_vector p) {
    const zs_vector corners[3] = {zs_vector_load(triangle, 0), zs_vector_load(triangle, 1),
                                  zs_vector_load(triangle, 2)};
    zs_vector normal = zs_triangle_normal(corners[0], corners[1], corners[2]);
    double to_sides = INFINITY;
    for (int i = 0; i < 3; i++) {
        zs_vector next = corners[(i + 1) % 3];
        if (zs_vector_dot(zs_triangle_normal(corners[i], next, p), normal) <= 0) {
            to_sides = fmin(to_sides, zs_exact_segment_distance(corners[i], next, p));
        }
    }
    return isfinite(to_sides)
               ? to_sides
               : fabs(zs_vector_dot(zs_vector_subtract(p, corners[0]), zs_vector_unit(normal)));
}

ZS_OUT_OF_LINE double zs_double_triangles_distance(const float *table, double a, double b,
                                                   double c) {
    zs_vector p = zs_vector_finite(a, b, c);
    return zs_with_sign(zs_least_distance(table, zs_triangles_discs(table), ZS_TRIANGLE_SIZE,
                                          zs_exact_triangle_distance, p),
                        zs_triangles_hold(table, zs_vector_rounded(p)));
}
#endif

#endif
