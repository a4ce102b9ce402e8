// Builds the steps of a formula from numbers and earlier steps, for tapes and traced functions.
#ifndef ZEROSET_MODEL_EXPRESSION_H
#define ZEROSET_MODEL_EXPRESSION_H

#include "engine/model/tree.h"

// A step, or a number when `node` is NULL.
typedef struct zs_operand {
    const zs_node *node;
    double number;
} zs_operand;

// Like the tree's own functions, these return NULL when memory runs out.

// The operand as a step.
const zs_node *zs_expression_node(zs_tree *tree, zs_operand operand, zs_source source);

// Applies a scalar operation, or an n-ary operation to two operands. A number becomes an argument
// of the new step where the table has a row for that.
const zs_node *zs_expression_apply(zs_tree *tree, zs_op op, const zs_operand *operands,
                                   zs_source source);

#endif
