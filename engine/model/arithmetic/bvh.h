// A bounding volume hierarchy (BVH), which finds the items of a table, such as edges or triangles,
// that lie near a point or in a box. Its names are part of printed source, and so spell it out.
//
// The boxes form a full binary tree, in which node 1 is the root and node n has the children 2n
// and 2n + 1. So a walk needs no stack, only a bit trail. The table holds a header, six floats for
// each node's box from node 0 on, and then the items, shared evenly among the leaves. That layout
// is in saved kernel folders, which is why the runtime's BVH, built on the device, is another.
#ifndef ZEROSET_MODEL_ARITHMETIC_BVH_H
#define ZEROSET_MODEL_ARITHMETIC_BVH_H

#include "engine/model/arithmetic/dual.h"
#include "engine/model/arithmetic/interval.h"

// The places in the header.
enum {
    ZS_HIERARCHY_COUNT,   // Of the items.
    ZS_HIERARCHY_DEPTH,   // Of the leaves.
    ZS_HIERARCHY_SLACK,   // The most by which rounding moves a distance near the items.
    ZS_HIERARCHY_SETTING, // For the function that reads the table.
    ZS_HIERARCHY_HEADER,
};

// What rounding may add to a distance, as a part of the coordinates' size.
#define ZS_ROUNDING 4e-6f

// The size of an inside value that would otherwise be zero, which is outside.
#define ZS_BARELY 1e-20f

typedef struct zs_triple {
    float x;
    float y;
    float z;
} zs_triple;

ZS_INLINE zs_triple zs_triple_make(float x, float y, float z) {
    zs_triple made = {x, y, z};
    return made;
}

ZS_INLINE zs_triple zs_triple_finite(float x, float y, float z) {
    return zs_triple_make(zs_real_finite(x), zs_real_finite(y), zs_real_finite(z));
}

ZS_INLINE zs_triple zs_triple_load(const float *numbers) {
    return zs_triple_make(numbers[0], numbers[1], numbers[2]);
}

ZS_INLINE zs_triple zs_triple_sub(zs_triple a, zs_triple b) {
    return zs_triple_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

ZS_INLINE float zs_triple_dot(zs_triple a, zs_triple b) {
    return fmaf(a.z, b.z, fmaf(a.y, b.y, a.x * b.x));
}

// At least the length, and cheaper.
ZS_INLINE float zs_triple_size(zs_triple a) {
    return fabsf(a.x) + fabsf(a.y) + fabsf(a.z);
}

ZS_INLINE float zs_clamp(float a, float low, float high) {
    return zs_real_max(zs_real_min(a, high), low);
}

// a * b - c * d, with the exact result's sign however nearly the two cancel.
ZS_INLINE float zs_product_difference(float a, float b, float c, float d) {
    float rounded = zs_real_mul(c, d);
    return fmaf(a, b, -rounded) + fmaf(-c, d, rounded);
}

// The first leaf's node, which is also the number of leaves.
ZS_INLINE unsigned zs_hierarchy_leaves(const float *table) {
    return 1U << (int)table[ZS_HIERARCHY_DEPTH];
}

// The low corner, then the high one.
ZS_INLINE const float *zs_hierarchy_box(const float *table, unsigned node) {
    return table + ZS_HIERARCHY_HEADER + 6 * node;
}

ZS_INLINE const float *zs_hierarchy_items(const float *table) {
    return zs_hierarchy_box(table, 2 * zs_hierarchy_leaves(table));
}

// A leaf's items end where the next leaf's begin.
ZS_INLINE unsigned zs_hierarchy_first(const float *table, unsigned leaf) {
    unsigned long long count = (unsigned)table[ZS_HIERARCHY_COUNT];
    return (unsigned)((leaf - zs_hierarchy_leaves(table)) * count >>
                      (int)table[ZS_HIERARCHY_DEPTH]);
}

// The squared distance to a node's box.
ZS_INLINE float zs_hierarchy_gap(const float *table, unsigned node, zs_triple p) {
    const float *box = zs_hierarchy_box(table, node);
    zs_triple gap = {p.x - zs_clamp(p.x, box[0], box[3]), p.y - zs_clamp(p.y, box[1], box[4]),
                     p.z - zs_clamp(p.z, box[2], box[5])};
    return zs_triple_dot(gap, gap);
}

// How far to search, squared, once a squared distance of `least` is known. With the slack, rounding
// hides no nearer item, so searches in any order find the same bits.
ZS_INLINE float zs_hierarchy_reach(const float *table, float least) {
    float slack = table[ZS_HIERARCHY_SLACK];
    return fmaf(slack, fmaf(2, sqrtf(least), slack), least);
}

// The places in a disc: a flat cylinder round a node's items. Seen from afar, a slanted patch fills
// little of its box, so many boxes would seem nearer than the nearest item.
enum {
    ZS_DISC_AXIS = 3, // After the centre.
    ZS_DISC_RADIUS = 6,
    ZS_DISC_HALF_HEIGHT,
    ZS_DISC_SIZE,
};

ZS_INLINE float zs_disc_gap(const float *disc, zs_triple p) {
    zs_triple offset = zs_triple_sub(p, zs_triple_load(disc));
    float height = fabsf(zs_triple_dot(offset, zs_triple_load(disc + ZS_DISC_AXIS)));
    float out = sqrtf(fabsf(fmaf(-height, height, zs_triple_dot(offset, offset))));
    float above = height - zs_real_min(height, disc[ZS_DISC_HALF_HEIGHT]);
    float beside = out - zs_real_min(out, disc[ZS_DISC_RADIUS]);
    return fmaf(above, above, beside * beside);
}

// Bit i of `pending` is set while the sibling of the node's i-th ancestor is still to be visited.
typedef struct zs_near_walk {
    unsigned node;
    unsigned pending;
    const float *discs; // One for each node, or null.
} zs_near_walk;

ZS_INLINE zs_near_walk zs_near_walk_start(const float *discs) {
    zs_near_walk walk = {0, 1, discs};
    return walk;
}

ZS_INLINE float zs_near_walk_gap(const float *table, const zs_near_walk *walk, unsigned node,
                                 zs_triple p) {
    float gap = zs_hierarchy_gap(table, node, p);
    return walk->discs ? zs_real_max(gap, zs_disc_gap(walk->discs + ZS_DISC_SIZE * node, p)) : gap;
}

// Moves to the next leaf whose squared distance is below `reach`, taking nearer children first.
ZS_INLINE bool zs_near_walk_next(const float *table, zs_near_walk *walk, zs_triple p, float reach) {
    unsigned leaves = zs_hierarchy_leaves(table);
    while (walk->pending) {
        for (; !(walk->pending & 1); walk->pending >>= 1) {
            walk->node >>= 1;
        }
        walk->node ^= 1;
        walk->pending ^= 1;
        float gap = zs_near_walk_gap(table, walk, walk->node, p);
        while (gap < reach && walk->node < leaves) {
            float left = zs_near_walk_gap(table, walk, 2 * walk->node, p);
            float right = zs_near_walk_gap(table, walk, 2 * walk->node + 1, p);
            walk->node = 2 * walk->node + (right < left);
            walk->pending = 2 * walk->pending + (zs_real_max(left, right) < reach);
            gap = zs_real_min(left, right);
        }
        if (gap < reach) {
            return true;
        }
    }
    return false;
}

// The node that follows a node's whole sub-tree, or 0.
ZS_INLINE unsigned zs_hierarchy_skip(unsigned node) {
    while (node & 1) {
        node >>= 1;
    }
    return node + (node != 0);
}

// The next leaf that touches the box, or 0. A walk starts from the leaf 0.
ZS_INLINE unsigned zs_box_walk_next(const float *table, unsigned leaf, zs_triple low,
                                    zs_triple high) {
    unsigned leaves = zs_hierarchy_leaves(table);
    unsigned node = leaf ? zs_hierarchy_skip(leaf) : 1;
    while (node) {
        const float *box = zs_hierarchy_box(table, node);
        bool touches = (box[0] <= high.x) & (box[1] <= high.y) & (box[2] <= high.z) &
                       (box[3] >= low.x) & (box[4] >= low.y) & (box[5] >= low.z);
        if (touches && node >= leaves) {
            break;
        }
        node = touches ? 2 * node : zs_hierarchy_skip(node);
    }
    return node;
}

// Where an interval's numbers lie once zs_real_finite has tamed them.
ZS_INLINE zs_interval zs_interval_tamed(zs_interval a) {
    return zs_interval_make(zs_real_finite(a.low), a.nan ? ZS_FAR : zs_real_finite(a.high), 0);
}

typedef struct zs_ball {
    zs_triple centre;
    float radius;
} zs_ball;

// A distance to the table's items changes over the box by at most this ball's radius.
ZS_INLINE zs_ball zs_ball_around(const float *table, zs_interval a, zs_interval b, zs_interval c) {
    zs_interval x = zs_interval_tamed(a);
    zs_interval y = zs_interval_tamed(b);
    zs_interval z = zs_interval_tamed(c);
    zs_triple sides = {x.high - x.low, y.high - y.low, z.high - z.low};
    zs_triple centre = {fmaf(sides.x, 0.5f, x.low), fmaf(sides.y, 0.5f, y.low),
                        fmaf(sides.z, 0.5f, z.low)};
    float slack = fmaf(zs_triple_size(centre) + zs_triple_size(sides), ZS_ROUNDING,
                       table[ZS_HIERARCHY_SLACK]);
    zs_ball ball = {centre, fmaf(sqrtf(zs_triple_dot(sides, sides)), 0.5f, slack)};
    return ball;
}

ZS_INLINE zs_interval zs_interval_about(float middle, float radius) {
    return zs_interval_make(middle - radius, middle + radius, 0);
}

// Makes a signed distance and its gradient of a squared distance, whose slopes
// hold a direction from the surface to the point.
ZS_INLINE zs_dual zs_signed_gap(zs_dual gap, bool inside) {
    float distance = sqrtf(gap.value);
    float length = zs_real_max(zs_real_length3(gap.dx, gap.dy, gap.dz), ZS_BARELY);
    return zs_dual_chain(inside ? -zs_real_max(distance, ZS_BARELY) : distance, gap,
                         (inside ? -1.0f : 1.0f) / length);
}

// The chain rule, for a function whose own value and slopes are known.
ZS_INLINE zs_dual zs_dual_compose(zs_dual outer, zs_dual a, zs_dual b, zs_dual c) {
    zs_dual sum = zs_dual_also(zs_dual_chain(outer.value, a, outer.dx), b, outer.dy);
    return zs_dual_also(sum, c, outer.dz);
}

// Defines the three forms of a field that is no steeper than a distance, from the function `at`,
// which gives its value and slopes. They are named in full, for the generator to find.
#define ZS_DISTANCE_FORMS(at, real_form, interval_form, dual_form)                                 \
    ZS_INLINE float real_form(const float *table, float a, float b, float c) {                     \
        return at(table, a, b, c).value;                                                           \
    }                                                                                              \
    ZS_INLINE zs_interval interval_form(const float *table, zs_interval a, zs_interval b,          \
                                        zs_interval c) {                                           \
        zs_ball ball = zs_ball_around(table, a, b, c);                                             \
        zs_dual middle = at(table, ball.centre.x, ball.centre.y, ball.centre.z);                   \
        return zs_interval_about(middle.value, ball.radius);                                       \
    }                                                                                              \
    ZS_INLINE zs_dual dual_form(const float *table, zs_dual a, zs_dual b, zs_dual c) {             \
        return zs_dual_compose(at(table, a.value, b.value, c.value), a, b, c);                     \
    }

// The double-precision forms are for the reference evaluator, and are never printed. They share
// only the finding of items, and the inside test, with the float forms. They are out of line, as
// inlined they would slow the evaluator's loop for every other operation.
#ifndef __CUDACC__
#include <engine/base/vector.h> // In brackets, since quoted names must be embedded files.

typedef double zs_item_distance(const float *item, zs_vector p);

// As zs_real_finite does.
static inline zs_vector zs_vector_finite(double a, double b, double c) {
    return (zs_vector){fmax(fmin(a, ZS_FAR), -ZS_FAR), fmax(fmin(b, ZS_FAR), -ZS_FAR),
                       fmax(fmin(c, ZS_FAR), -ZS_FAR)};
}

static inline zs_triple zs_vector_rounded(zs_vector p) {
    return (zs_triple){(float)p.x, (float)p.y, (float)p.z};
}

static inline double zs_least_distance(const float *table, const float *discs, size_t item_size,
                                       zs_item_distance *distance, zs_vector p) {
    double least = INFINITY;
    zs_near_walk walk = zs_near_walk_start(discs);
    while (zs_near_walk_next(table, &walk, zs_vector_rounded(p), (float)(least * least))) {
        unsigned end = zs_hierarchy_first(table, walk.node + 1);
        for (unsigned i = zs_hierarchy_first(table, walk.node); i < end; i++) {
            least = fmin(least, distance(zs_hierarchy_items(table) + item_size * i, p));
        }
    }
    return least;
}

static inline double zs_with_sign(double distance, bool inside) {
    return inside ? -fmax(distance, ZS_BARELY) : distance;
}

static inline double zs_exact_segment_distance(zs_vector from, zs_vector to, zs_vector p) {
    zs_vector along = zs_vector_subtract(to, from);
    zs_vector offset = zs_vector_subtract(p, from);
    double t = zs_vector_dot(offset, along) / zs_vector_dot(along, along);
    t = t > 0 ? (t < 1 ? t : 1) : 0;
    return zs_vector_length(zs_vector_subtract(offset, zs_vector_scale(along, t)));
}
#endif

#endif
