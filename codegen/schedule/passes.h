// The passes that make a program, in their order. Each fills some of its fields.
//
// Only the bands and the Lipschitz estimate may read the shape's numbers. What the rest make is
// kept for every shape of the same structure.
#ifndef ZEROSET_SCHEDULE_PASSES_H
#define ZEROSET_SCHEDULE_PASSES_H

#include "codegen/schedule/step.h"

// steps, and the sources of arguments
bool zs_lower(zs_program *program, zs_error *error);

// statements
bool zs_assign_registers(zs_program *program, zs_error *error);

// segments
bool zs_find_segments(zs_program *program);

// colour rules
bool zs_find_color_rules(zs_program *program);

// units, each with its statements alone
bool zs_split(zs_program *program, uint32_t split);

// live values, locations. Also lists the value of every unit's every input, for the next pass.
bool zs_connect_units(zs_program *program, zs_values *inputs);

// kernels, stages
bool zs_plan_stages(zs_program *program, const zs_value *inputs);

// the rules and bands of the segments that belong to an n-ary operation
bool zs_find_bands(zs_program *program);

// lipschitz_estimate
bool zs_estimate_lipschitz(zs_program *program);

#endif
