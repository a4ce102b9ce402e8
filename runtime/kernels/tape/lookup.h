// Finds the brick, and the shortest tape, that hold at a place.
#ifndef ZEROSET_KERNELS_TAPE_LOOKUP_H
#define ZEROSET_KERNELS_TAPE_LOOKUP_H

#include "runtime/kernels/scalar.h"
#include "runtime/kernels/tape/bricks.h"

// The brick's rank, or ZS_NONE if it was culled or is outside the grid.
ZS_INLINE unsigned zs_brick_at(const zs_brick_grid *grid, const zs_brick_map *map, unsigned x,
                               unsigned y, unsigned z) {
    return zs_grid_has_brick(grid, x, y, z) ? zs_brick_rank(map, zs_brick_number(grid, x, y, z))
                                            : ZS_NONE;
}

// The layer of bricks that holds a coordinate, or ZS_NONE. Comparing floats makes it exact.
ZS_INLINE unsigned zs_layer_at(const zs_brick_grid *grid, float per_cell, unsigned axis,
                               float coordinate) {
    if (!(coordinate >= grid->origin[axis] && coordinate < grid->end[axis])) {
        return ZS_NONE;
    }
    unsigned sample = (unsigned)((coordinate - grid->origin[axis]) * per_cell + 0.5f);
    unsigned nearest = (sample + ZS_BRICK_CELLS / 2) / ZS_BRICK_CELLS;
    unsigned into = sample + 1 - nearest * ZS_BRICK_CELLS;
    if (into > 2) { // Clear of the boundary, on one side or the other.
        return sample / ZS_BRICK_CELLS;
    }
    return nearest - (zs_sample_coordinate(grid, axis, nearest * ZS_BRICK_CELLS) > coordinate);
}

// A brick's tape holds a little beyond it too. This gives the rank of such a brick, or ZS_NONE.
ZS_CALLED unsigned zs_brick_near(const zs_brick_grid *grid, const zs_brick_map *map, float per_cell,
                                 const float point[3]) {
    float reach = grid->dilation / 2; // The rest is for rounding.
    unsigned layers[3][2];
    for (unsigned i = 0; i < 6; i++) {
        layers[i / 2][i % 2] =
            zs_layer_at(grid, per_cell, i / 2, point[i / 2] + (i % 2 ? reach : -reach));
    }
    unsigned rank = ZS_NONE;
    ZS_ROLLED for (unsigned i = 0; i < 8 && rank == ZS_NONE; i++) {
        unsigned z = layers[2][i / 4];
        rank = zs_brick_at(grid, map, layers[0][i % 2], layers[1][i / 2 % 2],
                           z == ZS_NONE ? z : z - grid->first_layer);
    }
    return rank;
}

// `per_cell` is 1 over the grid's cell. `looks_near` is for points that are often on a brick's
// faces.
ZS_INLINE zs_tape zs_tape_at(const zs_code *code, const zs_brick_grid *grid,
                             const zs_brick_map *map, float per_cell, const float point[3],
                             bool looks_near) {
    unsigned x = zs_layer_at(grid, per_cell, 0, point[0]);
    unsigned y = zs_layer_at(grid, per_cell, 1, point[1]);
    unsigned z = zs_layer_at(grid, per_cell, 2, point[2]) - grid->first_layer;
    unsigned rank = zs_brick_at(grid, map, x, y, z);
    rank = rank == ZS_NONE && looks_near ? zs_brick_near(grid, map, per_cell, point) : rank;
    if (rank != ZS_NONE) {
        return zs_region_tape(map->bricks[rank]);
    }
    return map->cover && zs_grid_has_brick(grid, x, y, z)
               ? zs_region_tape(*zs_cover_at(grid, map, x, y, z))
               : zs_tape_of_range(0, code->length);
}

#endif
