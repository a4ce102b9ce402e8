// The signed distance to a loft: storeys of ruled walls, between two flat ends. A wall is an edge
// whose ends move at steady speeds as it rises, so it is flat, or part of a hyperbolic paraboloid.
//
// Boxes fit long, leaning walls badly. So each storey has a tree of capsules that move as its walls
// do. A node holds walls in a row, or whole loops, within a radius of their chord. To a point that
// is outside the capsule the chord can stand in for them, since a ray crosses both an odd or
// both an even number of times. So one walk finds the distance and the sign.
//
// The table has a BVH's header, whose count is of the storeys and whose setting is how far to
// search at first. The heights of the floors follow, then that of the top, and then the nodes.
// Node i is the root of storey i.
#ifndef ZEROSET_ARITHMETIC_RULED_H
#define ZEROSET_ARITHMETIC_RULED_H

#include "engine/model/arithmetic/bvh.h"

// The places in a node. A leaf's chord is its wall, and has the inside on its left.
enum {
    // The x and y of each end of the chord, and the radius. Each number is as at the floor, and is
    // followed by how much it grows to the ceiling.
    ZS_CAPSULE_FROM = 0,
    ZS_CAPSULE_TO = 4,
    ZS_CAPSULE_RADIUS = 8,
    ZS_CAPSULE_SECANT = 10, // Of the largest angle that a ruling in it makes with Z.
    // An upright slab that holds it at every height, for walls that lean far: the x and y of its
    // normal, then its middle and half its width.
    ZS_CAPSULE_SLAB,
    ZS_CAPSULE_CHILDREN = ZS_CAPSULE_SLAB + 4, // The first of two, which is even; or 0.
    ZS_CAPSULE_PARENT,
    ZS_CAPSULE_PROJECTIONS, // Of a leaf, for zs_try_wall: 1 if it is flat, or else 2.
    // Of a leaf that is a facet of a curve: the tangent of the angle from it to the curve, at each
    // end.
    ZS_CAPSULE_BENDS,
    ZS_CAPSULE_SIZE = ZS_CAPSULE_BENDS + 2,
};

#define ZS_RULED_ATTEMPTS 3 // With a limit, each 5.7 times as far as the last.

// The part by which the distance to a twisted wall may be too large. The builder cuts such walls
// so narrow that random lofts show under a tenth of this.
#define ZS_RULED_ERROR 0.02f

ZS_INLINE const float *zs_ruled_capsule(const float *table, unsigned node) {
    return table + ZS_HIERARCHY_HEADER + (unsigned)table[ZS_HIERARCHY_COUNT] + 1 +
           ZS_CAPSULE_SIZE * node;
}

// The distance to the plane of the nearer end, which is negative between them.
ZS_INLINE float zs_ruled_to_end(const float *table, float z) {
    const float *floors = table + ZS_HIERARCHY_HEADER;
    return zs_real_max(floors[0] - z, z - floors[(unsigned)table[ZS_HIERARCHY_COUNT]]);
}

// From an end of a chord to the point, at a share of the storey's height. The point's z, here and
// below, is measured from the floor.
ZS_INLINE zs_triple zs_from_chord_end(const float *end, zs_triple p, float share, float height) {
    return zs_triple_make(p.x - fmaf(share, end[1], end[0]), p.y - fmaf(share, end[3], end[2]),
                          fmaf(-share, height, p.z));
}

ZS_INLINE zs_triple zs_chord_direction(const float *capsule, float share) {
    const float *from = capsule + ZS_CAPSULE_FROM;
    const float *to = capsule + ZS_CAPSULE_TO;
    return zs_triple_make(fmaf(share, to[1] - from[1], to[0] - from[0]),
                          fmaf(share, to[3] - from[3], to[2] - from[2]), 0);
}

// The step to the point from the nearest point of a chord, and how far along the chord that is.
typedef struct zs_chord_foot {
    zs_triple step;
    float along;
} zs_chord_foot;

ZS_INLINE zs_chord_foot zs_chord_foot_of(const float *capsule, zs_triple p, float share,
                                         float height) {
    zs_triple offset = zs_from_chord_end(capsule + ZS_CAPSULE_FROM, p, share, height);
    zs_triple chord = zs_chord_direction(capsule, share);
    float length = zs_real_max(fmaf(chord.y, chord.y, chord.x * chord.x), 1e-37f);
    float along = zs_clamp(fmaf(offset.y, chord.y, offset.x * chord.x) / length, 0, 1);
    zs_chord_foot foot = {
        {fmaf(-along, chord.x, offset.x), fmaf(-along, chord.y, offset.y), offset.z}, along};
    return foot;
}

// The squared distance to the chord, at the point's share. It is infinite if the point is outside
// the capsule, and has none of its walls within reach.
ZS_INLINE float zs_capsule_gap(const float *capsule, zs_triple p, float share, float reach) {
    zs_triple step = zs_chord_foot_of(capsule, p, share, 0).step;
    float gap = fmaf(step.y, step.y, step.x * step.x);
    float radius = fmaf(share, capsule[ZS_CAPSULE_RADIUS + 1], capsule[ZS_CAPSULE_RADIUS]);
    const float *slab = capsule + ZS_CAPSULE_SLAB;
    float aside = fabsf(fmaf(p.y, slab[1], fmaf(p.x, slab[0], -slab[2]))) - slab[3];
    float widest = fmaf(aside < reach ? reach : 0, capsule[ZS_CAPSULE_SECANT], radius);
    return gap <= widest * widest ? gap : ZS_INFINITY;
}

// Whether a ray from the point along Y crosses the chord.
ZS_INLINE bool zs_chord_crosses(const float *capsule, zs_triple p, float share) {
    zs_triple from = zs_from_chord_end(capsule + ZS_CAPSULE_FROM, p, share, 0);
    zs_triple to = zs_from_chord_end(capsule + ZS_CAPSULE_TO, p, share, 0);
    bool is_on_left = zs_product_difference(from.x, to.y, from.y, to.x) > 0;
    return ((from.x < 0) != (to.x < 0)) & (is_on_left == (from.x < 0));
}

// The outward unit normal, of the wall turned by the angle whose tangent is `bend`. Its direction
// is read a little within the wall, since the edge of a triangle has none at its tip.
ZS_INLINE zs_triple zs_ruled_normal(const float *wall, float along, float share, float height,
                                    float bend) {
    zs_triple edge = zs_chord_direction(wall, fmaf(share, 0.998f, 0.001f));
    float size = zs_real_max(zs_triple_size(edge), 1e-37f);
    zs_triple out = {fmaf(bend, edge.x, edge.y) / size, fmaf(bend, edge.y, -edge.x) / size, 0};
    const float *from = wall + ZS_CAPSULE_FROM;
    const float *to = wall + ZS_CAPSULE_TO;
    float lean = fmaf(out.y, fmaf(along, to[3] - from[3], from[3]),
                      out.x * fmaf(along, to[1] - from[1], from[1]));
    zs_triple normal = {out.x * height, out.y * height, -lean};
    float scale = 1 / zs_real_max(sqrtf(zs_triple_dot(normal, normal)), 1e-37f);
    return zs_triple_make(normal.x * scale, normal.y * scale, normal.z * scale);
}

// The share at which the ruling through an end of a wall is nearest to the point.
ZS_INLINE float zs_ruling_share(const float *end, zs_triple p, float height) {
    zs_triple ruling = {end[1], end[3], height};
    float ahead = zs_triple_dot(zs_from_chord_end(end, p, 0, 0), ruling);
    return zs_clamp(ahead / zs_triple_dot(ruling, ruling), 0, 1);
}

// The share at which the wall's tangent plane, at a foot, is nearest to the point.
ZS_INLINE float zs_projected_share(const float *wall, zs_chord_foot foot, zs_triple p, float share,
                                   float height) {
    zs_triple normal = zs_ruled_normal(wall, foot.along, share, height, 0);
    return zs_clamp(fmaf(-zs_triple_dot(foot.step, normal), normal.z, p.z) / height, 0, 1);
}

// How far to search within a storey that is `beyond` above or below the point, once a squared
// distance of `least` is known.
ZS_INLINE float zs_ruled_reach(const float *table, float least, float beyond) {
    return sqrtf(zs_real_max(fmaf(-beyond, beyond, zs_hierarchy_reach(table, least)), 0));
}

// The nearest point of the walls so far, and the sign. If an end is nearer, it may be any point.
typedef struct zs_ruled_search {
    float gap; // Squared.
    const float *wall;
    unsigned storey;
    float share;
    bool is_within; // The outline at the point's height, or at the nearer end.
} zs_ruled_search;

ZS_INLINE bool zs_is_end_nearest(const float *table, zs_ruled_search search, float z) {
    float to_end = zs_ruled_to_end(table, z);
    return search.is_within && (to_end >= 0 || to_end * to_end < search.gap);
}

ZS_INLINE zs_chord_foot zs_try_chord(const float *wall, zs_triple p, float share, float height,
                                     zs_ruled_search *search) {
    zs_chord_foot foot = zs_chord_foot_of(wall, p, share, height);
    float gap = zs_triple_dot(foot.step, foot.step);
    if (gap < search->gap) {
        search->gap = gap;
        search->wall = wall;
        search->share = share;
    }
    return foot;
}

// Projecting onto the tangent plane finds the nearest point of a flat wall at once, and nears that
// of a twisted one. If it lies beside the wall, one of the outer rulings is nearest.
ZS_INLINE void zs_try_wall(const float *wall, zs_triple p, float share, float height,
                           zs_ruled_search *search) {
    zs_chord_foot foot = zs_chord_foot_of(wall, p, share, height);
    for (int i = 0; i < (int)wall[ZS_CAPSULE_PROJECTIONS]; i++) {
        share = zs_projected_share(wall, foot, p, share, height);
        foot = zs_try_chord(wall, p, share, height, search);
    }
    for (int end = ZS_CAPSULE_FROM; end <= ZS_CAPSULE_TO; end += ZS_CAPSULE_TO) {
        zs_try_chord(wall, p, zs_ruling_share(wall + end, p, height), height, search);
    }
}

// Returns whether the point is within the storey's outline. Bit i of `pending` is set while the
// sibling of the node's i-th ancestor is unvisited.
ZS_INLINE bool zs_search_storey(const float *table, unsigned storey, zs_triple point, float beyond,
                                zs_ruled_search *search) {
    const float *floors = table + ZS_HIERARCHY_HEADER + storey;
    float height = floors[1] - floors[0];
    zs_triple p = {point.x, point.y, point.z - floors[0]};
    float share = zs_clamp(p.z / height, 0, 1);
    bool is_within = false;
    unsigned node = storey ^ 1;
    for (unsigned long long pending = 1; pending;) {
        for (; !(pending & 1); pending >>= 1) {
            node = (unsigned)zs_ruled_capsule(table, node)[ZS_CAPSULE_PARENT];
        }
        node ^= 1;
        pending ^= 1;
        float reach = zs_ruled_reach(table, search->gap, beyond);
        const float *capsule = zs_ruled_capsule(table, node);
        bool is_near = zs_capsule_gap(capsule, p, share, reach) < ZS_INFINITY;
        while (is_near && capsule[ZS_CAPSULE_CHILDREN] > 0) {
            node = (unsigned)capsule[ZS_CAPSULE_CHILDREN];
            float left = zs_capsule_gap(zs_ruled_capsule(table, node), p, share, reach);
            float right = zs_capsule_gap(zs_ruled_capsule(table, node + 1), p, share, reach);
            node += right < left;
            capsule = zs_ruled_capsule(table, node);
            is_near = zs_real_min(left, right) < ZS_INFINITY;
            bool are_both_near = zs_real_max(left, right) < ZS_INFINITY;
            pending = 2 * pending + are_both_near;
            is_within ^=
                !are_both_near && zs_chord_crosses(zs_ruled_capsule(table, node ^ 1), p, share);
        }
        if (is_near) {
            float before = search->gap;
            zs_try_wall(capsule, p, share, height, search);
            search->storey = search->gap < before ? storey : search->storey;
        }
        is_within ^= zs_chord_crosses(capsule, p, share);
    }
    return is_within;
}

// Searches the point's own storey, and then the others while any may be nearer.
ZS_INLINE void zs_search_storeys(const float *table, unsigned own, zs_triple p,
                                 zs_ruled_search *search) {
    const float *floors = table + ZS_HIERARCHY_HEADER;
    unsigned count = (unsigned)table[ZS_HIERARCHY_COUNT];
    float beyond = zs_real_max(zs_real_max(floors[0] - p.z, p.z - floors[count]), 0);
    unsigned low = own;
    unsigned high = own + 1;
    for (unsigned storey = own; beyond * beyond < zs_hierarchy_reach(table, search->gap);) {
        bool is_within = zs_search_storey(table, storey, p, beyond, search);
        search->is_within = storey == own ? is_within : search->is_within;
        float down = low > 0 ? p.z - floors[low] : ZS_INFINITY;
        float up = high < count ? floors[high] - p.z : ZS_INFINITY;
        beyond = zs_real_min(down, up);
        storey = down < up ? --low : high++;
    }
}

// A long chord says little of where its walls are, so a search without a limit often goes far down
// the wrong branch. Most points are near the surface, so the limit starts low and grows.
ZS_INLINE zs_ruled_search zs_search_ruled(const float *table, zs_triple p) {
    const float *floors = table + ZS_HIERARCHY_HEADER;
    unsigned own = 0;
    for (unsigned end = (unsigned)table[ZS_HIERARCHY_COUNT]; own + 1 < end;) {
        unsigned middle = (own + end) / 2;
        own = p.z < floors[middle] ? own : middle;
        end = p.z < floors[middle] ? middle : end;
    }
    float beyond = zs_real_max(zs_ruled_to_end(table, p.z), 0);
    float limit = zs_real_square(table[ZS_HIERARCHY_SETTING]);
    zs_ruled_search search = {0, zs_ruled_capsule(table, own), own, 0, false};
    for (int attempt = 0; attempt <= ZS_RULED_ATTEMPTS; attempt++, limit *= 32) {
        float tried = attempt < ZS_RULED_ATTEMPTS ? fmaf(beyond, beyond, limit) : ZS_INFINITY;
        search.gap = tried;
        zs_search_storeys(table, own, p, &search);
        if (search.gap < tried || zs_is_end_nearest(table, search, p.z)) {
            break;
        }
    }
    return search;
}

// On the surface itself the step to the point is only rounding, so the normal stands in for it.
// Near it, the normal is that of the curve which the facets stand for. Otherwise export would keep
// each facet as a flat face, and take several times as long.
ZS_OUT_OF_LINE zs_dual zs_ruled_at(const float *table, float x, float y, float z) {
    zs_triple p = zs_triple_finite(x, y, z);
    zs_ruled_search found = zs_search_ruled(table, p);
    const float *floors = table + ZS_HIERARCHY_HEADER;
    if (zs_is_end_nearest(table, found, p.z)) {
        float to_end = zs_ruled_to_end(table, p.z);
        return zs_dual_make(to_end, 0, 0, to_end == floors[0] - p.z ? -1.0f : 1.0f);
    }
    float height = floors[found.storey + 1] - floors[found.storey];
    p.z -= floors[found.storey];
    zs_chord_foot foot = zs_chord_foot_of(found.wall, p, found.share, height);
    zs_dual field = zs_signed_gap(zs_dual_make(found.gap, foot.step.x, foot.step.y, foot.step.z),
                                  found.is_within);
    bool is_near = fabsf(field.value) < table[ZS_HIERARCHY_SETTING] / 4;
    float first = is_near ? found.wall[ZS_CAPSULE_BENDS] : 0;
    float last = is_near ? found.wall[ZS_CAPSULE_BENDS + 1] : 0;
    bool is_over_wall = (foot.along > 0 || first != 0) && (foot.along < 1 || last != 0) &&
                        found.share > 0 && found.share < 1;
    if (is_over_wall || fabsf(field.value) < table[ZS_HIERARCHY_SLACK]) {
        zs_triple normal = zs_ruled_normal(found.wall, foot.along, found.share, height,
                                           fmaf(foot.along, last - first, first));
        field = zs_dual_make(field.value, normal.x, normal.y, normal.z);
    }
    return field;
}

ZS_INLINE float zs_real_ruled_distance(const float *table, float a, float b, float c) {
    return zs_ruled_at(table, a, b, c).value;
}

ZS_INLINE zs_interval zs_interval_ruled_distance(const float *table, zs_interval a, zs_interval b,
                                                 zs_interval c) {
    zs_ball ball = zs_ball_around(table, a, b, c);
    float middle = zs_ruled_at(table, ball.centre.x, ball.centre.y, ball.centre.z).value;
    return zs_interval_about(middle,
                             fmaf(fabsf(middle) + ball.radius, ZS_RULED_ERROR, ball.radius));
}

ZS_INLINE zs_dual zs_dual_ruled_distance(const float *table, zs_dual a, zs_dual b, zs_dual c) {
    return zs_dual_compose(zs_ruled_at(table, a.value, b.value, c.value), a, b, c);
}

#ifndef __CUDACC__
ZS_OUT_OF_LINE double zs_double_ruled_distance(const float *table, double a, double b, double c) {
    zs_vector p = zs_vector_finite(a, b, c);
    zs_ruled_search found = zs_search_ruled(table, zs_vector_rounded(p));
    const float *floors = table + ZS_HIERARCHY_HEADER;
    double share = found.share;
    double z = floors[found.storey] * (1 - share) + floors[found.storey + 1] * share;
    zs_vector ends[2];
    for (int i = 0; i < 2; i++) {
        const float *end = found.wall + (i ? ZS_CAPSULE_TO : ZS_CAPSULE_FROM);
        ends[i] = (zs_vector){end[0] + share * end[1], end[2] + share * end[3], z};
    }
    double to_walls = zs_with_sign(zs_exact_segment_distance(ends[0], ends[1], p), found.is_within);
    double to_end = fmax(floors[0] - p.z, p.z - floors[(unsigned)table[ZS_HIERARCHY_COUNT]]);
    return zs_is_end_nearest(table, found, (float)p.z) ? to_end : to_walls;
}
#endif

#endif
