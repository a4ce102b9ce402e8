// Turns the reading of an unknown name into an error that offers the nearest known one.
#ifndef ZEROSET_SCRIPT_NAMES_H
#define ZEROSET_SCRIPT_NAMES_H

#include "engine/script/script.h"

// Guards the table at the top of the stack. `noun` says what it holds: "method".
void zs_names_guard(lua_State *lua, const char *noun);

#endif
