#include "engine/io/import/svg/color.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/io/import/svg/values.h"

// Print's white often comes to the screen as #fefefe or #fdfdfd.
static const double PALEST_INK = 0.98;

// Only a name that is known paints. Some editors write stroke="null" for a shape that has no
// stroke.
static const char NAMES[] =
    "aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond blue "
    "blueviolet brown burlywood cadetblue chartreuse chocolate coral cornflowerblue cornsilk "
    "crimson cyan darkblue darkcyan darkgoldenrod darkgray darkgreen darkgrey darkkhaki "
    "darkmagenta darkolivegreen darkorange darkorchid darkred darksalmon darkseagreen "
    "darkslateblue darkslategray darkslategrey darkturquoise darkviolet deeppink deepskyblue "
    "dimgray dimgrey dodgerblue firebrick floralwhite forestgreen fuchsia gainsboro ghostwhite "
    "gold goldenrod gray green greenyellow grey honeydew hotpink indianred indigo ivory khaki "
    "lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral lightcyan "
    "lightgoldenrodyellow lightgray lightgreen lightgrey lightpink lightsalmon lightseagreen "
    "lightskyblue lightslategray lightslategrey lightsteelblue lightyellow lime limegreen linen "
    "magenta maroon mediumaquamarine mediumblue mediumorchid mediumpurple mediumseagreen "
    "mediumslateblue mediumspringgreen mediumturquoise mediumvioletred midnightblue mintcream "
    "mistyrose moccasin navajowhite navy oldlace olive olivedrab orange orangered orchid "
    "palegoldenrod palegreen paleturquoise palevioletred papayawhip peachpuff peru pink plum "
    "powderblue purple rebeccapurple red rosybrown royalblue saddlebrown salmon sandybrown "
    "seagreen seashell sienna silver skyblue slateblue slategray slategrey snow springgreen "
    "steelblue tan teal thistle tomato turquoise violet wheat white whitesmoke yellow yellowgreen";

// The channels that say whether a colour is white, and their values if it is.
static const struct {
    const char *names;
    double white[3];
} FUNCTIONS[] = {
    {"rgb rgba", {255, 255, 255}}, {"hsl hsla", {0, 0, 100}},  {"hwb", {0, 100, 0}},
    {"lab lch", {100, 0, 0}},      {"oklab oklch", {1, 0, 0}}, {"color", {1, 1, 1}},
};

static bool read_hex(const char *text, zs_svg_color *color) {
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    size_t width = digits > 4 ? 2 : 1;
    double channels[4] = {0, 0, 0, 1};
    for (size_t i = 0; i < 4 && (i + 1) * width <= digits; i++) {
        const char pair[] = {text[i * width], text[(i + 1) * width - 1], '\0'};
        channels[i] = (double)strtol(pair, NULL, 16) / 255;
    }
    *color = (zs_svg_color){channels[3],
                            fmin(channels[0], fmin(channels[1], channels[2])) >= PALEST_INK};
    return (digits == 3 * width || digits == 4 * width) && !*zs_svg_skip(text + digits);
}

static bool read_channels(zs_svg_span arguments, const double white[3], zs_svg_color *color) {
    const char *text = arguments.start;
    if (white[0] == 1 && white[1] == 1) {
        zs_svg_take_name(&text); // Of the colour space.
    }
    *color = (zs_svg_color){1, true};
    int count = 0;
    double number = 0;
    for (zs_svg_span unit; count < 4 && zs_svg_take_quantity(&text, &number, &unit); count++) {
        double full = zs_svg_lists("%", unit) ? 100 : (count < 3 ? white[count] : 1);
        if (count == 3) {
            color->opacity = fmin(fmax(number / full, 0), 1);
        } else if (white[count] > 0) {
            color->is_white &= number / full >= PALEST_INK;
        }
        text += *text == '/';
    }
    return count >= 3 && *text == ')';
}

bool zs_svg_read_color(const char *text, zs_svg_color *color) {
    text = zs_svg_skip(text);
    if (*text == '#') {
        return read_hex(text + 1, color);
    }
    for (size_t i = 0; i < ZS_COUNT_OF(FUNCTIONS); i++) {
        zs_svg_span arguments;
        if (zs_svg_take_call(&text, FUNCTIONS[i].names, &arguments)) {
            return read_channels(arguments, FUNCTIONS[i].white, color) && !*text;
        }
    }
    *color = (zs_svg_color){!zs_svg_is(text, "transparent"), zs_svg_is(text, "white snow")};
    return color->opacity == 0 || zs_svg_is(text, NAMES);
}
