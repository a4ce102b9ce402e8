// Guesses how fast the field changes at most. It need not be right: the mesher checks what it
// finds, and a guess that is too low only costs time.
#include <math.h>
#include <stdlib.h>

#include "codegen/schedule/passes.h"

// A formula's distance is often the root of a sum of squares. On the way, this is the root's slope.
typedef struct guess {
    float slope; // Infinite if there is no telling.
    bool is_squared;
} guess;

static const guess unknown = {INFINITY, false};

static guess guess_at(const guess *guesses, zs_value value) {
    return zs_value_is_input(value) ? (guess){1, false} : guesses[zs_value_step(value)];
}

static guess guess_of_formula(zs_op op, float number, guess a, guess b) {
    switch (op) {
    case ZS_OP_CONSTANT:
        return (guess){0, false};
    case ZS_OP_ADD:
    case ZS_OP_SUB:
        return a.is_squared == b.is_squared ? (guess){hypotf(a.slope, b.slope), a.is_squared}
                                            : unknown;
    case ZS_OP_ADD_NUMBER:
    case ZS_OP_NUMBER_SUB:
        return a;
    case ZS_OP_MUL_NUMBER:
        return a.is_squared || number == 0 ? unknown : (guess){a.slope * fabsf(number), false};
    case ZS_OP_DIV_NUMBER:
        return a.is_squared || number == 0 ? unknown : (guess){a.slope / fabsf(number), false};
    case ZS_OP_SQUARE:
        return a.is_squared ? unknown : (guess){a.slope, true};
    case ZS_OP_SQRT:
        return a.is_squared ? (guess){a.slope, false} : unknown;
    case ZS_OP_SIN:
    case ZS_OP_COS:
        return a.is_squared ? unknown : a;
    default:
        return unknown;
    }
}

// Leaves are taken for distances. A scale's PLACE and RESCALE cancel, so both are passed over.
static guess guess_of_step(const zs_program *program, const zs_ssa_step *step,
                           const guess *guesses) {
    const zs_operation *operation = &zs_operations[step->op];
    guess a = guess_at(guesses, step->operands[0]);
    guess b = step->operand_count > 1 ? guess_at(guesses, step->operands[1]) : a;
    if (step->flags & ZS_READS_POINT) {
        bool bends =
            operation->kind == ZS_KIND_WARP && step->op != ZS_OP_MOVE && step->op != ZS_OP_PLACE;
        return bends || step->operand_count > 0 ? unknown : guess_at(guesses, step->point);
    }
    if (operation->choice || operation->carry == ZS_CARRY_SAME ||
        (operation->carry && !operation->scalar)) {
        return a.is_squared || b.is_squared ? unknown : (guess){fmaxf(a.slope, b.slope), false};
    }
    bool has_number = step->arguments < program->arguments.count;
    return guess_of_formula(step->op, has_number ? program->arguments.items[step->arguments] : 0, a,
                            b);
}

bool zs_estimate_lipschitz(zs_program *program) {
    guess *guesses = calloc(program->steps.count, sizeof *guesses);
    if (!guesses) {
        return false;
    }
    guess last = unknown;
    float allowance = 1;
    for (size_t i = 0; i < program->steps.count; i++) {
        last = guesses[i] = guess_of_step(program, &program->steps.items[i], guesses);
        // A fillet or a chamfer is steeper than its operands where they face the same way.
        allowance =
            zs_operations[program->steps.items[i].op].reach == ZS_REACH_LEVEL ? 2 : allowance;
    }
    program->lipschitz_estimate = last.is_squared ? INFINITY : allowance * last.slope;
    free(guesses);
    return true;
}
