#include "engine/io/import/svg/properties.h"

#include <string.h>

#include "engine/io/import/svg/color.h"

// Any will do to tell whether a value can be read.
static const zs_svg_frame ANY_FRAME = {
    {.dpi = 1, .whole = 1, .em = 1, .rem = 1}, {1, 1}, .needs_units = true};

static const char UNSUPPORTED_NAMES[] =
    "all animation animation-name mask-border mask-image -webkit-mask -webkit-mask-image offset "
    "offset-path overflow-x overflow-y rotate scale translate";

static bool is_anything(const char *value) {
    return *zs_svg_skip(value);
}

static bool is_color(const char *value) {
    return zs_svg_read_color(value, &(zs_svg_color){0});
}

static bool is_link(const char *value) {
    return zs_svg_take_call(&value, "url", &(zs_svg_span){0}) && !*value;
}

static bool is_paint(const char *value) {
    return (zs_svg_take_call(&value, "url", &(zs_svg_span){0}) && !*value) ||
           zs_svg_is(value, "none currentColor") || is_color(value);
}

static bool is_path(const char *value) {
    return zs_svg_take_call(&value, "path", &(zs_svg_span){0}) && !*value;
}

static bool is_fraction(const char *value) {
    return zs_svg_fraction(value, &(double){0});
}

static bool is_miter_limit(const char *value) {
    double limit = 0;
    return zs_svg_numbers(&value, &limit, 1) == 1 && limit >= 1 && !*value;
}

static bool is_length(const char *value) {
    return zs_svg_length(value, &ANY_FRAME.units, &(double){0});
}

static bool is_size(const char *value) {
    double size = 0;
    return zs_svg_length(value, &ANY_FRAME.units, &size) && size >= 0;
}

static bool is_size_with_unit(const char *value) {
    double size = 0;
    zs_svg_span unit;
    return is_size(value) && zs_svg_take_quantity(&value, &size, &unit) &&
           (unit.length > 0 || size == 0);
}

static bool are_sizes(const char *value) {
    double size = 0;
    bool is_read = false;
    do {
        is_read = zs_svg_take_length(&value, &ANY_FRAME.units, &size) && size >= 0;
    } while (is_read && *value);
    return is_read;
}

static bool is_font(const char *value) {
    return zs_svg_font_size(value, &ANY_FRAME.units, &(double){0});
}

static bool is_transform(const char *value) {
    return zs_svg_transform(value, &ANY_FRAME, &(zs_affine){0});
}

static bool is_origin(const char *value) {
    return zs_svg_origin(value, &ANY_FRAME, &(zs_point2){0});
}

// A value is valid if it is one of the keywords, or passes the test.
static const struct {
    const char *name;
    const char *initial;
    const char *keywords;
    bool (*test)(const char *value);
} PROPERTIES[] = {
    [ZS_SVG_CLIP_RULE] = {"clip-rule", "nonzero", "nonzero evenodd", NULL},
    [ZS_SVG_COLOR] = {"color", "black", "", is_color},
    [ZS_SVG_DASH_ARRAY] = {"stroke-dasharray", "none", "none", are_sizes},
    [ZS_SVG_DASH_OFFSET] = {"stroke-dashoffset", "0", "", is_length},
    [ZS_SVG_FILL] = {"fill", "black", "context-fill context-stroke", is_paint},
    [ZS_SVG_FILL_OPACITY] = {"fill-opacity", "1", "", is_fraction},
    [ZS_SVG_FILL_RULE] = {"fill-rule", "nonzero", "nonzero evenodd", NULL},
    [ZS_SVG_FONT_SIZE] = {"font-size", "medium", "", is_font},
    [ZS_SVG_LINE_CAP] = {"stroke-linecap", "butt", ZS_SVG_LINE_CAPS, NULL},
    [ZS_SVG_LINE_JOIN] = {"stroke-linejoin", "miter", ZS_SVG_LINE_JOINS, NULL},
    [ZS_SVG_MARKER_START] = {"marker-start", "none", "none", is_link},
    [ZS_SVG_MARKER_MID] = {"marker-mid", "none", "none", is_link},
    [ZS_SVG_MARKER_END] = {"marker-end", "none", "none", is_link},
    [ZS_SVG_MITER_LIMIT] = {"stroke-miterlimit", "4", "", is_miter_limit},
    [ZS_SVG_STROKE] = {"stroke", "none", "context-fill context-stroke", is_paint},
    [ZS_SVG_STROKE_OPACITY] = {"stroke-opacity", "1", "", is_fraction},
    [ZS_SVG_STROKE_WIDTH] = {"stroke-width", "1", "", is_size},
    [ZS_SVG_VISIBILITY] = {"visibility", "visible", "visible hidden collapse", NULL},
    [ZS_SVG_CLIP_PATH] = {"clip-path", "none", "none", is_link},
    [ZS_SVG_DISPLAY] = {"display", "inline", "", is_anything},
    [ZS_SVG_FILTER] = {"filter", "none", "", is_anything},
    [ZS_SVG_MASK] = {"mask", "none", "", is_anything},
    [ZS_SVG_OPACITY] = {"opacity", "1", "", is_fraction},
    [ZS_SVG_OVERFLOW] = {"overflow", "visible", "visible auto hidden scroll clip", NULL},
    [ZS_SVG_STOP_COLOR] = {"stop-color", "black", "currentColor", is_color},
    [ZS_SVG_STOP_OPACITY] = {"stop-opacity", "1", "", is_fraction},
    [ZS_SVG_TRANSFORM_BOX] = {"transform-box", "view-box", "view-box fill-box content-box", NULL},
    [ZS_SVG_TRANSFORM_ORIGIN] = {"transform-origin", "", "", is_origin},
    [ZS_SVG_VECTOR_EFFECT] = {"vector-effect", "none", "none non-scaling-stroke", NULL},
    [ZS_SVG_CX] = {"cx", "auto", "", is_length},
    [ZS_SVG_CY] = {"cy", "auto", "", is_length},
    [ZS_SVG_D] = {"d", "none", "none", is_path},
    [ZS_SVG_HEIGHT] = {"height", "auto", "auto", is_size_with_unit},
    [ZS_SVG_R] = {"r", "auto", "", is_size},
    [ZS_SVG_RX] = {"rx", "auto", "auto", is_size},
    [ZS_SVG_RY] = {"ry", "auto", "auto", is_size},
    [ZS_SVG_TRANSFORM] = {"transform", "none", "", is_transform},
    [ZS_SVG_WIDTH] = {"width", "auto", "auto", is_size_with_unit},
    [ZS_SVG_X] = {"x", "auto", "", is_length},
    [ZS_SVG_Y] = {"y", "auto", "", is_length},
    [ZS_SVG_FONT] = {"font", "", "", is_font},
    [ZS_SVG_MARKER] = {"marker", "", "none", is_link},
    [ZS_SVG_UNSUPPORTED] = {"", "", "none", NULL},
};

zs_svg_property zs_svg_property_named(const char *name, bool is_attribute) {
    for (int i = 0; i < (is_attribute ? ZS_SVG_PROPERTY_COUNT : ZS_SVG_UNSUPPORTED); i++) {
        if ((is_attribute ? strcmp : strcasecmp)(name, PROPERTIES[i].name) == 0) {
            return i;
        }
    }
    return !is_attribute && zs_svg_is(name, UNSUPPORTED_NAMES) ? ZS_SVG_UNSUPPORTED
                                                               : ZS_SVG_UNKNOWN;
}

const char *zs_svg_property_name(zs_svg_property property) {
    return PROPERTIES[property].name;
}

const char *zs_svg_initial_value(zs_svg_property property) {
    return PROPERTIES[property].initial;
}

bool zs_svg_is_valid(zs_svg_property property, const char *value) {
    return zs_svg_is(value, PROPERTIES[property].keywords) ||
           (PROPERTIES[property].test && PROPERTIES[property].test(value));
}

// A number without a unit is a size only where it stands alone. Among other words it is a weight.
bool zs_svg_font_size(const char *value, const zs_svg_units *units, double *size) {
    const double step = 1.2;
    const double named[] = {9,  10, 13, ZS_SVG_MEDIUM_FONT, 18,
                            24, 32, 48, units->em / step,   units->em * step};
    zs_svg_units own = *units;
    own.whole = units->em;
    if (zs_svg_length(value, &own, size)) {
        return *size >= 0;
    }
    for (const char *end; *(value += strspn(value, ZS_SVG_SPACES "/")); value = end) {
        end = zs_svg_find(value, ZS_SVG_SPACES "/");
        int place =
            zs_svg_keyword(zs_svg_trim(value, end), "xx-small x-small small medium large "
                                                    "x-large xx-large xxx-large smaller larger");
        if (place >= 0) {
            *size = named[place];
            return true;
        }
        if (value + strspn(value, "0123456789") < end && zs_svg_take_length(&value, &own, size)) {
            return *size >= 0;
        }
    }
    return false;
}
