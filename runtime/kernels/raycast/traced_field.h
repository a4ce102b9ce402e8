// The field as rays meet it: the bricks that culling has left, each with its pruned tape, and
// within each brick a bit for every block of 2 x 2 x 2 cells. Like all of this folder's headers, it
// compiles as C and as CUDA. A place is in cells from the grid's origin.
#ifndef ZEROSET_KERNELS_RAYCAST_TRACED_FIELD_H
#define ZEROSET_KERNELS_RAYCAST_TRACED_FIELD_H

#include "runtime/kernels/raycast/ray.h"
#include "runtime/kernels/tape/bricks.h"
#include "runtime/kernels/tape/interpreter.h"

// Unlike ZS_OUT_OF_LINE, a real call on a GPU too: a ray's thread shares nothing with its warp.
// Each copy of an interpreter is slow to compile.
#ifdef __CUDACC__
#define ZS_CALLED static __device__ __noinline__
#else
#define ZS_CALLED ZS_OUT_OF_LINE
#endif

#define ZS_BLOCK_CELLS 2
#define ZS_BRICK_BLOCKS 64

// One thread's registers, at a stride so that the threads of a GPU can interleave theirs.
typedef struct zs_workspace {
    float *values;
    zs_dual *duals; // Two for each register.
    unsigned stride;
} zs_workspace;

typedef struct zs_traced_field {
    zs_code code;
    zs_brick_grid grid;
    zs_brick_map map;
    unsigned brick_count;
    zs_u64 *blocks; // For each brick, the blocks in which the field may be negative.
    bool has_color;
    const zs_color_rule *color_rules;
    zs_workspace work;
} zs_traced_field;

// The grid's last cell may be longer than the others, and rounding may put a place just outside.
ZS_INLINE unsigned zs_cell_along(const zs_traced_field *traced, unsigned axis, float place) {
    int cell = (int)place;
    int last = (int)traced->grid.cells[axis] - 1;
    return (unsigned)(cell < 0 ? 0 : (cell < last ? cell : last));
}

// ZS_NONE if the surface does not cross the brick there.
ZS_INLINE unsigned zs_traced_brick(const zs_traced_field *traced, zs_xyz place) {
    zs_u64 number =
        zs_brick_number(&traced->grid, zs_cell_along(traced, 0, place.x) / ZS_BRICK_CELLS,
                        zs_cell_along(traced, 1, place.y) / ZS_BRICK_CELLS,
                        zs_cell_along(traced, 2, place.z) / ZS_BRICK_CELLS);
    bool listed = traced->map.mask[number / 32] >> number % 32 & 1;
    return listed ? zs_brick_rank(&traced->map, number) : ZS_NONE;
}

ZS_INLINE bool zs_traced_may_be_solid(const zs_traced_field *traced, unsigned brick, zs_xyz place) {
    unsigned x = zs_cell_along(traced, 0, place.x) / ZS_BLOCK_CELLS & 3;
    unsigned y = zs_cell_along(traced, 1, place.y) / ZS_BLOCK_CELLS & 3;
    unsigned z = zs_cell_along(traced, 2, place.z) / ZS_BLOCK_CELLS & 3;
    return traced->blocks[brick] >> (x | y << 2 | z << 4) & 1;
}

ZS_INLINE zs_xyz zs_traced_point(const zs_traced_field *traced, zs_xyz place) {
    return zs_xyz_along(zs_xyz_load(traced->grid.origin), place, traced->grid.cell);
}

ZS_INLINE zs_xyz zs_traced_place(const zs_traced_field *traced, zs_xyz point) {
    zs_xyz offset = zs_xyz_along(point, zs_xyz_load(traced->grid.origin), -1);
    return zs_xyz_scale(offset, 1 / traced->grid.cell);
}

ZS_INLINE zs_tape zs_traced_tape(const zs_traced_field *traced, unsigned brick) {
    return zs_region_tape(traced->map.bricks[brick]);
}

#endif
