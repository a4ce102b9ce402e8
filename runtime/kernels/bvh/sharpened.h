// Picks the triangles of a sharpened mesh that could cross. One that marching cubes made, and that
// is still inside its cell, crosses no other such. So only the rest, and those in the cells that
// they enter, need to be searched. Those cells are kept in a hashed table of bits.
#ifndef ZEROSET_KERNELS_BVH_SHARPENED_H
#define ZEROSET_KERNELS_BVH_SHARPENED_H

#include "runtime/kernels/bvh/bvh.h"

// Between planes of samples.
typedef struct zs_cell_span {
    int low[3];
    int high[3];
    bool is_plain; // In one cell, with every corner on an edge of the grid.
} zs_cell_span;

ZS_INLINE zs_cell_span zs_span_of(const zs_remeshing *work, unsigned triangle) {
    const zs_brick_grid *grid = &work->surface.grid;
    zs_facet facet = zs_facet_of(&work->bvh, triangle);
    zs_cell_span span = {{0, 0, 0}, {0, 0, 0}, true};
    for (unsigned corner = 0; corner < 3; corner++) {
        float point[3];
        zs_xyz_store(point, facet.corners[corner]);
        unsigned on_planes = 0;
        for (unsigned axis = 0; axis < 3; axis++) {
            int nearest =
                (int)zs_clamped((point[axis] - grid->origin[axis]) * work->surface.per_cell + 0.5f,
                                0, (float)grid->cells[axis]);
            float plane = zs_sample_coordinate(grid, axis, nearest);
            int low = nearest - (point[axis] < plane);
            int high = nearest + (point[axis] > plane);
            on_planes += low == high;
            span.low[axis] = corner == 0 || low < span.low[axis] ? low : span.low[axis];
            span.high[axis] = corner == 0 || high > span.high[axis] ? high : span.high[axis];
            span.is_plain &= span.high[axis] - span.low[axis] <= 1;
        }
        span.is_plain &= on_planes >= 2;
    }
    return span;
}

// The table is in `numbers`. With 4 bits for each triangle, few blocks share a word. A bit's number
// must fit a flag.
ZS_INLINE unsigned zs_cell_table_words(unsigned triangle_count) {
    unsigned words = triangle_count / 8 + 1;
    return words < ZS_NONE / 32 ? words : ZS_NONE / 32;
}

// A word holds a block of 4 by 4 by 2 cells, so that neighbours read the same memory.
ZS_INLINE unsigned zs_cell_bit(const zs_remeshing *work, int x, int y, int z) {
    unsigned hash = zs_hash_add(zs_hash_add(zs_hash_add(0, x >> 2), y >> 2), z >> 1);
    unsigned word =
        zs_hash_bucket(zs_scramble(hash), zs_cell_table_words(work->indexed.triangle_count));
    return 32 * word + (x & 3) + 4 * (y & 3) + 16 * (z & 1);
}

// Also leaves the bit of one of the triangle's cells in its flag.
ZS_INLINE void zs_mark_sharpened(const zs_remeshing *work, unsigned triangle) {
    zs_cell_span span = zs_span_of(work, triangle);
    for (unsigned axis = 0; axis < 3; axis++) {
        int is_level = span.low[axis] == span.high[axis]; // It touches the cells on both sides.
        span.low[axis] -= is_level;
        span.high[axis] += is_level;
    }
    work->filter.flags[triangle] = zs_cell_bit(work, span.low[0], span.low[1], span.low[2]);
    for (int z = span.low[2]; !span.is_plain && z < span.high[2]; z++) {
        for (int y = span.low[1]; y < span.high[1]; y++) {
            for (int x = span.low[0]; x < span.high[0]; x++) {
                unsigned bit = zs_cell_bit(work, x, y, z);
                if (!(zs_atomic_get(&work->numbers[bit / 32]) >> bit % 32 & 1)) {
                    zs_atomic_or(&work->numbers[bit / 32], 1U << bit % 32);
                }
            }
        }
    }
}

ZS_INLINE void zs_flag_near_sharpened(const zs_remeshing *work, unsigned triangle) {
    unsigned bit = work->filter.flags[triangle];
    work->filter.flags[triangle] = work->numbers[bit / 32] >> bit % 32 & 1;
}

#endif
