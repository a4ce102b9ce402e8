// The functions of `string` that can run for ever in C. Each search is first rehearsed under the
// meter; Lua's own matcher, which then does the real work, takes no longer than that did.
#include <lualib.h>
#include <string.h>

#include "engine/script/sandbox/meter.h"
#include "engine/script/sandbox/pattern.h"
#include "engine/script/sandbox/stdlib.h"

static int repeat(lua_State *lua) {
    size_t length = 0;
    size_t separator_length = 0;
    luaL_checklstring(lua, 1, &length);
    luaL_checkinteger(lua, 2);
    luaL_optlstring(lua, 3, "", &separator_length);
    if (length + separator_length > 0) {
        return zs_stdlib_original(lua);
    }
    lua_pushliteral(lua, "");
    return 1;
}

// Reads the subject, the pattern and the optional place at 3 where the search begins.
static zs_pattern_search search_of(lua_State *lua, bool has_start) {
    zs_pattern_search search = {0};
    search.subject = luaL_checklstring(lua, 1, &search.subject_length);
    search.pattern = luaL_checklstring(lua, 2, &search.pattern_length);
    lua_Integer start = has_start ? luaL_optinteger(lua, 3, 1) : 1;
    start += start < 0 ? (lua_Integer)search.subject_length + 1 : 0;
    search.start = start > 1 ? (size_t)start - 1 : 0;
    return search;
}

static void rehearse(lua_State *lua, zs_pattern_search search, bool may_anchor, lua_Integer most) {
    search.is_anchored = may_anchor && search.pattern[0] == '^';
    search.pattern += search.is_anchored;
    search.pattern_length -= search.is_anchored;
    search.most_matches = most;
    zs_pattern_dry_run(lua, &search);
}

static int match(lua_State *lua) {
    rehearse(lua, search_of(lua, true), true, 1);
    return zs_stdlib_original(lua);
}

static bool is_plain(const zs_pattern_search *search) {
    static const char specials[] = "^$*+?.([%-";
    for (size_t i = 0; i < search->pattern_length; i++) {
        if (memchr(specials, search->pattern[i], sizeof specials - 1)) {
            return false;
        }
    }
    return true;
}

// Lua's plain search can be quadratic; memmem is linear.
static int find(lua_State *lua) {
    zs_pattern_search search = search_of(lua, true);
    if (!lua_toboolean(lua, 4) && !is_plain(&search)) {
        return match(lua);
    }
    const char *found =
        search.start > search.subject_length
            ? NULL
            : memmem(search.subject + search.start, search.subject_length - search.start,
                     search.pattern, search.pattern_length);
    if (!found) {
        zs_meter_work(lua, search.subject_length);
        lua_pushnil(lua);
        return 1;
    }
    lua_pushinteger(lua, found - search.subject + 1);
    lua_pushinteger(lua, found - search.subject + (lua_Integer)search.pattern_length);
    return 2;
}

// The upvalue is the original iterator. A script may call it again and again after its last match.
static int step_matches(lua_State *lua) {
    zs_meter_check(lua);
    lua_settop(lua, 0);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_call(lua, 0, LUA_MULTRET);
    return lua_gettop(lua);
}

static int match_each(lua_State *lua) {
    rehearse(lua, search_of(lua, true), false, LUA_MAXINTEGER);
    zs_stdlib_original(lua);
    lua_pushcclosure(lua, step_matches, 1);
    return 1;
}

static int substitute(lua_State *lua) {
    zs_pattern_search search = search_of(lua, false);
    search.work_per_match = lua_type(lua, 3) == LUA_TSTRING ? lua_rawlen(lua, 3) : 0;
    rehearse(lua, search, true, luaL_optinteger(lua, 4, LUA_MAXINTEGER));
    return zs_stdlib_original(lua);
}

void zs_stdlib_guard_strings(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"dump", NULL},
        {"rep", repeat},
        {"find", find},
        {"match", match},
        {"gmatch", match_each},
        {"gsub", substitute},
        {0},
    };
    zs_stdlib_replace(lua, LUA_STRLIBNAME, functions);
}
