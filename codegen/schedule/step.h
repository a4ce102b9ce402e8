// Statements before they have registers, in static single assignment (SSA) form: each value is
// named by the step that makes it.
#ifndef ZEROSET_SCHEDULE_STEP_H
#define ZEROSET_SCHEDULE_STEP_H

#include "codegen/schedule/program.h"

// Four names for each step: one value, or the x, y and z of a point. The input point is 0, 1, 2.
typedef uint32_t zs_value;
typedef ZS_ARRAY(zs_value) zs_values;

enum {
    ZS_MAX_READS = 3 + ZS_MAX_OPERANDS
};

typedef struct zs_ssa_step {
    uint32_t node; // Its id.
    // Which use of that node it finishes or combines: its place in the pre-order of the tree, with
    // every use counted. It means nothing if the shape's `expanded_size` has overflowed.
    uint32_t use;
    zs_op op;
    uint8_t flags; // Of zs_statement_flag.
    uint8_t operand_count;
    zs_value point; // Its x.
    zs_value operands[ZS_MAX_OPERANDS];
    uint32_t arguments;
    uint32_t cost;
    // The steps that the node's whole sub-tree takes. Only the last step of an n-ary operation ends
    // them.
    uint32_t subtree_begin;
    uint32_t subtree_end;
    uint32_t first_reader; // ZS_NONE for the last step.
    uint32_t last_reader;
} zs_ssa_step;

static inline zs_value zs_value_of(uint32_t step) {
    return 4 * (step + 1);
}

static inline bool zs_value_is_input(zs_value value) {
    return value < 4;
}

static inline uint32_t zs_value_step(zs_value value) {
    return value / 4 - 1;
}

static inline uint32_t zs_value_axis(zs_value value) {
    return value % 4;
}

static inline uint32_t zs_ssa_width(const zs_ssa_step *step) {
    return step->flags & ZS_WRITES_POINT ? 3 : 1;
}

// Lists the values of other steps that one reads, and returns how many.
static inline int zs_ssa_reads(const zs_ssa_step *step, zs_value reads[ZS_MAX_READS]) {
    int count = 0;
    bool reads_point = (step->flags & ZS_READS_POINT) && !zs_value_is_input(step->point);
    for (int axis = 0; reads_point && axis < 3; axis++) {
        reads[count++] = step->point + axis;
    }
    for (int i = 0; i < step->operand_count; i++) {
        if (!zs_value_is_input(step->operands[i])) {
            reads[count++] = step->operands[i];
        }
    }
    return count;
}

// For a value of a step, once there are statements.
static inline unsigned short zs_value_register(const zs_program *program, zs_value value) {
    return program->statements.items[zs_value_step(value)].result + zs_value_axis(value);
}

static inline bool zs_is_read_only_by(const zs_program *program, zs_value value,
                                      const zs_unit *unit) {
    const zs_ssa_step *maker = &program->steps.items[zs_value_step(value)];
    return maker->first_reader >= unit->begin && maker->last_reader < unit->end;
}

#endif
