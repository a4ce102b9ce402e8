// Heights on a grid that is centred on the origin, with straight lines between them.
//
// The table holds a header, the heights row by row, and then levels from 1 up to one of a single
// tile. A tile of level n spans 2^n cells each way, and holds their lowest and highest height.
#ifndef ZEROSET_ARITHMETIC_HEIGHTS_H
#define ZEROSET_ARITHMETIC_HEIGHTS_H

#include "engine/model/arithmetic/bvh.h"

// The places in the header. Each has a number for X and one for Y.
enum {
    ZS_HEIGHTS_CELLS = 0, // One fewer than the heights.
    ZS_HEIGHTS_PER_MM = 2,
    ZS_HEIGHTS_HEADER = 4,
};

// A coordinate in cells from the grid's low side.
ZS_INLINE float zs_heights_place(const float *table, int axis, float coordinate) {
    float cells = table[ZS_HEIGHTS_CELLS + axis];
    return zs_clamp(fmaf(coordinate, table[ZS_HEIGHTS_PER_MM + axis], cells / 2), 0, cells);
}

ZS_INLINE int zs_heights_cell(const float *table, int axis, float place) {
    return (int)zs_real_min(place, table[ZS_HEIGHTS_CELLS + axis] - 1);
}

ZS_INLINE int zs_heights_tiles(const float *table, int axis, int level) {
    return (((int)table[ZS_HEIGHTS_CELLS + axis] - 1) >> level) + 1;
}

ZS_INLINE int zs_heights_level_start(const float *table, int level) {
    int start = ZS_HEIGHTS_HEADER +
                (zs_heights_tiles(table, 0, 0) + 1) * (zs_heights_tiles(table, 1, 0) + 1);
    for (int below = 1; below < level; below++) {
        start += 2 * zs_heights_tiles(table, 0, below) * zs_heights_tiles(table, 1, below);
    }
    return start;
}

// The height at a place, and its slopes for each cell.
ZS_INLINE zs_dual zs_heights_at(const float *table, float u, float v) {
    int i = zs_heights_cell(table, 0, u);
    int j = zs_heights_cell(table, 1, v);
    int columns = zs_heights_tiles(table, 0, 0) + 1;
    const float *near = table + ZS_HEIGHTS_HEADER + j * columns + i;
    const float *far = near + columns;
    float near_rise = near[1] - near[0];
    float far_rise = far[1] - far[0];
    float low = fmaf(near_rise, u - (float)i, near[0]);
    float rise = fmaf(far_rise, u - (float)i, far[0]) - low;
    return zs_dual_make(fmaf(rise, v - (float)j, low),
                        fmaf(far_rise - near_rise, v - (float)j, near_rise), rise, 0);
}

ZS_INLINE float zs_real_height(const float *table, float a, float b) {
    return zs_heights_at(table, zs_heights_place(table, 0, a), zs_heights_place(table, 1, b)).value;
}

// The tiles under a box, from the lowest level at which they are at most 3 by 3.
ZS_INLINE zs_interval zs_heights_range(const float *table, zs_interval u, zs_interval v) {
    int left = zs_heights_cell(table, 0, u.low);
    int right = zs_heights_cell(table, 0, u.high);
    int bottom = zs_heights_cell(table, 1, v.low);
    int top = zs_heights_cell(table, 1, v.high);
    int level = 1;
    while ((right >> level) - (left >> level) > 2 || (top >> level) - (bottom >> level) > 2) {
        level++;
    }
    const float *tiles = table + zs_heights_level_start(table, level);
    zs_interval range = zs_interval_make(ZS_FAR, -ZS_FAR, 0);
    for (int j = bottom >> level; j <= top >> level; j++) {
        for (int i = left >> level; i <= right >> level; i++) {
            const float *tile = tiles + 2 * (j * zs_heights_tiles(table, 0, level) + i);
            range = zs_interval_hull(range, zs_interval_make(tile[0], tile[1], 0));
        }
    }
    return range;
}

// Within less than a tile, the tiles' range still bounds the slope for each cell.
ZS_OUT_OF_LINE zs_interval zs_interval_height(const float *table, zs_interval a, zs_interval b) {
    zs_interval u = zs_interval_make(zs_heights_place(table, 0, a.low),
                                     zs_heights_place(table, 0, a.nan ? ZS_NAN : a.high), 0);
    zs_interval v = zs_interval_make(zs_heights_place(table, 1, b.low),
                                     zs_heights_place(table, 1, b.nan ? ZS_NAN : b.high), 0);
    zs_interval range = zs_heights_range(table, u, v);
    float x = (u.low + u.high) / 2;
    float y = (v.low + v.high) / 2;
    float reach = zs_real_max(x - u.low, u.high - x) + zs_real_max(y - v.low, v.high - y);
    float middle = zs_heights_at(table, x, y).value;
    float slack = (fabsf(range.low) + fabsf(range.high)) * ZS_ROUNDING;
    return zs_interval_make(
        zs_real_max(fmaf(reach, range.low - range.high, middle), range.low) - slack,
        zs_real_min(fmaf(reach, range.high - range.low, middle), range.high) + slack, 0);
}

ZS_INLINE zs_dual zs_dual_height(const float *table, zs_dual a, zs_dual b) {
    float u = zs_heights_place(table, 0, a.value);
    float v = zs_heights_place(table, 1, b.value);
    zs_dual height = zs_heights_at(table, u, v);
    height.dx *= u > 0 && u < table[ZS_HEIGHTS_CELLS] ? table[ZS_HEIGHTS_PER_MM] : 0;
    height.dy *= v > 0 && v < table[ZS_HEIGHTS_CELLS + 1] ? table[ZS_HEIGHTS_PER_MM + 1] : 0;
    return zs_dual_compose(height, a, b, zs_dual_constant(0));
}

#endif
