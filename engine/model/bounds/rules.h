// Bounds a shape by a rule for each node, without evaluating it.
#ifndef ZEROSET_MODEL_BOUNDS_RULES_H
#define ZEROSET_MODEL_BOUNDS_RULES_H

#include "engine/base/error.h"
#include "engine/model/bounds/minorant.h"

// A formula has no rule. With `searches_formulas` each is searched in its own frame, where
// intervals are far tighter than through a twist above it; the envelope's box is then still right,
// but its slope is not.
bool zs_rules_minorant(const zs_node *shape, bool searches_formulas, zs_minorant *envelope,
                       zs_error *error);

#endif
