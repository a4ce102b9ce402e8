// The cascade: the value that each property has on an element.
#ifndef ZEROSET_IO_IMPORT_SVG_STYLE_H
#define ZEROSET_IO_IMPORT_SVG_STYLE_H

#include "engine/io/import/svg/reader.h"

typedef struct zs_svg_value {
    const char
        *text; // With no variable left in it. It is valid, unless it is geometry's attribute.
    double em; // Of the element that set it.
} zs_svg_value;

typedef struct zs_svg_style {
    zs_svg_value values[ZS_SVG_PROPERTY_COUNT];
    double em;
    size_t scope;    // Its innermost variable.
    size_t bindings; // How many the reader had before.
} zs_svg_style;

// From the element's attributes, the rules and its `style`. `parent` is NULL for the root.
void zs_svg_style_under(zs_svg_reader *reader, size_t element, const zs_svg_style *parent,
                        zs_svg_style *style);

// Inherits from the element's ancestors in the file, as clip paths, markers and gradients do.
void zs_svg_style_in_place(zs_svg_reader *reader, size_t element, zs_svg_style *style);

// Ends this style, and all that were made after it.
void zs_svg_style_release(zs_svg_reader *reader, const zs_svg_style *style);

bool zs_svg_style_is(const zs_svg_style *style, zs_svg_property property, const char *keywords);

// From 0 to 1.
double zs_svg_opacity(const zs_svg_style *style, zs_svg_property property);

#endif
