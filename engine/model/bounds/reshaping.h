// The bounds rules of operations that reshape space, and so need their children's envelopes in
// their own frame.
#ifndef ZEROSET_MODEL_BOUNDS_RESHAPING_H
#define ZEROSET_MODEL_BOUNDS_RESHAPING_H

#include "engine/model/bounds/envelope.h"

bool zs_reshapes(zs_op op);

// `inner` covers all of the node's children.
zs_envelope zs_reshape_envelope(const zs_node *node, zs_envelope inner);

#endif
