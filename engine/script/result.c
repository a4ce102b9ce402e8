#include "engine/script/result.h"

#include <stdlib.h>
#include <string.h>

#include "engine/script/arguments.h"
#include "engine/script/shape.h"

enum {
    RESULT = 1
};

static const zs_option KEYS[ZS_MAX_OPTIONS] = {
    {.name = "bounds"},
    {.name = "cell"},
    {.name = "parts"},
    {.name = "tolerance"},
};

// Reads the table at the top of the stack.
static void read_bounds(lua_State *lua, zs_scene *scene) {
    if (!lua_istable(lua, -1) || lua_rawlen(lua, -1) != 2) {
        zs_script_fail(lua, "bounds must be two corners, as in { { 0, 0, 0 }, { 9, 9, 9 } }");
    }
    lua_rawgeti(lua, -1, 1);
    zs_argument_vector(lua, -1, "the low corner of the bounds", 3, scene->bounds.low);
    lua_rawgeti(lua, -2, 2);
    zs_argument_vector(lua, -1, "the high corner of the bounds", 3, scene->bounds.high);
    for (int axis = 0; axis < 3; axis++) {
        if (scene->bounds.low[axis] >= scene->bounds.high[axis]) {
            zs_script_fail(lua, "the bounds' low corner must be below their high corner in %c",
                           "xyz"[axis]);
        }
    }
    scene->has_bounds = true;
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const zs_part *)left)->name, ((const zs_part *)right)->name);
}

// Reads the table at the top of the stack.
static void read_parts(lua_State *lua, zs_scene *scene) {
    int table = lua_gettop(lua);
    size_t count = 0;
    for (lua_pushnil(lua); lua_istable(lua, table) && lua_next(lua, table); lua_pop(lua, 1)) {
        count++;
    }
    if (count == 0) {
        zs_script_fail(lua, "parts must name some shapes, as in { body = a, lid = b }");
    }
    zs_part *parts = zs_script_keep(lua, NULL, count, sizeof *parts);
    zs_part *part = parts;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 2), part++) {
        part->name = zs_script_keep_string(lua, zs_argument_string(lua, -2, "a part's name"));
        if (part->name[0] == '\0') {
            zs_script_fail(lua, "a part's name must not be empty");
        }
        const char *what = lua_pushfstring(lua, "the part '%s'", part->name);
        part->shape = zs_shape_check(lua, -2, what, 3).node;
    }
    qsort(parts, count, sizeof *parts, by_name);

    const zs_node **shapes = zs_script_scratch(lua, count, sizeof *shapes);
    for (size_t i = 0; i < count; i++) {
        shapes[i] = parts[i].shape;
    }
    scene->shape = zs_node_add(lua, (zs_node_spec){ZS_OP_UNION, shapes, .child_count = count});
    scene->parts = parts;
    scene->part_count = count;
}

static void read_table(lua_State *lua, zs_scene *scene) {
    size_t shape_count = zs_argument_table(lua, RESULT, "the returned table", KEYS);
    bool has_parts = zs_option_push(lua, RESULT, "parts");
    if (shape_count + has_parts != 1) {
        zs_script_fail(lua, "the returned table must hold either one shape or parts; "
                            "join several shapes with union { ... }");
    }
    if (has_parts) {
        read_parts(lua, scene);
    } else {
        lua_rawgeti(lua, RESULT, 1);
        scene->shape = zs_shape_check(lua, -1, "the returned table's first item", 3).node;
    }
    if (zs_option_push(lua, RESULT, "bounds")) {
        read_bounds(lua, scene);
    }
    scene->cell = zs_option_number(lua, RESULT, "cell", ZS_POSITIVE, 0);
    scene->tolerance = zs_option_number(lua, RESULT, "tolerance", ZS_POSITIVE, 0);
}

void zs_result_read(lua_State *lua) {
    zs_scene *scene = zs_script_of(lua)->scene;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (lua_isnoneornil(lua, RESULT)) {
        zs_script_fail(lua, "the scene returns nothing; end it with a line such as: return shape");
    }
    if (zs_shape_test(lua, RESULT + 1)) {
        zs_script_fail(lua, "the scene returns several shapes; join them with union { ... }");
    }
    if (lua_istable(lua, RESULT)) {
        read_table(lua, scene);
    } else {
        scene->shape = zs_shape_check(lua, RESULT, "what the scene returns", 3).node;
    }
}
