#include "codegen/schedule/names.h"

#include <stdlib.h>

bool zs_names_create(zs_names *names, const zs_program *program) {
    *names = (zs_names){program, .numbers = calloc(program->register_count, sizeof(uint32_t))};
    return names->numbers != NULL;
}

static int axis_of(const zs_names *names, unsigned holder) {
    uint32_t first_value = names->program->register_count - names->program->value_registers;
    return holder < first_value ? (int)(holder % 3) : -1;
}

static uint32_t *number_of(const zs_names *names, unsigned holder) {
    int axis = axis_of(names, holder);
    return &names->numbers[axis < 0 ? holder : holder - (unsigned)axis];
}

zs_name zs_name_of(const zs_names *names, unsigned holder) {
    return (zs_name){*number_of(names, holder), axis_of(names, holder)};
}

static void forget(zs_names *names, unsigned holder) {
    *number_of(names, holder) = holder < ZS_INPUT_REGISTERS ? 0 : ZS_NONE;
}

static void introduce(zs_names *names, unsigned holder) {
    uint32_t *number = number_of(names, holder);
    if (*number == ZS_NONE) {
        *number = axis_of(names, holder) < 0 ? names->value_count++ : names->point_count++;
    }
}

static void for_each_register(zs_names *names, uint32_t begin, uint32_t end,
                              void (*action)(zs_names *, unsigned)) {
    for (uint32_t i = begin; i < end; i++) {
        const zs_statement *statement = &names->program->statements.items[i];
        action(names, statement->point);
        for (int j = 0; j < statement->operand_count; j++) {
            action(names, statement->operands[j]);
        }
        action(names, statement->result);
    }
}

void zs_names_assign(zs_names *names, uint32_t begin, uint32_t end) {
    names->value_count = 0;
    names->point_count = 1;
    for_each_register(names, begin, end, forget);
    for_each_register(names, begin, end, introduce);
}
