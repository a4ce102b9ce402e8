// The functions of `table` whose loops, in C, no hook would see. The sort is also stable, since
// Lua's own orders ties by the clock.
#include <limits.h>
#include <lualib.h>

#include "engine/script/sandbox/meter.h"
#include "engine/script/sandbox/stdlib.h"

enum {
    WORK_PER_ITEM = 20
};

// Refuses a range that no table within the memory limit could fill.
static void check_range(lua_State *lua, lua_Integer first, lua_Integer last) {
    size_t most = zs_script_of(lua)->options->limits.script_memory / (2 * sizeof(lua_Number));
    lua_Unsigned span = last < first ? 0 : (lua_Unsigned)last - (lua_Unsigned)first;
    if (span >= most || span >= INT_MAX) {
        zs_script_fail(lua, "a list that long is over the script memory limit");
    }
    zs_meter_work(lua, WORK_PER_ITEM * (size_t)span);
}

static int move(lua_State *lua) {
    check_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
    return zs_stdlib_original(lua);
}

static lua_Integer length_of_list(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    return luaL_len(lua, 1);
}

static int concatenate(lua_State *lua) {
    lua_settop(lua, 4);
    if (lua_isnil(lua, 4)) {
        lua_pushinteger(lua, length_of_list(lua));
        lua_replace(lua, 4);
    }
    check_range(lua, luaL_optinteger(lua, 3, 1), luaL_checkinteger(lua, 4));
    return zs_stdlib_original(lua);
}

// Inserting and removing are written out, because __len could tell a check one length and the
// original function another.
static lua_Integer checked_length(lua_State *lua) {
    lua_Integer length = length_of_list(lua);
    luaL_argcheck(lua, length >= 0 && length < LUA_MAXINTEGER, 1, "impossible length");
    return length;
}

static void copy_item(lua_State *lua, int from, lua_Integer from_place, int to,
                      lua_Integer to_place) {
    lua_geti(lua, from, from_place);
    lua_seti(lua, to, to_place);
}

static int insert_item(lua_State *lua) {
    lua_Integer end = checked_length(lua) + 1;
    int given = lua_gettop(lua);
    luaL_argcheck(lua, given == 2 || given == 3, given < 2 ? 2 : 4, "expected 2 or 3 arguments");
    lua_Integer place = given == 3 ? luaL_checkinteger(lua, 2) : end;
    luaL_argcheck(lua, place >= 1 && place <= end, 2, "position out of bounds");
    check_range(lua, place, end);
    for (lua_Integer i = end; i > place; i--) {
        copy_item(lua, 1, i - 1, 1, i);
    }
    lua_seti(lua, 1, place);
    return 0;
}

static int remove_item(lua_State *lua) {
    lua_Integer length = checked_length(lua);
    lua_Integer place = luaL_optinteger(lua, 2, length);
    luaL_argcheck(lua, place == length || (place >= 1 && place <= length + 1), 2,
                  "position out of bounds");
    check_range(lua, place, length);
    lua_geti(lua, 1, place);
    for (; place < length; place++) {
        copy_item(lua, 1, place + 1, 1, place);
    }
    lua_pushnil(lua);
    lua_seti(lua, 1, place);
    return 1;
}

// The stack of the sort.
enum {
    LIST = 1,
    ORDER,
    SPARE,
};

static bool precedes(lua_State *lua, lua_Integer a, lua_Integer b) {
    bool has_order = !lua_isnil(lua, ORDER);
    lua_pushvalue(lua, ORDER);
    lua_rawgeti(lua, SPARE, a);
    lua_rawgeti(lua, SPARE, b);
    zs_meter_work(lua,
                  WORK_PER_ITEM + (lua_type(lua, -1) == LUA_TSTRING ? lua_rawlen(lua, -1) : 0));
    if (has_order) {
        lua_call(lua, 2, 1);
    }
    bool result = has_order ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT);
    lua_settop(lua, SPARE);
    return result;
}

// Merges the sorted runs that begin at `first` and `middle` and stop before `end`.
static void merge(lua_State *lua, lua_Integer first, lua_Integer middle, lua_Integer end) {
    for (lua_Integer i = first; i < end; i++) {
        copy_item(lua, LIST, i, SPARE, i);
    }
    lua_Integer left = first;
    lua_Integer right = middle;
    for (lua_Integer i = first; left < middle; i++) {
        bool takes_right = right < end && precedes(lua, right, left);
        copy_item(lua, SPARE, takes_right ? right++ : left++, LIST, i);
    }
}

static int sort(lua_State *lua) {
    lua_Integer length = checked_length(lua);
    check_range(lua, 1, length);
    if (!lua_isnoneornil(lua, ORDER)) {
        luaL_checktype(lua, ORDER, LUA_TFUNCTION);
    }
    lua_settop(lua, ORDER);
    lua_createtable(lua, (int)length, 0);
    for (lua_Integer width = 1; width < length; width *= 2) {
        for (lua_Integer first = 1; first + width <= length; first += 2 * width) {
            lua_Integer end = first + 2 * width;
            merge(lua, first, first + width, end <= length ? end : length + 1);
        }
    }
    return 0;
}

void zs_stdlib_guard_tables(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"move", move},          {"concat", concatenate}, {"insert", insert_item},
        {"remove", remove_item}, {"sort", sort},          {0},
    };
    zs_stdlib_replace(lua, LUA_TABLIBNAME, functions);
}
