// Finds what enters and leaves each unit, and which of its statements share a guard.
#include "codegen/schedule/passes.h"

static bool is_connected(const zs_program *program, const zs_unit *unit, unsigned short holder) {
    for (size_t i = unit->live_values; i < program->live_values.count; i++) {
        if (program->live_values.items[i].holder == holder) {
            return true;
        }
    }
    return false;
}

// In the order of their first use.
static bool add_inputs(zs_program *program, zs_unit *unit, zs_values *inputs) {
    for (uint32_t step = unit->begin; step < unit->end; step++) {
        zs_value reads[ZS_MAX_READS];
        int count = zs_ssa_reads(&program->steps.items[step], reads);
        for (int i = 0; i < count; i++) {
            zs_live_value live_value = {.holder = zs_value_register(program, reads[i])};
            if (zs_value_step(reads[i]) >= unit->begin ||
                is_connected(program, unit, live_value.holder)) {
                continue;
            }
            if (!zs_array_push(&program->live_values, live_value) ||
                !zs_array_push(inputs, reads[i])) {
                return false;
            }
            unit->input_count++;
        }
    }
    return true;
}

// Moves `input` past the next one that no other unit reads, and returns it counted from 1.
static unsigned short next_spent_input(const zs_program *program, const zs_unit *unit,
                                       const zs_value *inputs, unsigned short *input) {
    while (*input < unit->input_count) {
        if (zs_is_read_only_by(program, inputs[(*input)++], unit)) {
            return *input;
        }
    }
    return 0;
}

// The last statement's first.
static bool add_outputs(zs_program *program, zs_unit *unit, const zs_value *inputs) {
    unsigned short input = 0;
    for (uint32_t i = unit->end; i-- > unit->begin;) {
        const zs_ssa_step *step = &program->steps.items[i];
        for (uint32_t axis = 0; step->last_reader >= unit->end && axis < zs_ssa_width(step);
             axis++) {
            zs_live_value live_value = {zs_value_register(program, zs_value_of(i) + axis),
                                        next_spent_input(program, unit, inputs, &input)};
            if (!zs_array_push(&program->live_values, live_value)) {
                return false;
            }
            unit->output_count++;
        }
    }
    return true;
}

// Whether a step is needed exactly when `last` is, given that the steps between them are.
static bool shares_guard(const zs_ssa_step *steps, uint32_t step, uint32_t last) {
    if ((steps[step].flags & ZS_BINARY) || steps[step].last_reader > last) {
        return false;
    }
    if (steps[step].first_reader < last || !(steps[last].flags & ZS_BINARY)) {
        return true;
    }
    return (steps[last].flags & ZS_IN_PLACE) && steps[last].operands[1] == zs_value_of(step);
}

static void locate_statements(zs_program *program, uint32_t unit_index) {
    zs_unit *unit = &program->units.items[unit_index];
    zs_location *locations = program->locations.items;
    for (uint32_t step = unit->end, last = ZS_NONE; step-- > unit->begin;) {
        bool shares = last != ZS_NONE && shares_guard(program->steps.items, step, last);
        last = shares ? last : step;
        locations[step] = (zs_location){unit_index, shares ? ZS_NONE : 0};
    }
    for (uint32_t step = unit->begin; step < unit->end; step++) {
        locations[step].guard = locations[step].guard == ZS_NONE ? ZS_NONE : unit->guard_count++;
    }
}

bool zs_connect_units(zs_program *program, zs_values *inputs) {
    if (!zs_array_reserve(&program->locations, program->steps.count) ||
        !zs_array_reserve(inputs, 1)) {
        return false;
    }
    program->locations.count = program->steps.count;
    for (uint32_t i = 0; i < program->units.count; i++) {
        zs_unit *unit = &program->units.items[i];
        size_t first_input = inputs->count;
        unit->arguments = program->steps.items[unit->begin].arguments;
        unit->live_values = (uint32_t)program->live_values.count;
        if (!add_inputs(program, unit, inputs) ||
            !add_outputs(program, unit, inputs->items + first_input)) {
            return false;
        }
        locate_statements(program, i);
    }
    return true;
}
