#include "engine/script/sandbox/stdlib.h"

#include <lualib.h>
#include <string.h>

#include "engine/script/sandbox/meter.h"

void zs_stdlib_replace(lua_State *lua, const char *library, const luaL_Reg *functions) {
    lua_getglobal(lua, library);
    for (; functions->name; functions++) {
        if (functions->func) {
            lua_getfield(lua, -1, functions->name);
            lua_pushcclosure(lua, functions->func, 1);
        } else {
            lua_pushnil(lua);
        }
        lua_setfield(lua, -2, functions->name);
    }
    lua_pop(lua, 1);
}

int zs_stdlib_original(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static const char *push_joined(lua_State *lua, const char *separator) {
    int count = lua_gettop(lua);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? separator : "");
        luaL_tolstring(lua, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    return lua_tostring(lua, -1);
}

static int print(lua_State *lua) {
    const zs_scene_options *options = zs_script_of(lua)->options;
    const char *line = push_joined(lua, "\t");
    if (options->on_print) {
        options->on_print(options->user, line);
    }
    return 0;
}

static int warn(lua_State *lua) {
    zs_script_warn(lua, "%s", push_joined(lua, ""));
    return 0;
}

// Bytecode can crash the interpreter, and a reader function can feed the compiler for ever.
static int load_text(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TSTRING);
    if (lua_gettop(lua) < 3) {
        lua_settop(lua, 3);
    }
    lua_pushliteral(lua, "t");
    lua_replace(lua, 3);
    return zs_stdlib_original(lua);
}

// Finalizers run with hooks off.
static int set_metatable(lua_State *lua) {
    luaL_checkany(lua, 2);
    lua_settop(lua, 2);
    lua_pushliteral(lua, "__gc");
    if (lua_istable(lua, 2) && lua_rawget(lua, 2) != LUA_TNIL) {
        zs_script_fail(lua, "__gc is not available in a scene");
    }
    lua_settop(lua, 2);
    return zs_stdlib_original(lua);
}

// So does the handler of an error that the hook raised.
static int call_handler(lua_State *lua) {
    lua_settop(lua, 1);
    if (zs_script_of(lua)->meter.stop.status == ZS_OK) {
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_insert(lua, 1);
        lua_call(lua, 1, 1);
    }
    return 1;
}

static int call_with_handler(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, call_handler, 1);
    lua_replace(lua, 2);
    return zs_stdlib_original(lua);
}

static int collect_garbage(lua_State *lua) {
    zs_meter_check(lua);
    const char *request = luaL_optstring(lua, 1, "collect");
    bool is_harmless = strcmp(request, "collect") == 0 || strcmp(request, "count") == 0;
    return is_harmless ? zs_stdlib_original(lua) : 0;
}

static int finish_body(lua_State *lua, int status, lua_KContext unused) {
    (void)unused;
    return status == LUA_OK || status == LUA_YIELD ? lua_gettop(lua) : lua_error(lua);
}

// A coroutine that dies in the hook would close its variables with hooks still off. Catching the
// error inside it turns them back on first.
static int run_body(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    int status = lua_pcallk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, 0, finish_body);
    return finish_body(lua, status, 0);
}

// Each coroutine counts its instructions afresh, so many short ones would never reach the hook.
static int create_coroutine(lua_State *lua) {
    zs_meter_check(lua);
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_settop(lua, 1);
    lua_pushcclosure(lua, run_body, 1);
    return zs_stdlib_original(lua);
}

// Without a seed, Lua takes one from the clock.
static int seed_random(lua_State *lua) {
    if (lua_gettop(lua) == 0) {
        lua_pushinteger(lua, 0);
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

void zs_stdlib_open(lua_State *lua) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
        {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
        {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8},
    };
    static const luaL_Reg base[] = {
        {"dofile", NULL},
        {"loadfile", NULL},
        {"print", print},
        {"warn", warn},
        {"load", load_text},
        {"setmetatable", set_metatable},
        {"xpcall", call_with_handler},
        {"collectgarbage", collect_garbage},
        {0},
    };
    static const luaL_Reg coroutine[] = {
        {"create", create_coroutine}, {"wrap", create_coroutine}, {0}};
    static const luaL_Reg math[] = {{"randomseed", seed_random}, {0}};
    for (size_t i = 0; i < ZS_COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    zs_stdlib_replace(lua, LUA_GNAME, base);
    zs_stdlib_replace(lua, LUA_COLIBNAME, coroutine);
    zs_stdlib_replace(lua, LUA_MATHLIBNAME, math);
    zs_stdlib_order_keys(lua);
    zs_stdlib_guard_tables(lua);
    zs_stdlib_guard_strings(lua);

    lua_getglobal(lua, LUA_MATHLIBNAME);
    lua_getfield(lua, -1, "randomseed");
    lua_call(lua, 0, 0);
    lua_pop(lua, 1);
}
