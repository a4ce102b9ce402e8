// The operators + - and * of shapes.
#ifndef ZEROSET_SCRIPT_VOCABULARY_BOOLEANS_H
#define ZEROSET_SCRIPT_VOCABULARY_BOOLEANS_H

#include "engine/script/script.h"

// Sets them in the metatable at the top of the stack.
void zs_boolean_operators_open(lua_State *lua);

#endif
