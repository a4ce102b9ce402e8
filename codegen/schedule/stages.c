// Gives units of like structure one kernel, and orders the launches.
#include <stdlib.h>

#include "codegen/schedule/names.h"
#include "codegen/schedule/passes.h"
#include "engine/base/index_map.h"
#include "engine/model/operand_order.h"

typedef struct chain {
    uint32_t kernel;
    uint32_t level;
    uint32_t stage;
} chain;

typedef struct planner {
    zs_program *program;
    zs_names names;
    zs_index_map kernel_places;
    ZS_ARRAY(chain) chains;
} planner;

static uint64_t mix_name(uint64_t hash, const zs_names *names, unsigned holder) {
    zs_name name = zs_name_of(names, holder);
    return zs_hash_mix(hash, (uint64_t)name.number << 2 | (uint64_t)(name.axis + 1));
}

// Covers all that the unit's source text depends on.
static uint64_t unit_structure(const planner *state, const zs_unit *unit) {
    const zs_program *program = state->program;
    uint64_t hash = zs_hash_mix(unit->input_count, unit->output_count);
    for (uint32_t i = unit->begin; i < unit->end; i++) {
        const zs_statement *statement = &program->statements.items[i];
        hash = zs_hash_mix(hash, (uint64_t)program->locations.items[i].guard << 16 |
                                     statement->op << 8 | statement->flags);
        hash = mix_name(hash, &state->names, statement->result);
        hash = mix_name(hash, &state->names, statement->point);
        for (int j = 0; j < statement->operand_count; j++) {
            hash = mix_name(hash, &state->names, statement->operands[j]);
        }
    }
    for (int i = 0; i < unit->input_count + unit->output_count; i++) {
        hash =
            mix_name(hash, &state->names, program->live_values.items[unit->live_values + i].holder);
    }
    return hash;
}

static bool find_kernel(planner *state, uint32_t unit_index, uint32_t *kernel_index) {
    zs_program *program = state->program;
    const zs_unit *unit = &program->units.items[unit_index];
    zs_names_assign(&state->names, unit->begin, unit->end);
    zs_kernel kernel = {unit_structure(state, unit), unit_index,
                        .registers = state->names.value_count, .carried_input = ZS_NONE};
    if (zs_index_map_find(&state->kernel_places, kernel.structure, kernel_index)) {
        return true;
    }
    for (uint32_t i = unit->begin; i < unit->end; i++) {
        kernel.cost += program->steps.items[i].cost;
    }
    *kernel_index = (uint32_t)program->kernels.count;
    return zs_array_push(&program->kernels, kernel) &&
           zs_index_map_add(&state->kernel_places, kernel.structure, *kernel_index);
}

static const zs_unit *maker_of(const zs_program *program, zs_value value) {
    return &program->units.items[program->locations.items[zs_value_step(value)].unit];
}

// A unit continues the chain of one that runs the same kernel and works for it alone.
static uint32_t find_chain(planner *state, const zs_unit *unit, uint32_t kernel_index,
                           const zs_value *inputs) {
    zs_kernel *kernel = &state->program->kernels.items[kernel_index];
    for (uint32_t i = 0; unit->output_count == 1 && i < unit->input_count; i++) {
        const zs_unit *maker = maker_of(state->program, inputs[i]);
        if (state->chains.items[maker->chain].kernel == kernel_index &&
            zs_is_read_only_by(state->program, inputs[i], unit) &&
            (kernel->carried_input == ZS_NONE || kernel->carried_input == i)) {
            kernel->carried_input = i;
            return maker->chain;
        }
    }
    return ZS_NONE;
}

static bool place_unit(planner *state, uint32_t unit_index, const zs_value *inputs) {
    zs_unit *unit = &state->program->units.items[unit_index];
    uint32_t kernel = 0;
    if (!find_kernel(state, unit_index, &kernel)) {
        return false;
    }
    state->program->kernels.items[kernel].unit_count++;
    unit->chain = find_chain(state, unit, kernel, inputs);
    if (unit->chain == ZS_NONE) {
        unit->chain = (uint32_t)state->chains.count;
        if (!zs_array_push(&state->chains, (chain){.kernel = kernel})) {
            return false;
        }
    }
    chain *own = &state->chains.items[unit->chain];
    for (uint32_t i = 0; i < unit->input_count; i++) {
        const chain *source = &state->chains.items[maker_of(state->program, inputs[i])->chain];
        if (source != own && source->level >= own->level) {
            own->level = source->level + 1;
        }
    }
    return true;
}

static int by_level_and_kernel(const void *left, const void *right) {
    const chain *a = *(chain *const *)left;
    const chain *b = *(chain *const *)right;
    if (a->level != b->level) {
        return a->level < b->level ? -1 : 1;
    }
    return (a->kernel > b->kernel) - (a->kernel < b->kernel);
}

static bool add_to_stage(zs_program *program, chain *next) {
    size_t count = program->stages.count;
    const zs_stage *last = count > 0 ? &program->stages.items[count - 1] : NULL;
    bool same_level = last && last->level == next->level;
    if (same_level && last->kernel == next->kernel) {
        next->stage = (uint32_t)count - 1;
        return true;
    }
    next->stage = (uint32_t)count;
    zs_stage stage = {next->kernel, next->level, .rank = same_level ? last->rank + 1 : 0};
    return zs_array_push(&program->stages, stage);
}

static bool group_stages(planner *state) {
    zs_program *program = state->program;
    chain **order = calloc(state->chains.count + 1, sizeof *order);
    bool ok = order != NULL;
    for (size_t i = 0; ok && i < state->chains.count; i++) {
        order[i] = &state->chains.items[i];
    }
    if (ok) {
        qsort(order, state->chains.count, sizeof *order, by_level_and_kernel);
    }
    for (size_t i = 0; ok && i < state->chains.count; i++) {
        ok = add_to_stage(program, order[i]);
    }
    for (size_t i = 0; ok && i < program->units.count; i++) {
        zs_unit *unit = &program->units.items[i];
        unit->stage = state->chains.items[unit->chain].stage;
        program->stages.items[unit->stage].unit_count++;
    }
    free(order);
    return ok;
}

bool zs_plan_stages(zs_program *program, const zs_value *inputs) {
    planner state = {.program = program};
    bool ok = zs_names_create(&state.names, program) && zs_array_reserve(&state.chains, 1);
    for (uint32_t i = 0; ok && i < program->units.count; i++) {
        ok = place_unit(&state, i, inputs);
        inputs += program->units.items[i].input_count;
    }
    ok = ok && group_stages(&state);
    free(state.names.numbers);
    free(state.chains.items);
    zs_index_map_free(&state.kernel_places);
    return ok;
}
