// Balls whose densities add up. Each falls off as exp(-distance / softness), and the field is the
// distance at which one ball alone would have the sum. Each item of the hierarchy is a centre and a
// radius, and the table's setting is the softness.
#ifndef ZEROSET_ARITHMETIC_METABALLS_H
#define ZEROSET_ARITHMETIC_METABALLS_H

#include "engine/model/arithmetic/bvh.h"

#define ZS_METABALL_SIZE 4

// A ball that is farther than the nearest by so many times the softness adds under a millionth.
#define ZS_METABALL_REACH 14

ZS_OUT_OF_LINE zs_dual zs_metaballs_at(const float *table, float x, float y, float z) {
    zs_triple p = zs_triple_finite(x, y, z);
    float softness = table[ZS_HIERARCHY_SETTING];
    float least = ZS_INFINITY;
    float reach = ZS_INFINITY;
    zs_dual sum = zs_dual_constant(0); // As parts of the nearest ball's density.
    for (zs_near_walk walk = zs_near_walk_start(0); zs_near_walk_next(table, &walk, p, reach);) {
        unsigned end = zs_hierarchy_first(table, walk.node + 1);
        for (unsigned i = zs_hierarchy_first(table, walk.node); i < end; i++) {
            const float *ball = zs_hierarchy_items(table) + ZS_METABALL_SIZE * i;
            zs_triple offset = zs_triple_sub(p, zs_triple_load(ball));
            float length = sqrtf(zs_triple_dot(offset, offset));
            float distance = length - ball[3];
            float fade = zs_real_exp(-zs_real_min(fabsf(distance - least) / softness, 80));
            float earlier = distance < least ? fade : 1;
            float own = distance < least ? 1 : fade;
            sum = zs_dual_chain(fmaf(sum.value, earlier, own), sum, earlier);
            sum = zs_dual_also(sum, zs_dual_make(0, offset.x, offset.y, offset.z),
                               own / zs_real_max(length, ZS_BARELY));
            least = zs_real_min(distance, least);
        }
        reach = zs_real_square(zs_real_max(fmaf(softness, ZS_METABALL_REACH, least), 1e-15f));
    }
    return zs_dual_chain(fmaf(-softness, zs_real_log(sum.value), least), sum, 1 / sum.value);
}

// The gradient is a mean of unit vectors, so the field is no steeper than a distance.
ZS_DISTANCE_FORMS(zs_metaballs_at, zs_real_metaballs_distance, zs_interval_metaballs_distance,
                  zs_dual_metaballs_distance)

#endif
