#include <stdlib.h>

#include "codegen/schedule/passes.h"

_Static_assert(ZS_OP_COUNT <= 256, "a statement keeps its operation in one byte");
_Static_assert(sizeof(zs_statement) == 16, "a statement is fetched in one load");

static bool plan_kernels(zs_program *program, uint32_t split, zs_error *error) {
    zs_values inputs = {0};
    bool ok = zs_find_segments(program) && zs_find_bands(program) &&
              zs_estimate_lipschitz(program) && zs_find_color_rules(program) &&
              zs_split(program, split) && zs_connect_units(program, &inputs) &&
              zs_plan_stages(program, inputs.items);
    free(inputs.items);
    return ok || zs_fail_memory(error);
}

zs_program *zs_program_create(const zs_node *shape, uint32_t split, zs_error *error) {
    zs_program *program = calloc(1, sizeof *program);
    if (!program) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    program->shape = shape;
    if (!zs_lower(program, error) || !zs_assign_registers(program, error) ||
        !plan_kernels(program, split, error)) {
        zs_program_destroy(program);
        return NULL;
    }
    return program;
}

void zs_program_destroy(zs_program *program) {
    if (!program) {
        return;
    }
    free(program->statements.items);
    free(program->arguments.items);
    free(program->segments.items);
    free(program->color_rules.items);
    free(program->locations.items);
    free(program->units.items);
    free(program->live_values.items);
    free(program->kernels.items);
    free(program->stages.items);
    free(program->steps.items);
    free(program);
}

const zs_node *zs_program_node(const zs_program *program, uint32_t statement) {
    return program->steps.items[statement].node;
}

bool zs_program_fits_constant_memory(const zs_program *program) {
    return !program->has_tables && program->arguments.count <= ZS_CONSTANT_MEMORY_FLOATS;
}
