// The field as rays meet it: a brick map, with a pruned tape for each brick that culling has left,
// and within each an occupancy bit for every block of 2 x 2 x 2 cells. Space that these show as
// empty is so by interval arithmetic, so skipping it misses nothing. A place is in cells from the
// grid's origin.
#ifndef ZEROSET_KERNELS_RAYCAST_TRACED_FIELD_H
#define ZEROSET_KERNELS_RAYCAST_TRACED_FIELD_H

#include "runtime/kernels/scalar.h"
#include "runtime/kernels/tape/bricks.h"
#include "runtime/kernels/tape/evaluator.h"

#define ZS_BLOCK_CELLS 2
#define ZS_BRICK_BLOCKS 64

// One thread's registers, at a stride so that the threads of a GPU can interleave theirs.
typedef struct zs_workspace {
    float *values;
    zs_dual *duals; // Two for each register.
    unsigned stride;
    // On a CPU: those of evaluator.h, built for its widest instruction set.
    float (*value)(const zs_code *code, zs_tape tape, const float point[3], float *registers);
    zs_dual (*gradient)(const zs_code *code, zs_tape tape, const float point[3],
                        zs_dual *registers);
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

// Each copy of an interpreter is slow to compile, so a GPU calls one. These take no pointer into
// the traced field, which would keep all of it out of registers.
#ifdef __CUDACC__
ZS_CALLED float zs_call_value(const zs_statement *statements, const float *arguments, zs_tape tape,
                              zs_xyz point, float *registers) {
    const zs_code code = {statements, arguments};
    const float coordinates[3] = {point.x, point.y, point.z};
    return zs_field_value(&code, tape, coordinates, registers);
}

ZS_CALLED zs_dual zs_call_gradient(const zs_statement *statements, const float *arguments,
                                   zs_tape tape, zs_xyz point, zs_dual *registers) {
    const zs_code code = {statements, arguments};
    const float coordinates[3] = {point.x, point.y, point.z};
    return zs_field_gradient(&code, tape, coordinates, registers);
}

#define ZS_READ_TRACED(traced, what, tape, point, registers)                                       \
    zs_call_##what((traced)->code.statements, (traced)->code.arguments, tape, point, registers)
#else
#define ZS_READ_TRACED(traced, what, tape, point, registers)                                       \
    (traced)->work.what(&(traced)->code, tape, (float[]){(point).x, (point).y, (point).z},         \
                        registers)
#endif

// In cells.
ZS_INLINE float zs_traced_value(const zs_traced_field *traced, unsigned brick, zs_xyz place) {
    zs_xyz point = zs_traced_point(traced, place);
    zs_tape tape = zs_traced_tape(traced, brick);
    return ZS_READ_TRACED(traced, value, tape, point, traced->work.values) / traced->grid.cell;
}

ZS_INLINE zs_xyz zs_traced_gradient(const zs_traced_field *traced, unsigned brick, zs_xyz place) {
    zs_xyz point = zs_traced_point(traced, place);
    zs_tape tape = zs_traced_tape(traced, brick);
    zs_dual field = ZS_READ_TRACED(traced, gradient, tape, point, traced->work.duals);
    return zs_xyz_of(field.dx, field.dy, field.dz);
}

// Whether the field may be negative in this block of a brick.
ZS_INLINE bool zs_may_be_occupied(const zs_traced_field *traced, unsigned brick, unsigned block,
                                  zs_interval *registers) {
    const zs_brick_grid *grid = &traced->grid;
    zs_region region = traced->map.bricks[brick];
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned first =
            zs_first_sample(grid, region, axis) + (block >> 2 * axis & 3) * ZS_BLOCK_CELLS;
        float low = zs_sample_coordinate(grid, axis, first);
        float high = zs_sample_coordinate(grid, axis, first + ZS_BLOCK_CELLS);
        registers[axis * ZS_REGISTER_STRIDE] = zs_interval_make(low, high, 0);
    }
    return !(zs_field_bound(&traced->code, zs_region_tape(region), registers).low >= 0);
}

#endif
