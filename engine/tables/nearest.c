#include "tables/nearest.h"

#include <stdlib.h>

#include "zeroset/parallel.h"
#include "zeroset/vector.h"

enum {
    DEEPEST = 32
};

// Of the squared distance. Inside a ball, every triangle is all but equally near.
static const float WORTHWHILE = 0.99f;

typedef struct disc_maker {
    const float *table;
    zs_disc *discs;
} disc_maker;

typedef struct visit {
    unsigned node;
    float gap;
} visit;

// Without fused multiply-adds in the baseline instruction set, fmaf is a slow call.
static float dot(zs_triple a, zs_triple b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static zs_disc disc_around(const float *box, const float *first, const float *end) {
    zs_vector sum = {0};
    for (const float *triangle = first; triangle < end; triangle += ZS_TRIANGLE_SIZE) {
        sum = zs_vector_add(sum, zs_vector_load(triangle, 3));
    }
    zs_vector axis = zs_vector_unit(sum);
    zs_disc disc = {{(box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2},
                    {(float)axis.x, (float)axis.y, (float)axis.z},
                    0,
                    0};
    float low = INFINITY;
    float high = -INFINITY;
    float widest = 0;
    for (const float *triangle = first; triangle < end; triangle += ZS_TRIANGLE_SIZE) {
        for (int i = 0; i < 3; i++) {
            zs_triple offset = zs_triple_sub(zs_triple_load(triangle + 3 * i), disc.centre);
            float height = dot(offset, disc.axis);
            low = zs_real_min(low, height);
            high = zs_real_max(high, height);
            widest = zs_real_max(widest, dot(offset, offset) - height * height);
        }
    }
    float shift = (low + high) / 2;
    disc.centre =
        (zs_triple){disc.centre.x + shift * disc.axis.x, disc.centre.y + shift * disc.axis.y,
                    disc.centre.z + shift * disc.axis.z};
    disc.radius = sqrtf(widest);
    disc.half_height = (high - low) / 2;
    return disc;
}

static bool make_level(void *context, size_t level, int worker) {
    (void)worker;
    const disc_maker *maker = context;
    const float *table = maker->table;
    const float *items = zs_hierarchy_items(table);
    int height = (int)table[ZS_HIERARCHY_DEPTH] - (int)level;
    for (unsigned node = 1U << level; node < 2U << level; node++) {
        maker->discs[node] =
            disc_around(zs_hierarchy_box(table, node),
                        items + ZS_TRIANGLE_SIZE * zs_hierarchy_first(table, node << height),
                        items + ZS_TRIANGLE_SIZE * zs_hierarchy_first(table, (node + 1) << height));
    }
    return true;
}

zs_disc *zs_discs_create(const float *table) {
    disc_maker maker = {table, calloc(zs_hierarchy_leaves(table), 2 * sizeof(zs_disc))};
    if (maker.discs) {
        zs_parallel_for(0, (size_t)table[ZS_HIERARCHY_DEPTH] + 1, make_level, &maker);
    }
    return maker.discs;
}

ZS_INLINE visit visit_of(const float *table, const zs_disc *discs, unsigned node, zs_triple p) {
    const zs_disc *disc = &discs[node];
    zs_triple offset = zs_triple_sub(p, disc->centre);
    float height = zs_triple_dot(offset, disc->axis);
    float out = sqrtf(fabsf(fmaf(-height, height, zs_triple_dot(offset, offset))));
    float above = fabsf(height) - zs_real_min(fabsf(height), disc->half_height);
    float beside = out - zs_real_min(out, disc->radius);
    float gap = fmaf(above, above, beside * beside);
    return (visit){node, zs_real_max(gap, zs_hierarchy_gap(table, node, p))};
}

ZS_INLINE float search(const float *table, const zs_disc *discs, zs_triple p, const float **found) {
    unsigned leaves = zs_hierarchy_leaves(table);
    float least = zs_triangle_gap(*found, p, INFINITY).value;
    visit pending[DEEPEST];
    pending[0] = (visit){1, 0};
    for (int count = 1; count > 0;) {
        visit at = pending[--count];
        while (at.gap < least * WORTHWHILE && at.node < leaves) {
            const visit children[2] = {visit_of(table, discs, 2 * at.node, p),
                                       visit_of(table, discs, 2 * at.node + 1, p)};
            int nearer = children[1].gap < children[0].gap;
            at = children[nearer];
            pending[count] = children[1 - nearer];
            count += pending[count].gap < least * WORTHWHILE;
        }
        if (at.gap < least * WORTHWHILE) {
            zs_search_leaf(table, at.node, p, &least, found);
        }
    }
    return sqrtf(least);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static float
search_fused(const float *table, const zs_disc *discs, zs_triple p, const float **found) {
    return search(table, discs, p, found);
}
#endif

float zs_nearest_distance(const float *table, const zs_disc *discs, zs_triple p,
                          const float **found) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return search_fused(table, discs, p, found);
    }
#endif
    return search(table, discs, p, found);
}
