// Reads what a scene returns.
#ifndef ZEROSET_SCRIPT_RESULT_H
#define ZEROSET_SCRIPT_RESULT_H

#include "engine/script/script.h"

// Fills the scene from the values on the stack, which are those that its file returned.
void zs_result_read(lua_State *lua);

#endif
