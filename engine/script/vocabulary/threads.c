#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/script/arguments.h"
#include "engine/script/shape.h"

typedef struct thread_size {
    double diameter;
    double pitch;
} thread_size;

// The coarse series of ISO metric threads.
static const thread_size COARSE[] = {
    {1, 0.25}, {1.2, 0.25}, {1.4, 0.3}, {1.6, 0.35}, {1.8, 0.35}, {2, 0.4},  {2.5, 0.45},
    {3, 0.5},  {3.5, 0.6},  {4, 0.7},   {5, 0.8},    {6, 1},      {7, 1},    {8, 1.25},
    {10, 1.5}, {12, 1.75},  {14, 2},    {16, 2},     {18, 2.5},   {20, 2.5}, {22, 2.5},
    {24, 3},   {27, 3},     {30, 3.5},  {33, 3.5},   {36, 4},     {39, 4},   {42, 4.5},
    {45, 4.5}, {48, 5},     {52, 5},    {56, 5.5},   {60, 5.5},   {64, 6},
};

// Five eighths of the height of the 60-degree triangle on one pitch.
static double depth_of(thread_size size) {
    return size.pitch * (5 * sqrt(3) / 16);
}

// Not strtod on the whole name, which would take "0x1" for hexadecimal.
static double take_number(const char **next) {
    char digits[16] = {0};
    *next += strspn(*next, " ");
    size_t length = strspn(*next, "0123456789.");
    memcpy(digits, *next, length < sizeof digits ? length : 0);
    *next += length;
    *next += strspn(*next, " ");
    char *end = NULL;
    double number = strtod(digits, &end);
    return *end == '\0' ? number : 0;
}

static size_t length_of_times_sign(const char *text) {
    static const char sign[] = "\xc3\x97";
    return strncmp(text, sign, strlen(sign)) == 0 ? strlen(sign) : *text == 'x' || *text == 'X';
}

static thread_size read_size(lua_State *lua) {
    const char *name = zs_argument_string(lua, 1, "the size");
    bool is_metric = name[0] == 'M' || name[0] == 'm';
    const char *next = name + is_metric;
    thread_size size = {.diameter = take_number(&next)};
    bool has_pitch = length_of_times_sign(next) > 0;
    if (has_pitch) {
        next += length_of_times_sign(next);
        size.pitch = take_number(&next);
    }
    if (!is_metric || *next != '\0' || size.diameter < 1e-3 || (has_pitch && size.pitch < 1e-3)) {
        zs_argument_fail(lua, 1, "the size", "a name such as \"M8\" or \"M8x1\"");
    }
    for (size_t i = 0; !has_pitch && i < ZS_COUNT_OF(COARSE); i++) {
        size.pitch = COARSE[i].diameter == size.diameter ? COARSE[i].pitch : size.pitch;
    }
    if (size.pitch == 0) {
        zs_call_fail(lua, "M%g is no standard size; name its pitch too, as in \"M%gx1\"",
                     size.diameter, size.diameter);
    }
    if (2 * depth_of(size) >= size.diameter) {
        zs_call_fail(lua,
                     "a pitch of %g is too coarse for M%g; the number after x is the pitch, "
                     "not the length",
                     size.pitch, size.diameter);
    }
    return size;
}

static int thread(lua_State *lua) {
    static const char *const hands[] = {"right", "left", NULL};
    thread_size size = read_size(lua);
    zs_argument_options(lua, 2);
    double length = zs_option_number(lua, 2, "length", ZS_POSITIVE, NAN);
    if (isnan(length)) {
        zs_call_fail(lua, "the length is missing, as in thread(\"M8\", { length = 20 })");
    }
    double clearance = zs_option_number(lua, 2, "clearance", ZS_ANY_NUMBER, 0);
    double turns_per_radian = (zs_option_choice(lua, 2, "hand", hands) ? -1 : 1) / (2 * M_PI);
    double major = size.diameter / 2 + clearance;
    double minor = major - depth_of(size);
    if (minor <= 0) {
        zs_call_fail(lua, "a clearance of %g leaves nothing of the thread", clearance);
    }
    // The flanks start a sixteenth of a pitch from the crest, and lean 30 degrees.
    double apex = size.diameter / 2 + size.pitch * sqrt(3) / 16 + 2 * clearance;
    bool has_lead_in = zs_option_boolean(lua, 2, "lead_in", true);
    double chamfer = has_lead_in && clearance <= 0 ? minor : 2 * major;
    double flare = has_lead_in && clearance > 0 ? major : 0;
    const double arguments[] = {
        major,   minor, length / 2, 1 / size.pitch, turns_per_radian, apex, size.pitch * sqrt(3),
        chamfer, flare,
    };
    return zs_shape_push(lua, zs_node_leaf(lua, ZS_OP_THREAD, arguments), 3);
}

static int describe_size(lua_State *lua) {
    thread_size size = read_size(lua);
    lua_pushnumber(lua, size.diameter);
    lua_pushnumber(lua, size.pitch);
    return 2;
}

static const zs_call CALLS[] = {
    {
        .name = "thread",
        .run = thread,
        .forms = {"size: string, options: Options"},
        .options =
            {
                {"length", "number", "Required."},
                {"clearance", "number",
                 "Grows every face of the thread by this much. 0.15 to 0.3 suits most printers."},
                {"hand", "\"right\"|\"left\"", "Right by default."},
                {"lead_in", "boolean",
                 "On by default: the ends taper, or with a positive clearance they flare."},
            },
        .help = "A solid rod with the ISO metric profile: `\"M8\"` for the coarse pitch, or "
                "`\"M8x1\"`. Subtract one that has clearance to make a nut. A crest passes through "
                "the X axis, so two threads mate when they are whole pitches apart.",
        .example = "return cylinder(7, 6) - thread(\"M8\", { length = 6, clearance = 0.2 })",
    },
    {
        .name = "thread_size",
        .run = describe_size,
        .forms = {"size: string"},
        .returns = "number diameter, number pitch",
        .help = "The diameter and the pitch that a thread's name stands for.",
        .example = "local diameter, pitch = thread_size(\"M8\")\n"
                   "return cylinder(diameter / 2, 10 * pitch)",
    },
};

const zs_chapter zs_threads_chapter = {
    .title = "Threads",
    .introduction = "[Fasteners](#fasteners) has whole bolts and nuts.",
    ZS_CALLS(CALLS),
};
