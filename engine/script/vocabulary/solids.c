#include <math.h>

#include "engine/script/arguments.h"
#include "engine/script/shape.h"

static double size_at(lua_State *lua, int index, const char *what) {
    return zs_argument_number(lua, index, what, ZS_POSITIVE);
}

static int push_solid(lua_State *lua, zs_op op, const double *arguments) {
    return zs_shape_push(lua, zs_node_leaf(lua, op, arguments), 3);
}

static int sphere(lua_State *lua) {
    return push_solid(lua, ZS_OP_SPHERE, (double[]){size_at(lua, 1, "the radius")});
}

static int ellipsoid(lua_State *lua) {
    static const char *const names[] = {"the radius in x", "the radius in y", "the radius in z"};
    double radii[5];
    zs_argument_sizes_and_options(lua, names, 3, radii);
    radii[3] = fmin(radii[0], fmin(radii[1], radii[2]));
    radii[4] = fmax(radii[0], fmax(radii[1], radii[2]));
    return push_solid(lua, ZS_OP_ELLIPSOID, radii);
}

static int box(lua_State *lua) {
    static const char *const names[] = {"the size in x", "the size in y", "the size in z"};
    double half[3];
    int options = zs_argument_sizes_and_options(lua, names, 3, half);
    for (int i = 0; i < 3; i++) {
        half[i] /= 2;
    }
    double round = zs_option_rounding(lua, options, fmin(half[0], fmin(half[1], half[2])));
    return push_solid(lua, ZS_OP_BOX,
                      (double[]){half[0] - round, half[1] - round, half[2] - round, round});
}

static int cylinder(lua_State *lua) {
    double radius = size_at(lua, 1, "the radius");
    double half_height = size_at(lua, 2, "the height") / 2;
    zs_argument_options(lua, 3);
    double round = zs_option_rounding(lua, 3, fmin(radius, half_height));
    return push_solid(lua, ZS_OP_CYLINDER, (double[]){radius - round, half_height - round, round});
}

static int cone(lua_State *lua) {
    double bottom = zs_argument_number(lua, 1, "the bottom radius", ZS_NOT_NEGATIVE);
    double top = zs_argument_number(lua, 2, "the top radius", ZS_NOT_NEGATIVE);
    double height = size_at(lua, 3, "the height");
    if (bottom == 0 && top == 0) {
        zs_call_fail(lua, "at least one radius must be more than 0");
    }
    double side = hypot(top - bottom, height);
    return push_solid(
        lua, ZS_OP_CONE,
        (double[]){bottom, top, height / 2, (top - bottom) / side, height / side, side});
}

static int torus(lua_State *lua) {
    double major = size_at(lua, 1, "the major radius");
    return push_solid(lua, ZS_OP_TORUS, (double[]){major, size_at(lua, 2, "the minor radius")});
}

static int capsule(lua_State *lua) {
    double from[3];
    double to[3];
    zs_argument_vector(lua, 1, "the first end", 3, from);
    zs_argument_vector(lua, 2, "the second end", 3, to);
    double radius = size_at(lua, 3, "the radius");
    double along[3];
    double middle[3];
    for (int i = 0; i < 3; i++) {
        along[i] = to[i] - from[i];
        middle[i] = (from[i] + to[i]) / 2;
    }
    double half_length = hypot(hypot(along[0], along[1]), along[2]) / 2;
    const zs_node *upright = zs_node_leaf(lua, ZS_OP_CAPSULE, (double[]){radius, half_length});
    zs_transform aim = zs_transform_aim(along);
    zs_transform move = zs_transform_move(middle);
    return zs_shape_push(lua, zs_node_transform(lua, upright, zs_transform_compose(&move, &aim)),
                         3);
}

static int half_space(lua_State *lua) {
    double plane[4] = {0};
    zs_argument_axis(lua, 1, "the normal", plane);
    if (!lua_isnoneornil(lua, 2)) {
        plane[3] = zs_argument_number(lua, 2, "the offset", ZS_ANY_NUMBER);
    }
    return push_solid(lua, ZS_OP_HALF_SPACE, plane);
}

static const zs_call CALLS[] = {
    {
        .name = "sphere",
        .run = sphere,
        .forms = {"radius: number"},
        .help = "A ball.",
        .example = "return sphere(10)",
    },
    {
        .name = "ellipsoid",
        .run = ellipsoid,
        .forms = {"x: number, y: number, z: number", "radii: Vector"},
        .help = "A ball with three radii. It takes thin shells and fillets more evenly than a "
                "scaled sphere.",
        .example = "return ellipsoid(15, 10, 6)",
    },
    {
        .name = "box",
        .run = box,
        .forms = {"x: number, y: number, z: number, options?: Options",
                  "size: number|Vector, options?: Options"},
        .options = {{"round", "number", "The radius of the edges. The outer size stays the same."}},
        .help = "A box with these full side lengths, or a cube.",
        .example = "return box(40, 30, 5, { round = 1 })",
    },
    {
        .name = "cylinder",
        .run = cylinder,
        .forms = {"radius: number, height: number, options?: Options"},
        .options = {{"round", "number", "The radius of the two rims."}},
        .help = "A cylinder.",
        .example = "return cylinder(6, 20, { round = 1 })",
    },
    {
        .name = "cone",
        .run = cone,
        .forms = {"bottom_radius: number, top_radius: number, height: number"},
        .help = "A cone. A radius of 0 gives it a point.",
        .example = "return cone(8, 0, 15)",
    },
    {
        .name = "torus",
        .run = torus,
        .forms = {"major: number, minor: number"},
        .help = "A tube of radius `minor` round a circle of radius `major`.",
        .example = "return torus(10, 3)",
    },
    {
        .name = "capsule",
        .run = capsule,
        .forms = {"from: Vector, to: Vector, radius: number"},
        .help =
            "A rod with round ends: every point within `radius` of the line between two points.",
        .example = "return capsule({ 0, 0, 0 }, { 10, 5, 20 }, 2)",
    },
    {
        .name = "half_space",
        .run = half_space,
        .forms = {"normal: Axis, offset?: number"},
        .help = "Every point that lies less than `offset` along the normal. It is endless, so cut "
                "other shapes with it.",
        .example = "return sphere(10) * half_space(\"z\", 4)",
    },
};

const zs_chapter zs_solids_chapter = {
    .title = "Solids",
    .introduction = "Each is centred on the origin, with its axis along Z.",
    ZS_CALLS(CALLS),
};
