// Bounds a shape by a rule for each node, without evaluating it.
#ifndef ZEROSET_MODEL_BOUNDS_RULES_H
#define ZEROSET_MODEL_BOUNDS_RULES_H

#include "engine/base/box.h"
#include "engine/base/error.h"
#include "engine/model/tree.h"

// A lower bound on the field. At a point that lies a distance d past the box on some axis, the
// field is at least rate * d - slack. Sides may be infinite, and the box may be inside out.
typedef struct zs_minorant {
    zs_box box;
    double rate;
    double slack;
    bool is_tight; // The solid touches every side, so a search would gain nothing.
} zs_minorant;

// The box that holds the solid.
zs_box zs_minorant_box(const zs_minorant *minorant);

// A formula has no rule. With `searches_formulas` each is searched in its own frame, where
// intervals are far tighter than through a twist above it; the minorant's box is then still right,
// but its rate is not.
bool zs_rules_minorant(const zs_node *shape, bool searches_formulas, zs_minorant *minorant,
                       zs_error *error);

#endif
