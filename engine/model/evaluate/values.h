// Evaluates a list of steps at a point, in double precision.
#ifndef ZEROSET_MODEL_EVALUATE_VALUES_H
#define ZEROSET_MODEL_EVALUATE_VALUES_H

#include "engine/model/evaluate/steps.h"

// What one step gave: a point, or a value in its first place.
typedef struct zs_step_value {
    double numbers[3];
} zs_step_value;

// Fills `values`, which has room for each step of `list`, and returns the last step's value.
// `list` is that of `steps`, or a pruned copy of it.
double zs_steps_evaluate(const zs_steps *steps, const zs_step_list *list, const double point[3],
                         zs_step_value *values);

// One of the node's formulas at a point, with these values for its children.
double zs_formula_evaluate(const zs_formula *formula, const zs_node *node, const double point[3],
                           const double operands[ZS_MAX_OPERANDS]);

#endif
