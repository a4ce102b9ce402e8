// The order in which a wide fold joins its children. It depends on their structure alone.
#ifndef ZEROSET_MODEL_OPERAND_ORDER_H
#define ZEROSET_MODEL_OPERAND_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/base/hash.h"

// A fold with at least this many children is wide.
enum {
    ZS_WIDE_NARY = 8
};

typedef struct zs_operand_key {
    uint64_t structure;
    uint32_t sethi_ullman;
    uint32_t place; // Its position as given, counted from 0.
} zs_operand_key;

// Sorts the largest Sethi-Ullman number first, which keeps few values alive, and like members
// together, so that one loop joins them. Like members are scattered: taken in a row, each would be
// a little nearer than the last and none could be pruned. False when memory runs out.
bool zs_order_operands(zs_operand_key *members, size_t count);

#endif
