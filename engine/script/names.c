#include "engine/script/names.h"

#include <string.h>

#include "engine/base/spelling.h"

static const char *const WITHHELD[] = {"io", "os", "debug", "package", "dofile", "loadfile"};

// What other modelers call things. The nearest in spelling would mislead: "rotate" for "translate".
static const char *const FOREIGN_NAMES[][2] = {
    {"cube", "box"},
    {"cuboid", "box"},
    {"square", "rect"},
    {"rectangle", "rect"},
    {"plane", "half_space"},
    {"subtract", "difference"},
    {"translate", "move"},
    {"linear_extrude", "extrude"},
    {"rotate_extrude", "revolve"},
    {"reflect", "mirror"},
};

// Ours for a foreign name, if the table at 1 has that. Otherwise the name itself.
static const char *translated(lua_State *lua, const char *name) {
    for (size_t i = 0; lua_istable(lua, 1) && i < ZS_COUNT_OF(FOREIGN_NAMES); i++) {
        if (strcmp(name, FOREIGN_NAMES[i][0]) == 0) {
            lua_pushstring(lua, FOREIGN_NAMES[i][1]);
            return lua_rawget(lua, 1) == LUA_TNIL ? name : FOREIGN_NAMES[i][1];
        }
    }
    return name;
}

static void consider_keys(lua_State *lua, zs_spelling *spelling) {
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING) {
            zs_spelling_consider(spelling, lua_tostring(lua, -2));
        }
    }
}

// A misspelt local reads as a global. Names in brackets are the compiler's own.
static void consider_locals(lua_State *lua, zs_spelling *spelling) {
    enum {
        DEEPEST = 8
    };
    lua_Debug frame;
    for (int level = 1; level <= DEEPEST && lua_getstack(lua, level, &frame); level++) {
        const char *name = lua_getlocal(lua, &frame, 1);
        for (int i = 2; name; i++) {
            lua_pop(lua, 1);
            if (name[0] != '(') {
                zs_spelling_consider(spelling, name);
            }
            name = lua_getlocal(lua, &frame, i);
        }
    }
}

static int refuse_name(lua_State *lua) {
    const char *name = luaL_tolstring(lua, 2, NULL);
    zs_spelling spelling = {.written = translated(lua, name)};
    lua_pushglobaltable(lua);
    if (lua_rawequal(lua, 1, -1)) {
        for (size_t i = 0; i < ZS_COUNT_OF(WITHHELD); i++) {
            if (strcmp(name, WITHHELD[i]) == 0) {
                zs_script_fail(lua, "'%s' is not available: a scene has no access to the system",
                               name);
            }
        }
        consider_locals(lua, &spelling);
    }
    if (lua_istable(lua, 1)) {
        consider_keys(lua, &spelling);
    }
    zs_script_fail(lua, "unknown %s '%.60s'%s", lua_tostring(lua, lua_upvalueindex(1)), name,
                   spelling.advice);
}

void zs_names_guard(lua_State *lua, const char *noun) {
    lua_createtable(lua, 0, 1);
    lua_pushstring(lua, noun);
    lua_pushcclosure(lua, refuse_name, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}
