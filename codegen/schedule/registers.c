// Gives each value a register, and takes it back after the value's last reader.
#include <limits.h>
#include <stdlib.h>

#include "codegen/schedule/passes.h"

// The register freed last is the first to be used again. So sub-trees of like structure get
// registers in the same pattern wherever they stand, and can share a kernel.
typedef struct pool {
    ZS_ARRAY(uint32_t) spare;
    uint32_t size;
} pool;

typedef struct allocation {
    pool points;
    pool values;
    uint32_t *slots; // Each step's place in its pool.
} allocation;

static pool *pool_of(allocation *state, const zs_ssa_step *step) {
    return step->flags & ZS_WRITES_POINT ? &state->points : &state->values;
}

static bool is_read_later(const zs_value *reads, int index, int count) {
    for (int later = index + 1; later < count; later++) {
        if (zs_value_step(reads[later]) == zs_value_step(reads[index])) {
            return true;
        }
    }
    return false;
}

// The first operand is freed last, so a join takes the register of its accumulator.
static bool free_operands(allocation *state, const zs_ssa_step *steps, uint32_t reader) {
    zs_value reads[ZS_MAX_READS];
    int count = zs_ssa_reads(&steps[reader], reads);
    for (int i = count; i-- > 0;) {
        uint32_t maker = zs_value_step(reads[i]);
        if (steps[maker].last_reader == reader && !is_read_later(reads, i, count) &&
            !zs_array_push(&pool_of(state, &steps[maker])->spare, state->slots[maker])) {
            return false;
        }
    }
    return true;
}

static bool fill_slots(allocation *state, const zs_program *program) {
    for (uint32_t i = 0; i < program->steps.count; i++) {
        if (!free_operands(state, program->steps.items, i)) {
            return false;
        }
        pool *source = pool_of(state, &program->steps.items[i]);
        bool has_spare = source->spare.count > 0;
        state->slots[i] = has_spare ? source->spare.items[--source->spare.count] : source->size++;
    }
    return true;
}

// The input point comes first, then the other points, then the values.
static unsigned short register_of(const allocation *state, const zs_ssa_step *steps,
                                  zs_value value) {
    if (zs_value_is_input(value)) {
        return (unsigned short)value;
    }
    uint32_t step = zs_value_step(value);
    uint32_t place = steps[step].flags & ZS_WRITES_POINT
                         ? 3 * state->slots[step] + zs_value_axis(value)
                         : 3 * state->points.size + state->slots[step];
    return (unsigned short)(ZS_INPUT_REGISTERS + place);
}

static void write_statements(const allocation *state, zs_program *program) {
    const zs_ssa_step *steps = program->steps.items;
    for (uint32_t i = 0; i < program->steps.count; i++) {
        zs_statement statement = {
            .op = (unsigned char)steps[i].op,
            .flags = steps[i].flags,
            .operand_count = steps[i].operand_count,
            .result = register_of(state, steps, zs_value_of(i)),
            .point = register_of(state, steps, steps[i].point),
            .arguments = steps[i].arguments,
        };
        for (int j = 0; j < steps[i].operand_count; j++) {
            statement.operands[j] = register_of(state, steps, steps[i].operands[j]);
        }
        program->statements.items[program->statements.count++] = statement;
        program->binary_count += (statement.flags & ZS_BINARY) != 0;
    }
}

bool zs_assign_registers(zs_program *program, zs_error *error) {
    allocation state = {.slots = calloc(program->steps.count, sizeof *state.slots)};
    bool ok = state.slots && zs_array_reserve(&program->statements, program->steps.count) &&
              fill_slots(&state, program);
    if (ok) {
        write_statements(&state, program);
    }
    program->value_registers = state.values.size;
    program->register_count = ZS_INPUT_REGISTERS + 3 * state.points.size + state.values.size;
    free(state.slots);
    free(state.points.spare.items);
    free(state.values.spare.items);
    if (ok && program->register_count > USHRT_MAX) {
        return zs_fail(error, "the shape needs %u values at once, and at most %d are possible",
                       program->register_count, USHRT_MAX);
    }
    return ok || zs_fail_memory(error);
}
