// A field that is stored in an octree, which is fine only where the field needs it.
//
// Each leaf is 2 by 2 by 2 patches, quadratic along each axis, that share 5 by 5 by 5 Bézier
// control values. The table holds a header, the nodes, and then the leaves. Beyond the root's cube
// the field is that of the cube's nearest point.
#ifndef ZEROSET_ARITHMETIC_OCTREE_H
#define ZEROSET_ARITHMETIC_OCTREE_H

#include "engine/model/arithmetic/bvh.h"

// The places in the header, after the cube's low corner.
enum {
    ZS_OCTREE_SCALE = 3, // One over the cube's side.
    ZS_OCTREE_NODES,     // How many there are.
    ZS_OCTREE_HEADER = 8,
};

// The places in a node. The root is node 0, and children come in eights, with X counting fastest.
enum {
    ZS_OCTANT_LINK, // The first child, or if not above zero the leaf's number, negated.
    ZS_OCTANT_PARENT,
    ZS_OCTANT_LOW, // No value within it is lower.
    ZS_OCTANT_HIGH,
    ZS_OCTANT_SIZE,
};

// After a leaf's control values comes the steepest slope along each axis, for each side of it.
enum {
    ZS_LEAF_SLOPES = 125,
    ZS_LEAF_SIZE = 128,
};

#define ZS_OCTREE_DEPTH 20

#define ZS_BELOW_ONE 0.99999994f

ZS_INLINE const float *zs_octant(const float *table, int node) {
    return table + ZS_OCTREE_HEADER + ZS_OCTANT_SIZE * node;
}

ZS_INLINE const float *zs_octree_leaf(const float *table, int link) {
    return zs_octant(table, (int)table[ZS_OCTREE_NODES]) - ZS_LEAF_SIZE * link;
}

// A coordinate as a part of the root's side. All that follows from it is exact.
ZS_INLINE float zs_octree_part(const float *table, int axis, float coordinate) {
    return zs_clamp((coordinate - table[axis]) * table[ZS_OCTREE_SCALE], 0, ZS_BELOW_ONE);
}

// Finds the leaf that holds a point, which is given in parts of the root's side.
ZS_INLINE const float *zs_octree_descend(const float *table, zs_triple u, int *depth) {
    float cells = (float)(1 << ZS_OCTREE_DEPTH);
    int x = (int)(u.x * cells);
    int y = (int)(u.y * cells);
    int z = (int)(u.z * cells);
    int link = (int)zs_octant(table, 0)[ZS_OCTANT_LINK];
    for (*depth = 0; link > 0; ++*depth) {
        int bit = ZS_OCTREE_DEPTH - 1 - *depth;
        int child = (x >> bit & 1) + 2 * (y >> bit & 1) + 4 * (z >> bit & 1);
        link = (int)zs_octant(table, link + child)[ZS_OCTANT_LINK];
    }
    return zs_octree_leaf(table, link);
}

// The Bézier weights of three control values, or their slopes.
ZS_INLINE zs_triple zs_quadratic_weights(float t, bool is_slope) {
    float rest = 1 - t;
    return is_slope ? zs_triple_make(-2 * rest, 2 * (rest - t), 2 * t)
                    : zs_triple_make(rest * rest, 2 * rest * t, t * t);
}

ZS_INLINE float zs_patch_layer(const float *values, zs_triple along_x, zs_triple along_y) {
    zs_triple rows = {zs_triple_dot(zs_triple_load(values), along_x),
                      zs_triple_dot(zs_triple_load(values + 5), along_x),
                      zs_triple_dot(zs_triple_load(values + 10), along_x)};
    return zs_triple_dot(rows, along_y);
}

// The value at a place from 0 to 1 in a leaf. Given an axis, the slope for each side of a patch.
ZS_INLINE float zs_leaf_at(const float *leaf, zs_triple place, int slope_axis) {
    int i = place.x >= 0.5f;
    int j = place.y >= 0.5f;
    int k = place.z >= 0.5f;
    const float *patch = leaf + 2 * i + 10 * j + 50 * k;
    zs_triple along_x = zs_quadratic_weights(fmaf(place.x, 2, (float)-i), slope_axis == 0);
    zs_triple along_y = zs_quadratic_weights(fmaf(place.y, 2, (float)-j), slope_axis == 1);
    zs_triple along_z = zs_quadratic_weights(fmaf(place.z, 2, (float)-k), slope_axis == 2);
    zs_triple layers = {zs_patch_layer(patch, along_x, along_y),
                        zs_patch_layer(patch + 25, along_x, along_y),
                        zs_patch_layer(patch + 50, along_x, along_y)};
    return zs_triple_dot(layers, along_z);
}

// A point of the root's cube, as a place in its leaf, of which `cells` would span the root.
ZS_INLINE zs_triple zs_leaf_place(zs_triple u, float cells) {
    return zs_triple_make(fmaf(u.x, cells, -floorf(u.x * cells)),
                          fmaf(u.y, cells, -floorf(u.y * cells)),
                          fmaf(u.z, cells, -floorf(u.z * cells)));
}

// Where only the value is used, the compiler drops the slopes.
ZS_INLINE zs_dual zs_octree_at(const float *table, float x, float y, float z) {
    zs_triple u = {zs_octree_part(table, 0, x), zs_octree_part(table, 1, y),
                   zs_octree_part(table, 2, z)};
    int depth = 0;
    const float *leaf = zs_octree_descend(table, u, &depth);
    float cells = (float)(1 << depth);
    zs_triple place = zs_leaf_place(u, cells);
    float rate = 2 * cells * table[ZS_OCTREE_SCALE];
    return zs_dual_make(zs_leaf_at(leaf, place, -1),
                        u.x > 0 && u.x < ZS_BELOW_ONE ? zs_leaf_at(leaf, place, 0) * rate : 0,
                        u.y > 0 && u.y < ZS_BELOW_ONE ? zs_leaf_at(leaf, place, 1) * rate : 0,
                        u.z > 0 && u.z < ZS_BELOW_ONE ? zs_leaf_at(leaf, place, 2) * rate : 0);
}

ZS_OUT_OF_LINE float zs_real_octree_value(const float *table, float a, float b, float c) {
    return zs_octree_at(table, a, b, c).value;
}

ZS_OUT_OF_LINE zs_dual zs_dual_octree_value(const float *table, zs_dual a, zs_dual b, zs_dual c) {
    return zs_dual_compose(zs_octree_at(table, a.value, b.value, c.value), a, b, c);
}

// A node, with its place among the `cells` that span the root at its depth.
typedef struct zs_octree_walk {
    int node;
    int x;
    int y;
    int z;
    int cells;
} zs_octree_walk;

// Moves on to what follows the node's whole sub-tree. That is the root again after the last.
ZS_INLINE zs_octree_walk zs_octree_skip(const float *table, zs_octree_walk at) {
    while (at.x & at.y & at.z & 1) {
        zs_octree_walk parent = {(int)zs_octant(table, at.node)[ZS_OCTANT_PARENT], at.x / 2,
                                 at.y / 2, at.z / 2, at.cells / 2};
        at = parent;
    }
    zs_octree_walk sibling = {at.node + (at.node != 0), at.x ^ 1, at.y ^ (at.x & 1),
                              at.z ^ (at.x & at.y & 1), at.cells};
    return sibling;
}

// A point of the root's cube, as a place in the node.
ZS_INLINE zs_triple zs_octant_place(zs_octree_walk at, zs_triple u) {
    float cells = (float)at.cells;
    return zs_triple_make(fmaf(u.x, cells, (float)-at.x), fmaf(u.y, cells, (float)-at.y),
                          fmaf(u.z, cells, (float)-at.z));
}

// What a leaf may give in a box that overlaps it.
ZS_INLINE zs_interval zs_leaf_range(const float *table, const float *node, zs_triple low,
                                    zs_triple high) {
    const float *leaf = zs_octree_leaf(table, (int)node[ZS_OCTANT_LINK]);
    zs_triple start = {zs_real_max(low.x, 0), zs_real_max(low.y, 0), zs_real_max(low.z, 0)};
    zs_triple sides = {zs_real_min(high.x, 1) - start.x, zs_real_min(high.y, 1) - start.y,
                       zs_real_min(high.z, 1) - start.z};
    zs_triple middle = {fmaf(sides.x, 0.5f, start.x), fmaf(sides.y, 0.5f, start.y),
                        fmaf(sides.z, 0.5f, start.z)};
    float slack = (fabsf(node[ZS_OCTANT_LOW]) + fabsf(node[ZS_OCTANT_HIGH])) * ZS_ROUNDING;
    float reach = fmaf(zs_triple_dot(sides, zs_triple_load(leaf + ZS_LEAF_SLOPES)), 0.5f, slack);
    float value = zs_leaf_at(leaf, middle, -1);
    return zs_interval_make(zs_real_max(value - reach, node[ZS_OCTANT_LOW]),
                            zs_real_min(value + reach, node[ZS_OCTANT_HIGH]), 0);
}

// Visits the nodes that the box overlaps, down to those of half its size.
ZS_OUT_OF_LINE zs_interval zs_interval_octree_value(const float *table, zs_interval a,
                                                    zs_interval b, zs_interval c) {
    zs_triple first = {zs_octree_part(table, 0, a.low), zs_octree_part(table, 1, b.low),
                       zs_octree_part(table, 2, c.low)};
    zs_triple last = {zs_octree_part(table, 0, a.nan ? ZS_NAN : a.high),
                      zs_octree_part(table, 1, b.nan ? ZS_NAN : b.high),
                      zs_octree_part(table, 2, c.nan ? ZS_NAN : c.high)};
    float size = zs_triple_size(zs_triple_sub(last, first));
    zs_interval range = zs_interval_make(ZS_FAR, -ZS_FAR, 0);
    zs_octree_walk at = {0, 0, 0, 0, 1};
    do {
        const float *node = zs_octant(table, at.node);
        zs_triple low = zs_octant_place(at, first);
        zs_triple high = zs_octant_place(at, last);
        bool matters = low.x < 1 && low.y < 1 && low.z < 1 && high.x >= 0 && high.y >= 0 &&
                       high.z >= 0 &&
                       (node[ZS_OCTANT_LOW] < range.low || node[ZS_OCTANT_HIGH] > range.high);
        if (matters && size * (float)at.cells >= 6) {
            zs_interval own = zs_interval_make(node[ZS_OCTANT_LOW], node[ZS_OCTANT_HIGH], 0);
            range = zs_interval_hull(range, own);
        } else if (matters && node[ZS_OCTANT_LINK] <= 0) {
            range = zs_interval_hull(range, zs_leaf_range(table, node, low, high));
        } else if (matters) {
            zs_octree_walk child = {(int)node[ZS_OCTANT_LINK], 2 * at.x, 2 * at.y, 2 * at.z,
                                    2 * at.cells};
            at = child;
            continue;
        }
        at = zs_octree_skip(table, at);
    } while (at.node != 0);
    return range;
}

#ifndef __CUDACC__
// Neighbouring leaves differ a little, so the leaf is the one that the float form takes.
ZS_OUT_OF_LINE double zs_double_octree_value(const float *table, double a, double b, double c) {
    const double p[3] = {fmin(a, ZS_FAR), fmin(b, ZS_FAR), fmin(c, ZS_FAR)};
    float parts[3];
    for (int axis = 0; axis < 3; axis++) {
        parts[axis] = zs_octree_part(table, axis, (float)fmax(p[axis], -ZS_FAR));
    }
    int depth = 0;
    const float *patch = zs_octree_descend(table, zs_triple_load(parts), &depth);
    double patches = 2 << depth;
    double weights[3][3];
    for (int axis = 0, stride = 2; axis < 3; axis++, stride *= 5) {
        int place = (int)(parts[axis] * patches);
        double t =
            fmax(fmin((p[axis] - table[axis]) * table[ZS_OCTREE_SCALE], 1), 0) * patches - place;
        patch += place % 2 * stride;
        weights[axis][0] = (1 - t) * (1 - t);
        weights[axis][1] = 2 * (1 - t) * t;
        weights[axis][2] = t * t;
    }
    double sum = 0;
    for (int i = 0; i < 27; i++) {
        int x = i % 3;
        int y = i / 3 % 3;
        int z = i / 9;
        sum += patch[x + 5 * y + 25 * z] * weights[0][x] * weights[1][y] * weights[2][z];
    }
    return sum;
}
#endif

#endif
