// The CSS properties that decide where an SVG element paints.
#ifndef ZEROSET_IO_IMPORT_SVG_PROPERTIES_H
#define ZEROSET_IO_IMPORT_SVG_PROPERTIES_H

#include "engine/io/import/svg/values.h"

typedef enum zs_svg_property {
    // These are inherited.
    ZS_SVG_CLIP_RULE,
    ZS_SVG_COLOR,
    ZS_SVG_DASH_ARRAY,
    ZS_SVG_DASH_OFFSET,
    ZS_SVG_FILL,
    ZS_SVG_FILL_OPACITY,
    ZS_SVG_FILL_RULE,
    ZS_SVG_FONT_SIZE,
    ZS_SVG_LINE_CAP,
    ZS_SVG_LINE_JOIN,
    ZS_SVG_MARKER_START,
    ZS_SVG_MARKER_MID,
    ZS_SVG_MARKER_END,
    ZS_SVG_MITER_LIMIT,
    ZS_SVG_STROKE,
    ZS_SVG_STROKE_OPACITY,
    ZS_SVG_STROKE_WIDTH,
    ZS_SVG_VISIBILITY,
    // These are not.
    ZS_SVG_CLIP_PATH,
    ZS_SVG_DISPLAY,
    ZS_SVG_FILTER,
    ZS_SVG_MASK,
    ZS_SVG_OPACITY,
    ZS_SVG_OVERFLOW,
    ZS_SVG_STOP_COLOR,
    ZS_SVG_STOP_OPACITY,
    ZS_SVG_TRANSFORM_BOX,
    ZS_SVG_TRANSFORM_ORIGIN,
    ZS_SVG_VECTOR_EFFECT,
    // Nor is geometry. Its attributes mean other things on other elements, such as text, so they
    // are checked only when they are used.
    ZS_SVG_CX,
    ZS_SVG_CY,
    ZS_SVG_D,
    ZS_SVG_HEIGHT,
    ZS_SVG_R,
    ZS_SVG_RX,
    ZS_SVG_RY,
    ZS_SVG_TRANSFORM,
    ZS_SVG_WIDTH,
    ZS_SVG_X,
    ZS_SVG_Y,
    ZS_SVG_PROPERTY_COUNT,
    // These are no attributes. The first two set several properties, and the last stands for those
    // that change a drawing in a way that is not followed.
    ZS_SVG_FONT = ZS_SVG_PROPERTY_COUNT,
    ZS_SVG_MARKER,
    ZS_SVG_UNSUPPORTED,
    ZS_SVG_UNKNOWN,

    ZS_SVG_FIRST_UNINHERITED = ZS_SVG_CLIP_PATH,
    ZS_SVG_FIRST_GEOMETRY = ZS_SVG_CX,
} zs_svg_property;

// In the order of zs_line_cap and zs_line_join.
#define ZS_SVG_LINE_CAPS "butt round square"
#define ZS_SVG_LINE_JOINS "miter round bevel"

#define ZS_SVG_MEDIUM_FONT 16.0

zs_svg_property zs_svg_property_named(const char *name, bool is_attribute);
const char *zs_svg_property_name(zs_svg_property property);
const char *zs_svg_initial_value(zs_svg_property property);
bool zs_svg_is_valid(zs_svg_property property, const char *value);

// Finds the size in a value of `font` or `font-size`. `units->em` is the parent's size.
bool zs_svg_font_size(const char *value, const zs_svg_units *units, double *size);

#endif
