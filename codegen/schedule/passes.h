// The passes that make a program, in their order. Each fills some of its fields.
#ifndef ZEROSET_SCHEDULE_PASSES_H
#define ZEROSET_SCHEDULE_PASSES_H

#include "codegen/schedule/step.h"

// steps, arguments
bool zs_lower(zs_program *program, zs_error *error);

// statements
bool zs_assign_registers(zs_program *program, zs_error *error);

// segments
bool zs_find_segments(zs_program *program);

// the rules and bands of the segments that join a fold
bool zs_find_bands(zs_program *program);

// lipschitz_estimate
bool zs_estimate_lipschitz(zs_program *program);

// colour rules
bool zs_find_color_rules(zs_program *program);

// units, each with its range alone
bool zs_split(zs_program *program, uint32_t split);

// live values, locations. Also lists the value of every unit's every input, for the next pass.
bool zs_connect_units(zs_program *program, zs_values *inputs);

// kernels, stages
bool zs_plan_stages(zs_program *program, const zs_value *inputs);

#endif
