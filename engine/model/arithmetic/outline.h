// The signed distance to closed loops of edges in the plane. Each item of the hierarchy is an edge:
// x and y of its start, then of its end, with the inside on its left.
#ifndef ZEROSET_ARITHMETIC_OUTLINE_H
#define ZEROSET_ARITHMETIC_OUTLINE_H

#include "engine/model/arithmetic/bvh.h"

#define ZS_EDGE_SIZE 4

// Counts the edges above the point. Unlike the side of the nearest edge, that is right at slivers.
ZS_INLINE bool zs_outline_holds(const float *table, zs_triple p) {
    zs_triple above = {p.x, ZS_INFINITY, 0};
    bool inside = false;
    for (unsigned leaf = 0; (leaf = zs_box_walk_next(table, leaf, p, above));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            const float *edge = zs_hierarchy_items(table) + ZS_EDGE_SIZE * i;
            float turn =
                zs_product_difference(edge[0] - p.x, edge[3] - p.y, edge[1] - p.y, edge[2] - p.x);
            inside ^= (edge[0] > p.x) != (edge[2] > p.x) && (turn > 0) == (edge[0] > p.x);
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

ZS_OUT_OF_LINE zs_dual zs_outline_at(const float *table, float x, float y) {
    zs_triple p = zs_triple_finite(x, y, 0);
    bool inside = zs_outline_holds(table, p);
    zs_dual nearest = zs_dual_constant(ZS_INFINITY);
    for (zs_near_walk walk = zs_near_walk_start(0);
         zs_near_walk_next(table, &walk, p, nearest.value);) {
        unsigned end = zs_hierarchy_first(table, walk.node + 1);
        for (unsigned i = zs_hierarchy_first(table, walk.node); i < end; i++) {
            const float *edge = zs_hierarchy_items(table) + ZS_EDGE_SIZE * i;
            nearest = zs_dual_min(nearest, zs_edge_gap(edge, p, inside));
        }
    }
    return zs_signed_gap(nearest, inside);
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

#endif
