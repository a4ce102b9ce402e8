// Bounds a shape by a rule for each node, without evaluating it.
#ifndef ZEROSET_BOUNDS_RULES_H
#define ZEROSET_BOUNDS_RULES_H

#include "bounds/envelope.h"
#include "zeroset/error.h"

bool zs_rules_envelope(const zs_node *shape, zs_envelope *envelope, zs_error *error);

#endif
