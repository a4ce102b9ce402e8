// Names one use of a node, which may have many, by the way down to it from the root.
#ifndef ZEROSET_MODEL_EVALUATE_TREE_PATH_H
#define ZEROSET_MODEL_EVALUATE_TREE_PATH_H

#include "engine/base/array.h"
#include "engine/base/error.h"
#include "engine/model/tree.h"

// The child to take at each node. A zeroed route names the root. Its owner frees `items`.
typedef ZS_ARRAY(uint32_t) zs_tree_path;

// False when memory runs out.
bool zs_tree_path_copy(zs_tree_path *to, const zs_tree_path *from);

// Whether this child is a shape of its own, and not a step of a formula.
bool zs_tree_path_can_take(const zs_node *node, uint32_t child);

// The shape at the route's end, or NULL if this tree has no such route.
const zs_node *zs_tree_path_follow(const zs_node *root, const zs_tree_path *route);

// That shape alone, still moved and deformed as it is in the whole. Adds nodes to `tree`.
const zs_node *zs_tree_path_isolate(zs_tree *tree, const zs_node *root, const zs_tree_path *route,
                                    zs_error *error);

// Extends the route down to the primitive or formula that makes the surface at `point`.
bool zs_tree_path_pick(const zs_node *root, const double point[3], zs_tree_path *route,
                       zs_error *error);

#endif
