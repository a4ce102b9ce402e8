// Picks the triangles of a sharpened mesh that could cross. One that marching cubes made, and that
// is still inside its cell, crosses no other such. So only the rest, and what lies near them, need
// to be searched. Nearness is kept in a table of bits for blocks of cells, hashed.
#ifndef ZEROSET_KERNELS_BVH_SHARPENED_H
#define ZEROSET_KERNELS_BVH_SHARPENED_H

#include "runtime/kernels/bvh/bvh.h"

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
            int nearest = (int)zs_greater(
                (point[axis] - grid->origin[axis]) * work->surface.per_cell + 0.5f, 0);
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

// A block is 2 cells wide. The table has a bit for each triangle, in `numbers`.
ZS_INLINE unsigned zs_block_bit(const zs_remeshing *work, int x, int y, int z) {
    unsigned hash = zs_hash_add(zs_hash_add(zs_hash_add(0, x >> 1), y >> 1), z >> 1);
    return zs_hash_bucket(zs_scramble(hash), work->indexed.triangle_count);
}

ZS_INLINE void zs_mark_sharpened(const zs_remeshing *work, unsigned triangle) {
    zs_cell_span span = zs_span_of(work, triangle);
    for (int z = (span.low[2] - 1) & ~1; !span.is_plain && z <= span.high[2]; z += 2) {
        for (int y = (span.low[1] - 1) & ~1; y <= span.high[1]; y += 2) {
            for (int x = (span.low[0] - 1) & ~1; x <= span.high[0]; x += 2) {
                unsigned bit = zs_block_bit(work, x, y, z);
                zs_atomic_or(&work->numbers[bit / 32], 1U << bit % 32);
            }
        }
    }
}

ZS_INLINE void zs_flag_near_sharpened(const zs_remeshing *work, unsigned triangle) {
    zs_cell_span span = zs_span_of(work, triangle);
    unsigned bit = zs_block_bit(work, span.low[0], span.low[1], span.low[2]);
    work->filter.flags[triangle] = work->numbers[bit / 32] >> bit % 32 & 1;
}

#endif
