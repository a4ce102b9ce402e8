// Spells a call of one row of functions.def, for a switch that is generated from that table.
// It reads the operands from the array `v` and the node's table from `table`.
#ifndef ZEROSET_MODEL_EVALUATE_CALL_H
#define ZEROSET_MODEL_EVALUATE_CALL_H

// NOLINTBEGIN(bugprone-macro-parentheses): these are pieces of an argument list.
#define ZS_OPERANDS_1 v[0]
#define ZS_OPERANDS_2 v[0], v[1]
#define ZS_OPERANDS_3 v[0], v[1], v[2]
#define ZS_OPERANDS_4 v[0], v[1], v[2], v[3]
#define ZS_TABLE_false
#define ZS_TABLE_true table->numbers,
// NOLINTEND(bugprone-macro-parentheses)

#endif
