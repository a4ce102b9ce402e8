#include <math.h>

#include "engine/script/arguments.h"
#include "engine/script/shape.h"
#include "engine/script/trace.h"

enum {
    PERIOD = 1,
    WALL,
    OPTIONS,
};

static const zs_node *read_wall(lua_State *lua, zs_number_kind range) {
    if (lua_type(lua, WALL) == LUA_TNUMBER) {
        zs_argument_number(lua, WALL, "the wall", range);
    }
    return zs_trace_setting(lua, WALL, "the wall", 3);
}

static int sheet(lua_State *lua) {
    double period = zs_argument_number(lua, PERIOD, "the period", ZS_POSITIVE);
    zs_argument_options(lua, OPTIONS);
    double channel = zs_option_number(lua, OPTIONS, "channel", ZS_ANY_NUMBER, NAN);
    if (!isnan(channel) && channel != 1 && channel != 2) {
        zs_call_fail(lua, "channel must be 1 or 2");
    }
    const zs_node *wall = read_wall(lua, isnan(channel) ? ZS_POSITIVE : ZS_NOT_NEGATIVE);
    const zs_node *surface = zs_node_leaf(lua, (zs_op)zs_call_running(lua)->variant,
                                          (double[]){2 * M_PI / period, period / (2 * M_PI)});
    zs_op op = isnan(channel) ? ZS_OP_THICKEN : ZS_OP_CHANNEL;
    return zs_shape_push(
        lua, zs_node_binary(lua, op, surface, wall, (double[]){channel == 1 ? 1 : -1}), 3);
}

static int struts(lua_State *lua) {
    static const char *const cells[] = {"cubic", "bcc", "octet", NULL};
    static const zs_op ops[] = {ZS_OP_CUBIC_STRUTS, ZS_OP_BCC_STRUTS, ZS_OP_OCTET_STRUTS};
    double period = zs_argument_number(lua, PERIOD, "the period", ZS_POSITIVE);
    const zs_node *wall = read_wall(lua, ZS_POSITIVE);
    zs_argument_options(lua, OPTIONS);
    zs_op op = ops[zs_option_choice(lua, OPTIONS, "cell", cells)];
    const zs_node *lines = zs_node_leaf(lua, op, (double[]){1 / period, period});
    return zs_shape_push(lua, zs_node_binary(lua, ZS_OP_THICKEN, lines, wall, NULL), 3);
}

#define LATTICE_FORM "period: number, wall: number|Formula, options?: Options"
#define SHEET_FIELDS                                                                               \
    .run = sheet, .forms = {LATTICE_FORM},                                                         \
    .options = {{"channel", "integer", "1 or 2: the space on that side of the wall, as a solid."}}

static const zs_call CALLS[] = {
    {
        .name = "gyroid",
        SHEET_FIELDS,
        .variant = ZS_OP_GYROID,
        .help = "A wall on the gyroid surface, which parts space into two channels.",
        .example = "return gyroid(10, function(x, y, z) return 1 + z / 30 end) * box(30)",
    },
    {
        .name = "schwarz_p",
        SHEET_FIELDS,
        .variant = ZS_OP_SCHWARZ_P,
        .help = "A wall on Schwarz's primitive surface.",
        .example = "return schwarz_p(10, 0.8) * sphere(15)",
    },
    {
        .name = "diamond",
        SHEET_FIELDS,
        .variant = ZS_OP_DIAMOND,
        .help = "A wall on Schwarz's diamond surface.",
        .example = "return diamond(15, 1, { channel = 1 }) * box(30)",
    },
    {
        .name = "struts",
        .run = struts,
        .forms = {LATTICE_FORM},
        .options =
            {{"cell", "\"cubic\"|\"bcc\"|\"octet\"",
              "Struts on a cube's edges (the default), its diagonals, or as an octet truss."}},
        .help = "A lattice of round struts, whose diameter is `wall`.",
        .example = "return struts(10, 1.5, { cell = \"octet\" }) * box(21.5)",
    },
};

const zs_chapter zs_lattices_chapter = {
    .title = "Lattices",
    .introduction =
        "These are endless, so intersect them with a shape. `wall` is a thickness in "
        "millimetres, or a formula that grades it. A sheet's is right to 3% while it is "
        "under a tenth of the period, and to 8% up to a fifth.",
    ZS_CALLS(CALLS),
};
