#include "engine/model/expression.h"

#include <float.h>
#include <math.h>

static const zs_node *with_number(zs_tree *tree, zs_op op, const zs_node *child, double number,
                                  zs_source source) {
    // Arguments are stored as floats. This keeps math.huge, the usual start of a minimum, finite.
    double argument = fmax(fmin(number, FLT_MAX), -FLT_MAX);
    zs_node_spec recipe = {op, &child, child != NULL, &argument, .source = source};
    return zs_tree_add(tree, &recipe);
}

const zs_node *zs_expression_node(zs_tree *tree, zs_operand operand, zs_source source) {
    return operand.node ? operand.node
                        : with_number(tree, ZS_OP_CONSTANT, NULL, operand.number, source);
}

// The row for `op` with a number on one side, or ZS_OP_COUNT.
static zs_op row_with_number(zs_op op, bool number_is_first) {
    switch (op) {
    case ZS_OP_ADD:
        return ZS_OP_ADD_NUMBER;
    case ZS_OP_SUB:
        return number_is_first ? ZS_OP_NUMBER_SUB : ZS_OP_ADD_NUMBER;
    case ZS_OP_MUL:
        return ZS_OP_MUL_NUMBER;
    case ZS_OP_DIV:
        return number_is_first ? ZS_OP_COUNT : ZS_OP_DIV_NUMBER;
    default:
        return ZS_OP_COUNT;
    }
}

const zs_node *zs_expression_apply(zs_tree *tree, zs_op op, const zs_operand *operands,
                                   zs_source source) {
    size_t count = zs_operations[op].kind == ZS_KIND_NARY ? 2 : (size_t)zs_operations[op].children;
    if (count == 2 && !operands[0].node != !operands[1].node) {
        bool number_is_first = !operands[0].node;
        zs_op row = row_with_number(op, number_is_first);
        double number = operands[number_is_first ? 0 : 1].number;
        if (row != ZS_OP_COUNT) {
            return with_number(tree, row, operands[number_is_first ? 1 : 0].node,
                               op == ZS_OP_SUB && !number_is_first ? -number : number, source);
        }
    }
    // Intervals know that a square is never negative, but not that a product's factors are one.
    if (op == ZS_OP_MUL && operands[0].node && operands[0].node == operands[1].node) {
        op = ZS_OP_SQUARE;
        count = 1;
    }
    const zs_node *children[ZS_MAX_OPERANDS] = {0};
    for (size_t i = 0; i < count; i++) {
        children[i] = zs_expression_node(tree, operands[i], source);
    }
    return zs_tree_add(tree, &(zs_node_spec){op, children, count, .source = source});
}
