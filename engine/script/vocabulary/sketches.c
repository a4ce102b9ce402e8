#include <math.h>
#include <stdio.h>

#include "engine/model/bounds/rules.h"
#include "engine/script/arguments.h"
#include "engine/script/distance.h"
#include "engine/script/lofting.h"
#include "engine/script/shape.h"
#include "engine/script/tables.h"

enum {
    MOST_SIDES = 1000
};

static int circle(lua_State *lua) {
    double radius = zs_argument_number(lua, 1, "the radius", ZS_POSITIVE);
    return zs_shape_push(lua, zs_node_leaf(lua, ZS_OP_CIRCLE, &radius), 2);
}

static int rect(lua_State *lua) {
    static const char *const names[] = {"the size in x", "the size in y"};
    double sizes[2];
    int options = zs_argument_sizes_and_options(lua, names, 2, sizes);
    double round = zs_option_rounding(lua, options, fmin(sizes[0], sizes[1]) / 2);
    const double arguments[] = {sizes[0] / 2 - round, sizes[1] / 2 - round, round};
    return zs_shape_push(lua, zs_node_leaf(lua, ZS_OP_RECT, arguments), 2);
}

static int regular_polygon(lua_State *lua) {
    size_t sides = zs_argument_count(lua, 1, "the number of sides");
    if (sides < 3 || sides > MOST_SIDES) {
        zs_argument_fail(lua, 1, "the number of sides", "from 3 to 1000");
    }
    double radius = zs_argument_number(lua, 2, "the radius", ZS_POSITIVE);
    double half_angle = M_PI / (double)sides;
    const double arguments[] = {radius, half_angle, radius * cos(half_angle),
                                radius * sin(half_angle)};
    return zs_shape_push(lua, zs_node_leaf(lua, ZS_OP_REGULAR_POLYGON, arguments), 2);
}

static int extrude(lua_State *lua) {
    const zs_node *node = zs_shape_check(lua, 1, "the profile", 2).node;
    double height = zs_argument_number(lua, 2, "the height", ZS_POSITIVE);
    zs_argument_options(lua, 3);
    double round = zs_option_rounding(lua, 3, height / 2);
    double draft = zs_option_number(lua, 3, "draft", ZS_ANY_NUMBER, NAN) * (M_PI / 180);
    double twist = zs_option_number(lua, 3, "twist", ZS_ANY_NUMBER, NAN) * (M_PI / 180);
    if (fabs(draft) > 85 * (M_PI / 180)) {
        zs_call_fail(lua, "draft must be from -85 to 85 degrees");
    }
    // The walls lie this far inside the profile at the top, and the rims cut deeper still.
    double lean = isnan(draft) ? 0 : height * tan(draft);
    double rim = isnan(draft) ? round : round / cos(draft);
    node = zs_node_true_distance(lua, (zs_shape){node, 2}, -fmax(lean, 0) - rim);
    node = zs_node_true_distance(lua, (zs_shape){node, 2}, fmax(-lean, 0));
    if (!isnan(draft)) {
        node = zs_node_over(lua, ZS_OP_DRAFT, node, (double[]){cos(draft), sin(draft), height / 2});
    }
    node = zs_node_over(lua, ZS_OP_EXTRUDE, node, (double[]){height / 2 - round, round});
    if (!isnan(twist)) {
        node = zs_node_over(lua, ZS_OP_TWIST, node, (double[]){twist / height});
    }
    return zs_shape_push(lua, node, 3);
}

// A profile's edge on the axis is no surface of the solid, so the axis itself is read from just
// beside it.
static int revolve(lua_State *lua) {
    const zs_node *profile = zs_shape_check(lua, 1, "the profile", 2).node;
    zs_node_check_size(lua, profile);
    zs_minorant minorant;
    zs_error error;
    if (!zs_rules_minorant(profile, false, &minorant, &error)) {
        zs_call_fail(lua, "%s", error.message);
    }
    double reach = zs_minorant_box(&minorant).high[0];
    if (isfinite(reach) && reach <= 0) {
        zs_call_fail(lua, "the profile's X is the radius, so some of it must lie at positive X");
    }
    double least_radius = isfinite(reach) ? reach * 1e-6 : 1e-6;
    profile = zs_node_across_axis(lua, profile);
    return zs_shape_push(lua, zs_node_over(lua, ZS_OP_REVOLVE, profile, &least_radius), 3);
}

static zs_loft_level read_level(lua_State *lua, size_t place) {
    char what[64];
    snprintf(what, sizeof what, "section %zu", place);
    if (lua_rawgeti(lua, 1, (lua_Integer)place) != LUA_TTABLE ||
        zs_argument_table(lua, -1, what, zs_no_options) != 2) {
        zs_argument_fail(lua, lua_gettop(lua), what, "a pair { sketch, z }");
    }
    int pair = lua_gettop(lua);
    lua_rawgeti(lua, pair, 1);
    lua_rawgeti(lua, pair, 2);
    snprintf(what, sizeof what, "the sketch of section %zu", place);
    zs_loft_level level = {.sketch = zs_shape_check(lua, pair + 1, what, 2).node};
    snprintf(what, sizeof what, "the z of section %zu", place);
    level.z = zs_argument_number(lua, pair + 2, what, ZS_ANY_NUMBER);
    lua_settop(lua, pair - 1);
    return level;
}

static int loft_of_list(lua_State *lua) {
    size_t count = zs_argument_list(lua, 1, "the sections");
    if (count < 2) {
        zs_call_fail(lua, "there must be at least two sections");
    }
    zs_loft_level *levels = zs_script_scratch(lua, count, sizeof *levels);
    for (size_t i = 0; i < count; i++) {
        levels[i] = read_level(lua, i + 1);
        if (i > 0 && levels[i].z - levels[i - 1].z < ZS_SMALLEST_SIZE) {
            zs_call_fail(lua, "section %zu must lie above the one before it, at z = %g", i + 1,
                         levels[i - 1].z);
        }
    }
    return zs_shape_push(lua, zs_node_loft(lua, levels, count), 3);
}

static int loft(lua_State *lua) {
    if (lua_gettop(lua) == 1 && lua_istable(lua, 1)) {
        return loft_of_list(lua);
    }
    const zs_node *bottom = zs_shape_check(lua, 1, "the bottom", 2).node;
    const zs_node *top = zs_shape_check(lua, 2, "the top", 2).node;
    double height = zs_argument_number(lua, 3, "the height", ZS_POSITIVE);
    const zs_loft_level levels[] = {{bottom, -height / 2}, {top, height / 2}};
    return zs_shape_push(lua, zs_node_loft(lua, levels, 2), 3);
}

static const zs_call CALLS[] = {
    {
        .name = "circle",
        .run = circle,
        .forms = {"radius: number"},
        .help = "A disc.",
        .example = "return (circle(10) - circle(7)):extrude(3)",
    },
    {
        .name = "rect",
        .run = rect,
        .forms = {"x: number, y: number, options?: Options",
                  "size: number|Vector, options?: Options"},
        .options = {{"round", "number", "The radius of the corners."}},
        .help = "A rectangle with these full side lengths, or a square.",
        .example = "return rect(30, 20, { round = 4 }):extrude(3)",
    },
    {
        .name = "regular_polygon",
        .run = regular_polygon,
        .forms = {"sides: integer, radius: number"},
        .help = "A polygon whose corners lie on a circle, one of them on the X axis.",
        .example = "return regular_polygon(6, 10):extrude(5)",
    },
    {
        .name = ":extrude",
        .run = extrude,
        .forms = {"height: number, options?: Options"},
        .options =
            {
                {"round", "number", "The radius of the top and bottom edges."},
                {"draft", "number", "Degrees by which the walls lean in from the bottom up."},
                {"twist", "number", "Degrees from bottom to top. The middle is not turned."},
            },
        .help = "Gives a 2D shape a height, centred on z = 0.",
        .example = "return rect(20, 10):extrude(30, { round = 1, draft = 4, twist = 90 })",
    },
    {
        .name = ":revolve",
        .run = revolve,
        .forms = {""},
        .help = "Spins a 2D shape round Z. Its X is the radius and its Y becomes Z; what lies at "
                "negative X is left out.",
        .example = "return rect(4, 10, { round = 1 }):rotate(20):move(12, 0):revolve()",
    },
    {
        .name = "loft",
        .run = loft,
        .is_kept = true,
        .forms = {"bottom: Shape, top: Shape, height: number", "sections: table[]"},
        .help =
            "One solid whose walls run straight from each 2D shape to the next. Given a height, it "
            "is centred on z = 0. A list gives `{ sketch, z }` for each section, from the bottom "
            "up. Islands are joined to islands, and holes to holes. A moved, turned or scaled copy "
            "is joined point to point, with the least twist that fits. Other shapes are joined "
            "corner to corner if they have as many, and otherwise where they face the same way. "
            "The walls are good to 1/5,000 of a section's size, but detail under 1/2,000 of it may "
            "be lost. Two sections cannot be matched if they differ in their numbers of islands or "
            "of holes, or if one is endless. Their fields are then blended, which needs them to "
            "overlap from above, and may close a thin wall. The same happens, with a warning, if "
            "straight walls would cross. Subtracting one loft from another avoids both.",
        .example = "return loft(rect(30, 20), circle(6), 25)",
    },
};

const zs_chapter zs_sketches_chapter = {
    .title = "Sketches",
    .introduction = "2D shapes lie in the XY plane. They take the same booleans, offsets and "
                    "transforms as solids.",
    ZS_CALLS(CALLS),
};
