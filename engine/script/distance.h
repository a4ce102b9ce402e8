// Gives offsets, shells, drafts and rims the distance to a shape's real surface.
#ifndef ZEROSET_SCRIPT_DISTANCE_H
#define ZEROSET_SCRIPT_DISTANCE_H

#include "engine/script/shape.h"

// The same shape, with the same colours, whose field is its true distance from 0 to `level`: inside
// if that is negative, and otherwise outside. Where the field already is that, it keeps its values,
// and if it is so everywhere, the result is the shape's own node.
//
// A field that is ZS_UNEVEN only loses its hidden faces, unless the level undoes an offset. Endless
// shapes and lattices are left as they are. So is a shape that cannot be measured, with a warning.
const zs_node *zs_node_true_distance(lua_State *lua, zs_shape shape, double level);

#endif
