// A tree laid out as a list of steps, each after those that it reads, so that one loop evaluates
// it. A node that is used twice at the same point is one step.
#ifndef ZEROSET_MODEL_EVALUATE_STEPS_H
#define ZEROSET_MODEL_EVALUATE_STEPS_H

#include "engine/base/array.h"
#include "engine/base/error.h"
#include "engine/model/formula.h"
#include "engine/model/tree.h"

typedef enum zs_step_kind {
    ZS_STEP_START, // The point that is asked about: always step 0.
    ZS_STEP_POINT, // The point at which a warp or a transform reads its child.
    ZS_STEP_VALUE, // A function's value, one binary operation, or a transform's scaled value.
} zs_step_kind;

typedef struct zs_step {
    const zs_node *node;
    uint32_t point;                     // The step that gives its x, y and z.
    uint32_t operands[ZS_MAX_OPERANDS]; // The steps that give a, b and c; 0 where there is none.
    zs_step_kind kind;
    uint8_t color_operand; // As zs_color_operand gives it. Pruning must keep that operand.
} zs_step;

// The last step gives the shape's value.
typedef ZS_ARRAY(zs_step) zs_steps;

// The caller frees the items, even after a failure.
bool zs_steps_create(const zs_node *shape, zs_steps *steps, zs_error *error);

#endif
