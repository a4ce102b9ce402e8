// The signed distance to closed loops of edges in the plane. Each item of the BVH is an edge:
// x and y of its start, then of its end, with the inside on its left.
#ifndef ZEROSET_ARITHMETIC_OUTLINE_H
#define ZEROSET_ARITHMETIC_OUTLINE_H

#include "engine/model/arithmetic/bvh.h"

#define ZS_EDGE_SIZE 4

// With more edges, a ray through the outline costs more than a search near the point.
#define ZS_MANY_EDGES 4096

// Counts the edges on a ray from the point. Unlike the side of the nearest edge, that is right at
// slivers. The ray goes along Y, or the short way across a large outline.
ZS_INLINE bool zs_outline_holds(const float *table, zs_triple p) {
    const float *box = zs_hierarchy_box(table, 1);
    int across = table[ZS_HIERARCHY_COUNT] > ZS_MANY_EDGES && box[4] - box[1] > box[3] - box[0];
    int along = 1 - across;
    zs_triple end_of_ray = {across ? ZS_INFINITY : p.x, across ? p.y : ZS_INFINITY, 0};
    float u = across ? p.y : p.x;
    float v = across ? p.x : p.y;
    bool inside = false;
    if (v < box[along]) {
        return false;
    }
    for (unsigned leaf = 0; (leaf = zs_box_walk_next(table, leaf, p, end_of_ray));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            const float *from = zs_hierarchy_items(table) + ZS_EDGE_SIZE * i;
            const float *to = from + 2;
            float turn = zs_product_difference(from[across] - u, to[along] - v, from[along] - v,
                                               to[across] - u);
            inside ^= (from[across] > u) != (to[across] > u) && (turn > 0) == (from[across] > u);
        }
    }
    return inside;
}

// The squared distance to an edge, and in the slopes a direction from the edge to the point.
ZS_INLINE zs_dual zs_edge_gap(const float *edge, zs_triple p, bool inside) {
    float along_x = edge[2] - edge[0];
    float along_y = edge[3] - edge[1];
    float x = p.x - edge[0];
    float y = p.y - edge[1];
    float t =
        zs_clamp(fmaf(y, along_y, x * along_x) / fmaf(along_y, along_y, along_x * along_x), 0, 1);
    x = fmaf(-t, along_x, x);
    y = fmaf(-t, along_y, y);
    float squared = fmaf(y, y, x * x);
    if ((t > 0 && t < 1) || squared == 0) {
        return zs_dual_make(squared, inside ? -along_y : along_y, inside ? along_x : -along_x, 0);
    }
    return zs_dual_make(squared, x, y, 0);
}

// The least squared distances to edges that may have the point on their left, and on their right.
typedef struct zs_edge_sides {
    float left;
    float right;
} zs_edge_sides;

ZS_INLINE zs_edge_sides zs_edge_sides_with(zs_edge_sides sides, const float *edge, zs_triple p,
                                           float gap, float slack) {
    zs_triple along = {edge[2] - edge[0], edge[3] - edge[1], 0};
    float turn = zs_product_difference(along.x, p.y - edge[1], along.y, p.x - edge[0]);
    float doubt = zs_real_mul(slack, zs_triple_size(along));
    sides.left = turn >= -doubt ? zs_real_min(sides.left, gap) : sides.left;
    sides.right = turn <= doubt ? zs_real_min(sides.right, gap) : sides.right;
    return sides;
}

// Of the nearest edges, one has the point on its true side. So within a large outline, a ray is
// cast only if they disagree.
ZS_OUT_OF_LINE zs_dual zs_outline_at(const float *table, float x, float y) {
    zs_triple p = zs_triple_finite(x, y, 0);
    bool takes_sides =
        table[ZS_HIERARCHY_COUNT] > ZS_MANY_EDGES && zs_hierarchy_gap(table, 1, p) == 0;
    const float *found = zs_hierarchy_items(table);
    float least = ZS_INFINITY;
    float reach = ZS_INFINITY;
    zs_edge_sides sides = {ZS_INFINITY, ZS_INFINITY};
    for (zs_near_walk walk = zs_near_walk_start(0); zs_near_walk_next(table, &walk, p, reach);) {
        unsigned end = zs_hierarchy_first(table, walk.node + 1);
        for (unsigned i = zs_hierarchy_first(table, walk.node); i < end; i++) {
            const float *edge = zs_hierarchy_items(table) + ZS_EDGE_SIZE * i;
            float gap = zs_edge_gap(edge, p, false).value;
            found = gap < least ? edge : found;
            least = zs_real_min(gap, least);
            if (takes_sides) {
                sides = zs_edge_sides_with(sides, edge, p, gap, table[ZS_HIERARCHY_SLACK]);
            }
        }
        reach = takes_sides ? zs_hierarchy_reach(table, least) : least;
    }
    bool agree = (sides.left < reach) != (sides.right < reach);
    bool inside = agree ? sides.left < reach : zs_outline_holds(table, p);
    return zs_signed_gap(zs_edge_gap(found, p, inside), inside);
}

ZS_INLINE float zs_real_outline_distance(const float *table, float a, float b) {
    return zs_outline_at(table, a, b).value;
}

ZS_INLINE zs_interval zs_interval_outline_distance(const float *table, zs_interval a,
                                                   zs_interval b) {
    zs_ball ball = zs_ball_around(table, a, b, zs_interval_constant(0));
    return zs_interval_about(zs_outline_at(table, ball.centre.x, ball.centre.y).value, ball.radius);
}

ZS_INLINE zs_dual zs_dual_outline_distance(const float *table, zs_dual a, zs_dual b) {
    return zs_dual_compose(zs_outline_at(table, a.value, b.value), a, b, zs_dual_constant(0));
}

#ifndef __CUDACC__
static inline double zs_exact_edge_distance(const float *edge, zs_vector p) {
    return zs_exact_segment_distance((zs_vector){edge[0], edge[1], 0},
                                     (zs_vector){edge[2], edge[3], 0}, p);
}

ZS_OUT_OF_LINE double zs_double_outline_distance(const float *table, double a, double b) {
    zs_vector p = zs_vector_finite(a, b, 0);
    return zs_with_sign(zs_least_distance(table, NULL, ZS_EDGE_SIZE, zs_exact_edge_distance, p),
                        zs_outline_holds(table, zs_vector_rounded(p)));
}
#endif

#endif
