#include "scene/tape.h"
#include "script/arguments.h"
#include "script/files.h"
#include "script/shape.h"
#include "script/trace.h"
#include "zeroset/reference.h"

static int implicit(lua_State *lua) {
    int dimensions = zs_call_running(lua)->variant;
    const zs_node *formula = zs_trace_function(lua, 1, "the formula", dimensions);
    return zs_shape_push(lua, zs_node_over(lua, ZS_OP_IMPLICIT, formula, NULL), dimensions);
}

static int push_value_at(lua_State *lua, const zs_node *shape, const zs_operand point[3]) {
    zs_node_check_size(lua, shape);
    double value = 0;
    zs_error error;
    if (!zs_reference_evaluate(shape, (double[]){point[0].number, point[1].number, point[2].number},
                               1, &value, &error)) {
        zs_call_fail(lua, "%s", error.message);
    }
    return zs_trace_push(lua, zs_number(value));
}

static int at(lua_State *lua) {
    static const char *const names[] = {"x", "y", "z"};
    zs_shape shape = zs_shape_check(lua, 1, "the shape", ZS_ANY_DIMENSIONS);
    zs_operand point[3] = {{0}};
    for (int i = 0; i < (shape.dimensions == 3 ? 3 : 2); i++) {
        point[i] = zs_trace_operand(lua, 2 + i, names[i]);
    }
    if (!point[0].node && !point[1].node && !point[2].node) {
        return push_value_at(lua, shape.node, point);
    }
    const zs_node *children[4] = {[3] = shape.node};
    for (int i = 0; i < 3; i++) {
        children[i] = zs_trace_node(lua, point[i]);
    }
    zs_node_recipe recipe = {ZS_OP_AT, children, .child_count = 4};
    return zs_trace_push(lua, (zs_operand){.node = zs_node_add(lua, recipe)});
}

static int select_if(lua_State *lua) {
    zs_operand operands[3];
    operands[0] = lua_isboolean(lua, 1) ? zs_number(lua_toboolean(lua, 1) ? -1 : 1)
                                        : zs_trace_operand(lua, 1, "the condition");
    operands[1] = zs_trace_operand(lua, 2, "the first value");
    operands[2] = zs_trace_operand(lua, 3, "the second value");
    if (!zs_trace_any(lua)) {
        lua_pushvalue(lua, operands[0].number < 0 ? 2 : 3);
        return 1;
    }
    return zs_trace_push(lua, zs_trace_apply(lua, ZS_OP_IF_NEGATIVE, operands));
}

static int import_vm(lua_State *lua) {
    const char *path = zs_argument_string(lua, 1, "the path");
    zs_error error;
    const zs_node *shape =
        zs_tape_read(zs_script_of(lua)->tree, zs_files_read_text(lua, path), path, &error);
    if (!shape) {
        zs_call_fail(lua, "%s", error.message);
    }
    return zs_shape_push(lua, shape, 3);
}

static const zs_call CALLS[] = {
    {
        .name = "implicit",
        .run = implicit,
        .variant = 3,
        .forms = {"formula: fun(x: Field, y: Field, z: Field): Field"},
        .help = "The solid where a formula is negative.",
        .example = "return implicit(function(x, y, z) return x ^ 4 + y ^ 4 + z ^ 4 - 10 ^ 4 end)",
    },
    {
        .name = ":at",
        .run = at,
        .forms = {"x: Field, y: Field, z?: Field"},
        .returns = "Field",
        .help = "The shape's field at a point. Given plain numbers, it returns a plain number.",
        .example =
            "local rod = cylinder(2, 40)\n"
            "return implicit(function(x, y, z) return rod:at(x + math.sin(z / 2), y, z) end)",
    },
    {
        .name = "select_if",
        .run = select_if,
        .forms = {"condition: Field|boolean, a: Field, b: Field"},
        .returns = "Field",
        .help = "`a` where the condition is negative or `true`, and `b` elsewhere. For `x < 3`, "
                "write `x - 3`.",
        .example = "return implicit(function(x, y, z)\n"
                   "  return math.sqrt(x * x + y * y + z * z) - select_if(z, 8, 10)\n"
                   "end)",
    },
    {
        .name = "import_vm",
        .run = import_vm,
        .forms = {"path: string"},
        .help = "The solid that a Fidget tape describes.",
        .example = "return import_vm(\"pillow.vm\"):scale(10)",
    },
};

const zs_chapter zs_formulas_chapter = {
    "Formulas",
    "A formula's function runs once, on values that record what is done to them. See "
    "[Formulas](scenes.md#formulas) for what works on them.",
    CALLS,
    ZS_COUNT_OF(CALLS),
};
