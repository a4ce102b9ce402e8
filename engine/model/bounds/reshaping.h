// The bounds rules of operations that reshape space, and so need their children's envelopes in
// their own frame.
#ifndef ZEROSET_MODEL_BOUNDS_RESHAPING_H
#define ZEROSET_MODEL_BOUNDS_RESHAPING_H

#include "engine/model/bounds/minorant.h"

bool zs_reshapes(zs_op op);

// `inner` covers all of the node's children.
zs_minorant zs_reshape_minorant(const zs_node *node, zs_minorant inner);

#endif
