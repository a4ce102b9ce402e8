// The double-precision evaluator that every other evaluator is tested against. It reads the tree
// and the table's formulas directly, and shares no code with the generator.
#ifndef ZEROSET_MODEL_EVALUATE_REFERENCE_H
#define ZEROSET_MODEL_EVALUATE_REFERENCE_H

#include "engine/model/evaluate/steps.h"

// Writes the field at each of `count` points, given as x, y, z.
bool zs_reference_evaluate(const zs_node *shape, const double *points, size_t count, double *values,
                           zs_error *error);

// What one step gave: a point, or a value in its first place.
typedef struct zs_step_value {
    double numbers[3];
} zs_step_value;

// Fills `values`, which has room for each step of `list`, and returns the last step's value.
double zs_steps_evaluate(const zs_steps *list, const double point[3], zs_step_value *values);

// One of the node's formulas at a point, with these values for its children.
double zs_formula_evaluate(const zs_formula *formula, const zs_node *node, const double point[3],
                           const double operands[ZS_MAX_OPERANDS]);

#endif
