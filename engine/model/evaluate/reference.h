// The double-precision evaluator that every other evaluator is tested against. It reads the tree
// and the table's formulas directly, and shares no code with the generator.
#ifndef ZEROSET_MODEL_EVALUATE_REFERENCE_H
#define ZEROSET_MODEL_EVALUATE_REFERENCE_H

#include "engine/base/error.h"
#include "engine/model/tree.h"

// Writes the field at each of `count` points, given as x, y, z.
bool zs_reference_evaluate(const zs_node *shape, const double *points, size_t count, double *values,
                           zs_error *error);

#endif
