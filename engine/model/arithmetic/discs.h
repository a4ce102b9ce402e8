// The distance to the nearest of some flat discs, which are the items of a BVH. It is true up to
// the table's setting. Farther away it is that, or the distance to the box round them all.
#ifndef ZEROSET_ARITHMETIC_DISCS_H
#define ZEROSET_ARITHMETIC_DISCS_H

#include "engine/model/arithmetic/bvh.h"

// An item is laid out as the discs of bvh.h are, but has no height.
#define ZS_FLAT_DISC_SIZE ZS_DISC_HALF_HEIGHT

// The squared length of a vector, with the vector for slopes, as zs_signed_gap takes them.
ZS_INLINE zs_dual zs_gap_along(float x, float y, float z) {
    return zs_dual_make(fmaf(z, z, fmaf(y, y, x * x)), x, y, z);
}

ZS_INLINE zs_dual zs_flat_disc_gap(const float *disc, zs_triple p) {
    zs_triple axis = zs_triple_load(disc + ZS_DISC_AXIS);
    zs_triple offset = zs_triple_sub(p, zs_triple_load(disc));
    float height = zs_triple_dot(offset, axis);
    zs_triple out = {fmaf(-height, axis.x, offset.x), fmaf(-height, axis.y, offset.y),
                     fmaf(-height, axis.z, offset.z)};
    float length = sqrtf(zs_triple_dot(out, out));
    float beyond = length > disc[ZS_DISC_RADIUS] ? 1 - disc[ZS_DISC_RADIUS] / length : 0;
    return zs_gap_along(fmaf(beyond, out.x, height * axis.x), fmaf(beyond, out.y, height * axis.y),
                        fmaf(beyond, out.z, height * axis.z));
}

ZS_OUT_OF_LINE zs_dual zs_discs_at(const float *table, float x, float y, float z) {
    zs_triple p = zs_triple_finite(x, y, z);
    const float *box = zs_hierarchy_box(table, 1);
    zs_dual to_box =
        zs_gap_along(p.x - zs_clamp(p.x, box[0], box[3]), p.y - zs_clamp(p.y, box[1], box[4]),
                     p.z - zs_clamp(p.z, box[2], box[5]));
    zs_dual least = zs_dual_constant(zs_real_square(table[ZS_HIERARCHY_SETTING]));
    if (to_box.value >= least.value) {
        return zs_signed_gap(to_box, false);
    }
    for (zs_near_walk walk = zs_near_walk_start(0);
         zs_near_walk_next(table, &walk, p, least.value);) {
        unsigned end = zs_hierarchy_first(table, walk.node + 1);
        for (unsigned i = zs_hierarchy_first(table, walk.node); i < end; i++) {
            zs_dual gap = zs_flat_disc_gap(zs_hierarchy_items(table) + ZS_FLAT_DISC_SIZE * i, p);
            least = gap.value < least.value ? gap : least;
        }
    }
    return zs_signed_gap(least, false);
}

ZS_DISTANCE_FORMS(zs_discs_at, zs_real_discs_distance, zs_interval_discs_distance,
                  zs_dual_discs_distance)

#ifndef __CUDACC__
static inline double zs_exact_disc_distance(const float *disc, zs_vector p) {
    zs_vector axis = zs_vector_load(disc + ZS_DISC_AXIS, 0);
    zs_vector offset = zs_vector_subtract(p, zs_vector_load(disc, 0));
    double height = zs_vector_dot(offset, axis);
    double out = zs_vector_length(zs_vector_along(offset, axis, -height));
    return hypot(height, fmax(out - disc[ZS_DISC_RADIUS], 0));
}

ZS_OUT_OF_LINE double zs_double_discs_distance(const float *table, double a, double b, double c) {
    zs_vector p = zs_vector_finite(a, b, c);
    const float *box = zs_hierarchy_box(table, 1);
    double to_box = zs_vector_distance(
        p, zs_vector_max(zs_vector_min(p, zs_vector_load(box, 1)), zs_vector_load(box, 0)));
    double reach = table[ZS_HIERARCHY_SETTING];
    return to_box >= reach ? to_box
                           : fmin(reach, zs_least_distance(table, NULL, ZS_FLAT_DISC_SIZE,
                                                           zs_exact_disc_distance, p));
}
#endif

#endif
