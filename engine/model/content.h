// Digests of shapes, by which results are kept from one run of a scene to the next.
#ifndef ZEROSET_MODEL_CONTENT_H
#define ZEROSET_MODEL_CONTENT_H

#include "engine/model/tree.h"

// Adds all that is in the shape, with its numbers, its tables and which of its nodes are shared,
// but not where it was made or what else its tree holds. False when memory runs out.
bool zs_hasher_add_shape(zs_hasher *hasher, const zs_node *shape);

// Adds the shape without its numbers and tables, but with its nodes' ids. `nodes` is its list from
// zs_tree_nodes.
void zs_hasher_add_structure(zs_hasher *hasher, const zs_node *shape, const zs_node *const *nodes);

#endif
