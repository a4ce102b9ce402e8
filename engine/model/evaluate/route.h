// Names one use of a node, which may have many, by the way down to it from the root.
#ifndef ZEROSET_MODEL_EVALUATE_ROUTE_H
#define ZEROSET_MODEL_EVALUATE_ROUTE_H

#include "engine/base/array.h"
#include "engine/base/error.h"
#include "engine/model/tree.h"

// The child to take at each node. A zeroed route names the root. Its owner frees `items`.
typedef ZS_ARRAY(uint32_t) zs_route;

// False when memory runs out.
bool zs_route_copy(zs_route *to, const zs_route *from);

// Whether this child is a shape of its own, and not a step of a formula.
bool zs_route_can_take(const zs_node *node, uint32_t child);

// The shape at the route's end, or NULL if this tree has no such route.
const zs_node *zs_route_follow(const zs_node *root, const zs_route *route);

// That shape alone, still moved and deformed as it is in the whole. Adds nodes to `tree`.
const zs_node *zs_route_isolate(zs_tree *tree, const zs_node *root, const zs_route *route,
                                zs_error *error);

// Extends the route down to the primitive or formula that makes the surface at `point`.
bool zs_route_pick(const zs_node *root, const double point[3], zs_route *route, zs_error *error);

#endif
