// What the fill or the stroke of an SVG element is painted with.
#ifndef ZEROSET_IO_IMPORT_SVG_PAINT_H
#define ZEROSET_IO_IMPORT_SVG_PAINT_H

#include "engine/io/import/svg/color.h"
#include "engine/io/import/svg/style.h"

typedef struct zs_svg_paint {
    zs_svg_color color; // Its opacity is 0 if nothing is painted.
    bool is_pattern;
    bool is_faint; // Nearly clear, at least in part.
    bool is_lost;  // It names nothing in the file, and has no fallback.
} zs_svg_paint;

// The paints of the <use> or the marked shape that an element is drawn for.
typedef struct zs_svg_context {
    zs_svg_paint fill, stroke;
} zs_svg_context;

// Less opacity than this is hard to see. Icons use such areas to catch clicks.
#define ZS_SVG_FAINT 0.05

// `is_flat` says that the shape's box has no width or no height, which most gradients need.
zs_svg_paint zs_svg_paint_of(zs_svg_reader *reader, const zs_svg_style *style,
                             zs_svg_property property, const zs_svg_context *context, bool is_flat);

#endif
