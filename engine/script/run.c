#include "engine/script/run.h"

#include <stdlib.h>
#include <string.h>

#include "engine/script/call.h"
#include "engine/script/files.h"
#include "engine/script/modules.h"
#include "engine/script/names.h"
#include "engine/script/parameters.h"
#include "engine/script/result.h"
#include "engine/script/sandbox/meter.h"
#include "engine/script/sandbox/stdlib.h"
#include "engine/script/shape.h"
#include "engine/script/trace.h"

static void open_language(lua_State *lua) {
    zs_stdlib_open(lua);
    zs_traces_open(lua);
    zs_shapes_open(lua);
    zs_calls_open(lua);
    zs_modules_open(lua);
    lua_getglobal(lua, "math");
    zs_names_guard(lua, "name in math");
    lua_pushglobaltable(lua);
    zs_names_guard(lua, "name");
    lua_settop(lua, 0);
}

static int run_protected(lua_State *lua) {
    zs_script *script = zs_script_of(lua);
    zs_scene *scene = script->scene;
    const char *text = lua_touserdata(lua, 1);
    zs_files_compile(lua, text, script->path);
    lua_setfield(lua, LUA_REGISTRYINDEX, "scene");
    open_language(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, "scene");
    lua_call(lua, 0, LUA_MULTRET);
    zs_parameters_check_settings(lua);
    zs_result_read(lua);

    scene->parameter_count = script->parameters.count;
    scene->parameters =
        zs_script_keep(lua, script->parameters.items, scene->parameter_count, sizeof(zs_parameter));
    scene->warning_count = script->warnings.count;
    scene->warnings =
        zs_script_keep(lua, script->warnings.items, scene->warning_count, sizeof(const char *));
    scene->input_count = script->inputs.count;
    scene->inputs =
        zs_script_keep(lua, script->inputs.items, scene->input_count, sizeof(const char *));
    return 0;
}

// The file whose path begins the message, and the rest of that. Lua writes a long path as "..."
// and its end.
static const char *split_message(const zs_script *script, const char *message, const char **rest) {
    size_t dots = strncmp(message, "...", 3) == 0 ? 3 : 0;
    for (size_t i = 0; i < script->files.count; i++) {
        const char *path = script->files.items[i].path;
        for (const char *end = path; end == path || (dots > 0 && *end); end++) {
            const char *start = end == path ? message : message + dots;
            if (strncmp(start, end, strlen(end)) == 0 && start[strlen(end)] == ':') {
                *rest = start + strlen(end);
                return path;
            }
        }
    }
    return NULL;
}

// The message handler: makes every error begin with the whole path of one of the user's files.
static int locate_error(lua_State *lua) {
    const zs_script *script = zs_script_of(lua);
    if (script->files.count == 0) {
        return 1;
    }
    const char *message =
        lua_isstring(lua, 1)
            ? lua_tostring(lua, 1)
            : lua_pushfstring(lua, "error called with a %s value", luaL_typename(lua, 1));
    const char *rest = NULL;
    const char *path = split_message(script, message, &rest);
    int line = 0;
    if (path) {
        lua_pushfstring(lua, "%s%s", path, rest);
    } else {
        path = zs_script_caller(lua, &line)->path;
        lua_pushfstring(lua, line > 0 ? "%s:%d: " : "%s: ", path, line);
        lua_pushstring(lua, message);
        lua_concat(lua, 2);
    }
    return 1;
}

static void report_failure(const zs_script *script, const char *message, zs_error *error) {
    const zs_meter *meter = &script->meter;
    bool lacks_memory = !message || strstr(message, "not enough memory");
    if (meter->stop.status == ZS_CANCELLED) {
        zs_fail_cancelled(error);
    } else if (meter->stop.status != ZS_OK && (!message || !strstr(message, meter->stop.message))) {
        zs_fail(error, "%s: %s", script->path, meter->stop.message);
    } else if (lacks_memory && meter->was_over_memory_limit) {
        zs_fail(error, "%s: the script is over its memory limit of %.6g MiB", script->path,
                (double)script->options->limits.script_memory / 0x1p20);
    } else if (lacks_memory) {
        zs_fail_memory(error);
    } else {
        zs_fail(error, "%s", message);
    }
}

bool zs_script_run(zs_scene *scene, const char *text, const char *path,
                   const zs_scene_options *options, zs_error *error) {
    zs_script script = {.scene = scene, .tree = scene->tree, .options = options, .path = path};
    lua_State *lua = zs_meter_start(&script);
    if (!lua) {
        report_failure(&script, NULL, error);
        return false;
    }
    lua_pushcfunction(lua, locate_error);
    lua_pushcfunction(lua, run_protected);
    lua_pushlightuserdata(lua, (void *)text);
    bool ran = lua_pcall(lua, 1, 0, 1) == LUA_OK;
    bool done = ran && script.meter.stop.status == ZS_OK;
    if (!done) {
        bool has_message = !ran && lua_type(lua, -1) == LUA_TSTRING;
        report_failure(&script, has_message ? lua_tostring(lua, -1) : NULL, error);
    }
    lua_close(lua);
    free(script.files.items);
    free(script.inputs.items);
    free(script.parameters.items);
    free(script.warnings.items);
    return done;
}
