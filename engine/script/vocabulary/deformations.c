#include <math.h>

#include "script/arguments.h"
#include "script/shape.h"

static int push_changed(lua_State *lua, zs_op op, int dimensions, const double *arguments) {
    zs_shape shape = zs_shape_check(lua, 1, "the shape", dimensions);
    return zs_shape_push(lua, zs_node_over(lua, op, shape.node, arguments), shape.dimensions);
}

static int offset(lua_State *lua) {
    double distance = zs_argument_number(lua, 2, "the distance", ZS_ANY_NUMBER);
    return push_changed(lua, ZS_OP_OFFSET, ZS_ANY_DIMENSIONS, &distance);
}

static int shell(lua_State *lua) {
    double thickness = zs_argument_number(lua, 2, "the thickness", ZS_POSITIVE);
    return push_changed(lua, ZS_OP_SHELL, ZS_ANY_DIMENSIONS, &thickness);
}

static int twist(lua_State *lua) {
    double rate = zs_argument_number(lua, 2, "the rate", ZS_ANY_NUMBER) * (M_PI / 180);
    return push_changed(lua, ZS_OP_TWIST, 3, &rate);
}

static const zs_call CALLS[] = {
    {
        .name = ":offset",
        .run = offset,
        .forms = {"distance: number"},
        .help = "Grows the shape, or shrinks it if the distance is negative.",
        .example = "return box(10):offset(2)",
    },
    {
        .name = ":shell",
        .run = shell,
        .forms = {"thickness: number"},
        .help = "Hollows the shape inward, and keeps its outer surface.",
        .example = "return sphere(10):shell(1) * half_space(\"z\")",
    },
    {
        .name = ":twist",
        .run = twist,
        .forms = {"degrees_per_mm: number"},
        .help = "Twists a solid about Z, counter-clockwise going up.",
        .example = "return box(10, 4, 40):twist(9)",
    },
};

const zs_chapter zs_deformations_chapter = {
    "Changing a shape",
    "An offset or a shell is exact where the field is a true distance.",
    CALLS,
    ZS_COUNT_OF(CALLS),
};
