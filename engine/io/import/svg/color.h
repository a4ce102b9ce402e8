// CSS colours, as far as they matter to a shape.
#ifndef ZEROSET_IO_IMPORT_SVG_COLOR_H
#define ZEROSET_IO_IMPORT_SVG_COLOR_H

#include <stdbool.h>

typedef struct zs_svg_color {
    double opacity;
    bool is_white; // Or so nearly that it looks like paper.
} zs_svg_color;

// False if the text is no colour. The keyword currentColor is the caller's to follow.
bool zs_svg_read_color(const char *text, zs_svg_color *color);

#endif
