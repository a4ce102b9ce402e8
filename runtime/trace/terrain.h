// The field as rays meet it: the bricks that culling has left, each with its pruned tape, and
// within each brick a bit for every block of 2 x 2 x 2 cells. Like all of this folder's headers, it
// compiles as C and as CUDA. A place is in cells from the grid's origin.
//
// With ZS_FIELD_ONLY, the scene's printed source stands in for the tapes: see evaluator.cuh.
#ifndef ZEROSET_TRACE_TERRAIN_H
#define ZEROSET_TRACE_TERRAIN_H

#include "shared/interpreter.h"
#include "shared/lattice.h"
#include "trace/ray.h"

#define ZS_BLOCK_CELLS 2
#define ZS_BRICK_BLOCKS 64

// One thread's registers, at a stride so that the threads of a GPU can interleave theirs.
typedef struct zs_workspace {
    float *values;
    unsigned value_stride;
    zs_dual *duals; // Two for each register.
    unsigned dual_stride;
} zs_workspace;

typedef struct zs_terrain {
    zs_code code;
    zs_lattice lattice;
    zs_brick_map map;
    unsigned brick_count;
    zs_u64 *blocks; // For each brick, the blocks in which the field may be negative.
    bool has_color;
    zs_workspace work;
} zs_terrain;

// Whether the field may be negative in this block of a brick.
ZS_INLINE bool zs_survey_block(const zs_terrain *terrain, unsigned brick, unsigned block,
                               zs_interval *registers, unsigned stride) {
    const zs_lattice *lattice = &terrain->lattice;
    zs_region region = terrain->map.bricks[brick];
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned first =
            zs_first_sample(lattice, region, axis) + (block >> 2 * axis & 3) * ZS_BLOCK_CELLS;
        float low = zs_sample_coordinate(lattice, axis, first);
        float high = zs_sample_coordinate(lattice, axis, first + ZS_BLOCK_CELLS);
        registers[axis * stride] = zs_interval_make(low, high, 0);
    }
#ifdef ZS_FIELD_ONLY
    zs_pruner box = {registers, stride};
    return !(zs_field_range(terrain->code, zs_region_tape(region), box).low >= 0);
#else
    return !(zs_interval_run(&terrain->code, zs_region_tape(region), registers, stride).low >= 0);
#endif
}

// The grid's last cell may be longer than the others, and rounding may put a place just outside.
ZS_INLINE unsigned zs_cell_along(const zs_terrain *terrain, unsigned axis, float place) {
    int cell = (int)place;
    int last = (int)terrain->lattice.cells[axis] - 1;
    return (unsigned)(cell < 0 ? 0 : (cell < last ? cell : last));
}

// ZS_NONE if the surface does not cross the brick there.
ZS_INLINE unsigned zs_terrain_brick(const zs_terrain *terrain, zs_xyz place) {
    zs_u64 number =
        zs_brick_number(&terrain->lattice, zs_cell_along(terrain, 0, place.x) / ZS_BRICK_CELLS,
                        zs_cell_along(terrain, 1, place.y) / ZS_BRICK_CELLS,
                        zs_cell_along(terrain, 2, place.z) / ZS_BRICK_CELLS);
    bool listed = terrain->map.mask[number / 32] >> number % 32 & 1;
    return listed ? zs_brick_rank(&terrain->map, number) : ZS_NONE;
}

ZS_INLINE bool zs_terrain_may_be_solid(const zs_terrain *terrain, unsigned brick, zs_xyz place) {
    unsigned x = zs_cell_along(terrain, 0, place.x) / ZS_BLOCK_CELLS & 3;
    unsigned y = zs_cell_along(terrain, 1, place.y) / ZS_BLOCK_CELLS & 3;
    unsigned z = zs_cell_along(terrain, 2, place.z) / ZS_BLOCK_CELLS & 3;
    return terrain->blocks[brick] >> (x | y << 2 | z << 4) & 1;
}

ZS_INLINE zs_xyz zs_terrain_point(const zs_terrain *terrain, zs_xyz place) {
    return zs_xyz_along(zs_xyz_load(terrain->lattice.origin), place, terrain->lattice.cell);
}

ZS_INLINE zs_xyz zs_terrain_place(const zs_terrain *terrain, zs_xyz point) {
    zs_xyz offset = zs_xyz_along(point, zs_xyz_load(terrain->lattice.origin), -1);
    return zs_xyz_scale(offset, 1 / terrain->lattice.cell);
}

ZS_INLINE zs_tape zs_terrain_tape(const zs_terrain *terrain, unsigned brick) {
    return zs_region_tape(terrain->map.bricks[brick]);
}

// Unlike ZS_OUT_OF_LINE, a real call on a GPU too: a ray's thread shares nothing with its warp.
#ifdef __CUDACC__
#define ZS_ONE_COPY static __device__ __noinline__
#else
#define ZS_ONE_COPY ZS_OUT_OF_LINE
#endif

// Out of line, like zs_slope_step, because each copy of an interpreter is slow to compile.
ZS_ONE_COPY float zs_tape_value(const zs_statement *statements, const float *arguments,
                                zs_tape tape, zs_xyz point, float *registers, unsigned stride) {
    const zs_code code = {statements, arguments, 0, 0, 0};
    const float coordinates[3] = {point.x, point.y, point.z};
#ifdef ZS_FIELD_ONLY
    return zs_field_value(code, tape, coordinates, registers);
#else
    return zs_value_at(&code, tape, coordinates, registers, stride);
#endif
}

// In cells.
ZS_INLINE float zs_terrain_value(const zs_terrain *terrain, unsigned brick, zs_xyz place) {
    return zs_tape_value(terrain->code.statements, terrain->code.arguments,
                         zs_terrain_tape(terrain, brick), zs_terrain_point(terrain, place),
                         terrain->work.values, terrain->work.value_stride) /
           terrain->lattice.cell;
}

ZS_ONE_COPY void zs_slope_step(const float *arguments, zs_statement statement, unsigned mode,
                               zs_dual *registers, unsigned stride) {
    const zs_code code = {0, arguments, 0, 0, 0};
    zs_dual_step(&code, statement, mode, registers, stride);
}

ZS_INLINE zs_dual zs_tape_slope(const zs_terrain *terrain, zs_tape tape, zs_xyz point) {
    zs_dual *registers = terrain->work.duals;
#ifdef ZS_FIELD_ONLY
    const float coordinates[3] = {point.x, point.y, point.z};
    return zs_field_slope(terrain->code, tape, coordinates, registers);
#else
    unsigned stride = terrain->work.dual_stride;
    registers[0] = zs_dual_coordinate(point.x, 0);
    registers[stride] = zs_dual_coordinate(point.y, 1);
    registers[2 * stride] = zs_dual_coordinate(point.z, 2);
    unsigned result = 0;
    for (unsigned i = 0; i < tape.length; i++) {
        unsigned word = zs_tape_word(tape, i);
        zs_statement statement = zs_fetch_statement(&terrain->code, zs_word_statement(word));
        zs_slope_step(terrain->code.arguments, statement, zs_word_mode(word), registers, stride);
        result = statement.result;
    }
    return registers[result * stride];
#endif
}

ZS_INLINE zs_xyz zs_terrain_gradient(const zs_terrain *terrain, unsigned brick, zs_xyz place) {
    zs_dual slope =
        zs_tape_slope(terrain, zs_terrain_tape(terrain, brick), zs_terrain_point(terrain, place));
    return zs_xyz_of(slope.dx, slope.dy, slope.dz);
}

#endif
