#include "engine/script/recall.h"

#include "engine/model/bounds/bounds.h"
#include "engine/model/content.h"
#include "engine/script/sandbox/meter.h"
#include "engine/script/shape.h"

enum {
    DEEPEST_VALUE = 8,    // No call reads tables within tables so deep, and a cycle ends here.
    MOST_VALUES = 1 << 25 // Shared tables could otherwise be visited almost without end.
};

// What a script has left of its limits, or what a call took of them.
typedef struct resources {
    double milliseconds;
    size_t tree_bytes;
    size_t lua_bytes;
} resources;

// One block, which ends with the table's numbers, the file's name and the warnings.
typedef struct zs_kept_shape {
    resources cost;
    uint32_t scratch_nodes; // Made on the way to the result.
    zs_op op;
    int dimensions;
    double arguments[ZS_MAX_ARGUMENTS];
    zs_table table;
    const char *file_name; // Or NULL.
    zs_digest file_digest;
    zs_input_check *check_file;
    const char *warnings; // Each ends with a NUL.
    size_t warnings_size;
} zs_kept_shape;

typedef struct kept_extent {
    double milliseconds;
    zs_box box;
} kept_extent;

static bool add_value(lua_State *lua, int index, int depth, size_t *values_left, zs_hasher *hasher);

// The order of keys changes from run to run, so the digests of all but the list's are summed.
// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_VALUE bounds it.
static bool add_table(lua_State *lua, int table, int depth, size_t *values_left,
                      zs_hasher *hasher) {
    if (depth == DEEPEST_VALUE || !lua_checkstack(lua, 4) || lua_getmetatable(lua, table)) {
        return false;
    }
    lua_Integer length = (lua_Integer)lua_rawlen(lua, table);
    zs_hasher_add_word(hasher, (uint64_t)length);
    for (lua_Integer i = 1; i <= length; i++) {
        lua_rawgeti(lua, table, i);
        if (!add_value(lua, -1, depth + 1, values_left, hasher)) {
            return false;
        }
        lua_pop(lua, 1);
    }
    zs_digest sum = {0};
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        lua_Integer place = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        if (place >= 1 && place <= length) {
            continue;
        }
        zs_hasher pair;
        zs_hasher_start(&pair, "");
        if (!add_value(lua, -2, depth + 1, values_left, &pair) ||
            !add_value(lua, -1, depth + 1, values_left, &pair)) {
            return false;
        }
        zs_digest share = zs_hasher_finish(&pair);
        sum = (zs_digest){{sum.halves[0] + share.halves[0], sum.halves[1] + share.halves[1]}};
    }
    zs_hasher_add(hasher, &sum, sizeof sum);
    return true;
}

// False, with more on the stack, for a value whose meaning is not all in its content: a function,
// a traced value, or a table with a metatable.
// NOLINTNEXTLINE(misc-no-recursion)
static bool add_value(lua_State *lua, int index, int depth, size_t *values_left,
                      zs_hasher *hasher) {
    if ((*values_left)-- == 0) {
        return false;
    }
    zs_meter_work(lua, 20);
    int type = lua_type(lua, index);
    bool is_integer = lua_isinteger(lua, index);
    zs_hasher_add(hasher, &(char){(char)(2 * type + is_integer)}, 1);
    if (is_integer) {
        zs_hasher_add_word(hasher, (uint64_t)lua_tointeger(lua, index));
    } else if (type == LUA_TNUMBER) {
        zs_hasher_add(hasher, &(double){lua_tonumber(lua, index)}, sizeof(double));
    } else if (type == LUA_TBOOLEAN || type == LUA_TNIL) {
        zs_hasher_add_word(hasher, (uint64_t)lua_toboolean(lua, index));
    } else if (type == LUA_TSTRING) {
        size_t size = 0;
        const char *string = lua_tolstring(lua, index, &size);
        zs_hasher_add_string(hasher, string, size);
        zs_meter_work(lua, size / 8);
    } else if (type == LUA_TTABLE) {
        return add_table(lua, lua_absindex(lua, index), depth, values_left, hasher);
    } else {
        const zs_shape *shape = zs_shape_test(lua, index);
        if (!shape) {
            return false;
        }
        zs_meter_work(lua, shape->node->id);
        zs_hasher_add_word(hasher, (uint64_t)shape->dimensions);
        return zs_hasher_add_shape(hasher, shape->node);
    }
    return true;
}

// Not set if the call cannot be kept.
static zs_digest key_of_call(lua_State *lua, const zs_call *call) {
    zs_hasher hasher;
    zs_hasher_start(&hasher, call->name);
    zs_hasher_add_word(&hasher, zs_script_of(lua)->options->limits.tree_nodes);
    int line = 0;
    const char *caller = zs_script_caller(lua, &line)->path; // Data files are found beside it.
    zs_hasher_add_string(&hasher, caller, (size_t)(basename(caller) - caller));
    int count = lua_gettop(lua);
    size_t values_left = MOST_VALUES;
    bool is_plain = true;
    for (int i = 1; is_plain && i <= count; i++) {
        is_plain = add_value(lua, i, 0, &values_left, &hasher);
    }
    lua_settop(lua, count);
    return is_plain ? zs_hasher_finish(&hasher) : (zs_digest){0};
}

static double milliseconds_left(const zs_script *script) {
    return script->meter.deadline - zs_milliseconds();
}

static resources resources_left(const zs_script *script) {
    return (resources){milliseconds_left(script), zs_tree_bytes_left(script->tree),
                       script->options->limits.script_memory - script->meter.memory};
}

static bool covers(resources left, resources cost) {
    return left.milliseconds >= cost.milliseconds && left.tree_bytes >= cost.tree_bytes &&
           left.lua_bytes >= cost.lua_bytes;
}

static void leave_milliseconds(zs_script *script, double left) {
    script->meter.deadline = zs_milliseconds() + left;
}

static int replay(lua_State *lua, zs_kept_shape *kept) {
    zs_script *script = zs_script_of(lua);
    for (size_t i = 0; i < kept->warnings_size; i += strlen(kept->warnings + i) + 1) {
        zs_script_warn(lua, "%s", kept->warnings + i);
    }
    size_t before = zs_tree_bytes_left(script->tree);
    if (!zs_tree_hold(script->tree, kept)) {
        zs_script_fail_memory(lua);
    }
    zs_tree_skip_ids(script->tree, kept->scratch_nodes);
    // A program stores each zs_table once, so two calls must not give the same.
    const zs_table *table = zs_script_keep(lua, &kept->table, 1, sizeof *table);
    const zs_node *node =
        zs_node_add(lua, (zs_node_spec){kept->op, .arguments = kept->arguments, .table = table});
    size_t used = before - zs_tree_bytes_left(script->tree);
    if (!zs_tree_charge(script->tree, kept->cost.tree_bytes - used)) {
        zs_script_fail_memory(lua);
    }
    return zs_shape_push(lua, node, kept->dimensions);
}

static void keep(zs_script *script, zs_digest key, const zs_shape *shape, resources cost,
                 uint32_t scratch_nodes) {
    const zs_recording *recording = &script->recording;
    const zs_node *node = shape->node;
    const zs_text *name = &recording->file_name;
    const zs_text *warnings = &recording->warnings;
    size_t table_size = node->table->count * sizeof(float);
    size_t size = sizeof(zs_kept_shape) + table_size + name->length + warnings->length;
    bool is_whole = !name->failed && !warnings->failed && recording->file_count <= 1;
    zs_memo *memo = script->options->memo;
    zs_kept_shape *kept =
        is_whole && zs_memo_admits(memo, size) ? zs_shared_create(size, NULL) : NULL;
    if (!kept) {
        return;
    }
    *kept = (zs_kept_shape){cost,
                            scratch_nodes,
                            node->op,
                            shape->dimensions,
                            .table = *node->table,
                            .file_digest = recording->file_digest,
                            .check_file = recording->check_file,
                            .warnings_size = warnings->length};
    memcpy(kept->arguments, node->arguments,
           (size_t)zs_operation_argument_count(node->op) * sizeof(double));
    kept->table.numbers = memcpy(kept + 1, node->table->numbers, table_size);
    char *strings = (char *)(kept + 1) + table_size;
    if (name->length > 0) {
        kept->file_name = memcpy(strings, name->bytes, name->length);
    }
    if (warnings->length > 0) {
        kept->warnings = memcpy(strings + name->length, warnings->bytes, warnings->length);
    }
    zs_memo_keep(memo, key, kept, size);
    zs_shared_release(kept);
}

static int run_and_keep(lua_State *lua, const zs_call *call, zs_digest key) {
    zs_script *script = zs_script_of(lua);
    resources before = resources_left(script);
    uint64_t growth_before = script->meter.growth;
    uint32_t first_id = zs_tree_next_id(script->tree);
    script->recording.is_on = true;
    int count = call->run(lua);
    script->recording.is_on = false;

    const zs_shape *shape = count == 1 ? zs_shape_test(lua, -1) : NULL;
    const zs_node *node = shape ? shape->node : NULL;
    if (node && node->table && node->child_count == 0 && node->id >= first_id &&
        node->id + 1 == zs_tree_next_id(script->tree)) {
        resources after = resources_left(script);
        resources cost = {before.milliseconds - after.milliseconds,
                          before.tree_bytes - after.tree_bytes - script->recording.string_bytes,
                          (size_t)(script->meter.growth - growth_before)};
        keep(script, key, shape, cost, node->id - first_id);
    }
    return count;
}

static void clear(zs_recording *recording) {
    zs_shared_release(recording->found);
    zs_text_free(&recording->file_name);
    zs_text_free(&recording->warnings);
    *recording = (zs_recording){0};
}

int zs_recall_shape(lua_State *lua, const zs_call *call) {
    zs_script *script = zs_script_of(lua);
    zs_digest key = key_of_call(lua, call);
    if (!zs_digest_is_set(key)) {
        return call->run(lua);
    }
    clear(&script->recording);
    zs_kept_shape *kept = script->recording.found = zs_memo_find(script->options->memo, key);
    resources left = resources_left(script);
    int count = lua_gettop(lua);
    if (!kept || !covers(left, kept->cost) ||
        (kept->file_name && !kept->check_file(lua, kept->file_name, kept->file_digest))) {
        lua_settop(lua, count);
        return run_and_keep(lua, call, key);
    }
    leave_milliseconds(script, left.milliseconds - kept->cost.milliseconds);
    return replay(lua, kept);
}

void zs_recall_note_input(lua_State *lua, const char *name, zs_digest digest,
                          zs_input_check *check) {
    zs_recording *recording = &zs_script_of(lua)->recording;
    if (recording->is_on && recording->file_count++ == 0) {
        zs_text_append(&recording->file_name, name, strlen(name) + 1);
        recording->file_digest = digest;
        recording->check_file = check;
    }
}

bool zs_recall_extent(lua_State *lua, const zs_node *shape, bool is_flat, zs_box *extent,
                      zs_error *error) {
    zs_script *script = zs_script_of(lua);
    zs_memo *memo = script->options->memo;
    zs_hasher hasher;
    zs_hasher_start(&hasher, is_flat ? "flat extent" : "extent");
    if (!memo || !zs_hasher_add_shape(&hasher, shape)) {
        return zs_shape_extent(shape, is_flat, &script->progress, extent, error);
    }
    zs_digest key = zs_hasher_finish(&hasher);
    double left = milliseconds_left(script);
    kept_extent *kept = zs_memo_find(memo, key);
    bool is_recalled = kept && kept->milliseconds <= left;
    if (is_recalled) {
        *extent = kept->box;
        leave_milliseconds(script, left - kept->milliseconds);
    }
    zs_shared_release(kept);
    if (is_recalled || !zs_shape_extent(shape, is_flat, &script->progress, extent, error)) {
        return is_recalled;
    }
    kept = zs_shared_create(sizeof *kept, NULL);
    if (kept) {
        *kept = (kept_extent){left - milliseconds_left(script), *extent};
        zs_memo_keep(memo, key, kept, sizeof *kept);
    }
    zs_shared_release(kept);
    return true;
}

void zs_recall_finish(zs_script *script) {
    clear(&script->recording);
    // A time that was taken on a busy machine must not fail every later run.
    if (script->options->memo && script->meter.stop.status == ZS_FAILED) {
        zs_memo_clear(script->options->memo);
    }
}
