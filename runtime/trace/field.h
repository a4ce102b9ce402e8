// The field's value and gradient within a brick. What finds them is chosen when this is compiled:
//
//   ZS_GENERATED_FIELD   the scene's generated units, along the brick's itinerary
//   ZS_FIELD_ONLY        source that the user has edited, whole: see evaluator.cuh
//   otherwise            the interpreter, along the brick's tape
#ifndef ZEROSET_TRACE_FIELD_H
#define ZEROSET_TRACE_FIELD_H

#include "trace/terrain.h"

// Unlike ZS_OUT_OF_LINE, a real call on a GPU too: a ray's thread shares nothing with its warp.
// Each copy of an interpreter, or of a loop around one, is slow to compile.
#ifdef __CUDACC__
#define ZS_ONE_COPY static __device__ __noinline__
#define ZS_ROLLED _Pragma("unroll 1")
#else
#define ZS_ONE_COPY ZS_OUT_OF_LINE
#define ZS_ROLLED
#endif

ZS_ONE_COPY void zs_slope_step(const float *arguments, zs_statement statement, unsigned mode,
                               zs_dual *registers, unsigned stride) {
    const zs_code code = {0, arguments, 0, 0, 0};
    zs_dual_step(&code, statement, mode, registers, stride);
}

#ifdef ZS_GENERATED_FIELD
ZS_LINKED zs_leg_function *const zs_value_functions[];
ZS_LINKED zs_leg_function *const zs_slope_functions[];

// Leaves the field in its register.
ZS_INLINE void zs_take_legs(const zs_terrain *terrain, unsigned brick, zs_xyz point,
                            zs_leg_function *const *functions, void *registers) {
    const zs_itineraries *all = &terrain->itineraries;
    zs_walk walk = {all->legs + all->first_legs[brick], terrain->code.arguments, all->plan.wires,
                    registers};
    for (unsigned onward = 1; onward; walk.leg += onward) {
        zs_leg leg = *walk.leg;
        onward = leg.onward;
        functions[leg.kernel](walk, point.x, point.y, point.z);
    }
}
#endif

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

ZS_INLINE zs_dual zs_tape_slope(const zs_terrain *terrain, zs_tape tape, zs_xyz point) {
    zs_dual *registers = terrain->work.duals;
#ifdef ZS_FIELD_ONLY
    const float coordinates[3] = {point.x, point.y, point.z};
    return zs_field_slope(terrain->code, tape, coordinates, registers);
#else
    unsigned stride = terrain->work.stride;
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

// In cells.
ZS_INLINE float zs_terrain_value(const zs_terrain *terrain, unsigned brick, zs_xyz place) {
    zs_xyz point = zs_terrain_point(terrain, place);
    float *registers = terrain->work.values;
#ifdef ZS_GENERATED_FIELD
    zs_take_legs(terrain, brick, point, zs_value_functions, registers);
    float value = registers[terrain->code.result * ZS_WALK_STRIDE];
#else
    float value =
        zs_tape_value(terrain->code.statements, terrain->code.arguments,
                      zs_terrain_tape(terrain, brick), point, registers, terrain->work.stride);
#endif
    return value / terrain->lattice.cell;
}

ZS_INLINE zs_xyz zs_terrain_gradient(const zs_terrain *terrain, unsigned brick, zs_xyz place) {
    zs_xyz point = zs_terrain_point(terrain, place);
#ifdef ZS_GENERATED_FIELD
    zs_take_legs(terrain, brick, point, zs_slope_functions, terrain->work.duals);
    zs_dual slope = terrain->work.duals[terrain->code.result * ZS_WALK_STRIDE];
#else
    zs_dual slope = zs_tape_slope(terrain, zs_terrain_tape(terrain, brick), point);
#endif
    return zs_xyz_of(slope.dx, slope.dy, slope.dz);
}

#endif
