// The grid as the mesher sees it: bricks of 8 x 8 x 8 cells, and cubes of bricks.
#ifndef ZEROSET_KERNELS_TAPE_BRICKS_H
#define ZEROSET_KERNELS_TAPE_BRICKS_H

#include "runtime/kernels/bits.h"
#include "runtime/kernels/tape/tape.h"

#define ZS_BRICK_CELLS 8 // Along a side.
#define ZS_BRICK_SIDE 9  // Samples along a side. Neighbours each compute the face between them.
#define ZS_BRICK_SAMPLES 729

// A zs_grid, and the layers of bricks that are to be meshed.
typedef struct zs_brick_grid {
    float origin[3];
    float end[3];
    float cell;
    float margin;
    float band;     // The tapes of bricks are exact within this of zero: see prune.h.
    float dilation; // Culling takes each region to be this much larger on every side.
    unsigned cells[3];
    // Bricks are counted from `first_layer` in Z. If the layers stop short of the top, one more
    // is sampled, the seam: it owns the vertices in the top face of the last.
    unsigned bricks[3];
    unsigned first_layer;
    unsigned seam_layer; // ZS_NONE if there is none.
} zs_brick_grid;

// A cube of bricks that the surface may cross, and the tape that holds in it.
typedef struct zs_region {
    const unsigned *words;
    unsigned length;
    unsigned short corner[3]; // Its first brick.
} zs_region;

ZS_INLINE zs_tape zs_region_tape(zs_region region) {
    zs_tape tape = {region.words, region.length, 0};
    return tape;
}

ZS_INLINE float zs_sample_coordinate(const zs_brick_grid *grid, unsigned axis, unsigned sample) {
    float even = fmaf((float)(int)sample, grid->cell, grid->origin[axis]);
    return sample < grid->cells[axis] ? even : grid->end[axis];
}

ZS_INLINE unsigned zs_first_sample(const zs_brick_grid *grid, zs_region region, unsigned axis) {
    return (region.corner[axis] + (axis == 2 ? grid->first_layer : 0)) * ZS_BRICK_CELLS;
}

ZS_INLINE bool zs_grid_has_brick(const zs_brick_grid *grid, unsigned x, unsigned y, unsigned z) {
    return x < grid->bricks[0] && y < grid->bricks[1] && z < grid->bricks[2];
}

// Whether a region that is `side` bricks wide has samples that count as outside.
ZS_INLINE bool zs_region_on_border(const zs_brick_grid *grid, zs_region region, unsigned side) {
    bool on_border = false;
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned first = zs_first_sample(grid, region, axis);
        on_border |= first == 0 || first + side * ZS_BRICK_CELLS >= grid->cells[axis];
    }
    return on_border;
}

// Bricks are ordered by this, so that a mesh has the same bytes on every run.
ZS_INLINE zs_u64 zs_brick_number(const zs_brick_grid *grid, unsigned x, unsigned y, unsigned z) {
    return ((zs_u64)z * grid->bricks[1] + y) * grid->bricks[0] + x;
}

ZS_INLINE zs_u64 zs_region_number(const zs_brick_grid *grid, zs_region brick) {
    return zs_brick_number(grid, brick.corner[0], brick.corner[1], brick.corner[2]);
}

// Running totals, kept by tile so that a GPU needs only one pass to make them.
#define ZS_SCAN_TILE 2048

typedef struct zs_sums {
    zs_u64 *within_tile;
    zs_u64 *before_tile;
} zs_sums;

ZS_INLINE zs_u64 zs_sum_before(zs_sums sums, zs_u64 item) {
    return sums.before_tile[item / ZS_SCAN_TILE] + sums.within_tile[item];
}

// The bricks that culling has left.
typedef struct zs_brick_map {
    unsigned *mask; // A bit for each brick number.
    zs_sums ranks;  // Of the bits in each word of the mask.
    zs_region *bricks;
    // Coarse regions that fill the grid, for reading the field where there is no brick. NULL
    // for a small program, or where nothing will be read there.
    zs_region *cover;
    unsigned cover_side;
} zs_brick_map;

// How many regions that are `side` bricks wide the grid has along an axis.
ZS_INLINE unsigned zs_regions_along(const zs_brick_grid *grid, unsigned axis, unsigned side) {
    return (grid->bricks[axis] + side - 1) / side;
}

ZS_INLINE zs_u64 zs_regions_in(const zs_brick_grid *grid, unsigned side) {
    return (zs_u64)zs_regions_along(grid, 0, side) * zs_regions_along(grid, 1, side) *
           zs_regions_along(grid, 2, side);
}

// The region of the cover that holds a brick of the grid.
ZS_INLINE zs_region *zs_cover_at(const zs_brick_grid *grid, const zs_brick_map *map, unsigned x,
                                 unsigned y, unsigned z) {
    unsigned side = map->cover_side;
    unsigned row = z / side * zs_regions_along(grid, 1, side) + y / side;
    return &map->cover[row * zs_regions_along(grid, 0, side) + x / side];
}

ZS_INLINE zs_u64 zs_mask_words(const zs_brick_grid *grid) {
    return (zs_brick_number(grid, 0, 0, grid->bricks[2]) + 31) / 32;
}

// A brick's place in `bricks`, or ZS_NONE if it was culled.
ZS_INLINE unsigned zs_brick_rank(const zs_brick_map *map, zs_u64 number) {
    unsigned bits = map->mask[number / 32];
    unsigned before = (unsigned)zs_sum_before(map->ranks, number / 32);
    return bits >> number % 32 & 1 ? before + zs_count_bits_below(bits, number % 32) : ZS_NONE;
}

// The rank of a brick's neighbour, one step along each axis whose bit is set in `direction`.
ZS_INLINE unsigned zs_neighbour_rank(const zs_brick_grid *grid, const zs_brick_map *map,
                                     zs_region brick, unsigned direction) {
    unsigned x = brick.corner[0] + (direction & 1);
    unsigned y = brick.corner[1] + (direction >> 1 & 1);
    unsigned z = brick.corner[2] + (direction >> 2);
    return zs_grid_has_brick(grid, x, y, z) ? zs_brick_rank(map, zs_brick_number(grid, x, y, z))
                                            : ZS_NONE;
}

#endif
