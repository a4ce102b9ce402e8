// Lua's standard library as a scene gets it: with nothing that reaches the system, escapes the
// limits or differs between runs.
#ifndef ZEROSET_SCRIPT_SANDBOX_STDLIB_H
#define ZEROSET_SCRIPT_SANDBOX_STDLIB_H

#include "engine/script/script.h"

void zs_stdlib_open(lua_State *lua);

// Replaces functions of the global table `library`. Each gets the one that it replaces as an
// upvalue.
void zs_stdlib_replace(lua_State *lua, const char *library, const luaL_Reg *functions);

// Runs the function that the running one replaced, on the present stack.
int zs_stdlib_original(lua_State *lua);

// The parts of zs_stdlib_open that have files of their own.
void zs_stdlib_order_keys(lua_State *lua);
void zs_stdlib_guard_tables(lua_State *lua);
void zs_stdlib_guard_strings(lua_State *lua);

#endif
