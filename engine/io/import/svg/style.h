// The properties that decide whether an SVG element is filled, and how.
#ifndef ZEROSET_IO_IMPORT_SVG_STYLE_H
#define ZEROSET_IO_IMPORT_SVG_STYLE_H

#include "engine/io/import/svg/document.h"

// A style is a set of these. None is set at the root.
enum {
    ZS_SVG_UNFILLED = 1 << 0,
    ZS_SVG_CLEAR_FILL = 1 << 1,
    ZS_SVG_EVEN_ODD = 1 << 2,
    ZS_SVG_STROKED = 1 << 3,
    ZS_SVG_HIDDEN = 1 << 4,
    ZS_SVG_UNDISPLAYED = 1 << 5,
    ZS_SVG_TRANSPARENT = 1 << 6,
    ZS_SVG_CLIPPED = 1 << 7,
    ZS_SVG_MASKED = 1 << 8,
    ZS_SVG_WHITE = 1 << 9,
    ZS_SVG_MOVED_BY_STYLE = 1 << 10,
    ZS_SVG_HAS_ORIGIN = 1 << 11,

    ZS_SVG_NOT_INHERITED =
        ZS_SVG_CLIPPED | ZS_SVG_MASKED | ZS_SVG_MOVED_BY_STYLE | ZS_SVG_HAS_ORIGIN,
};

// One selector of the style sheet, with its declarations. Both point into the document.
typedef struct zs_svg_rule {
    const char *selector;
    size_t length;
    const char *declarations;
    int specificity;
} zs_svg_rule;

typedef ZS_ARRAY(zs_svg_rule) zs_svg_rules;

// Lists the rules whose selectors are made of a name, classes and an id, weakest first, and adds
// the others that would matter to `unread`. Blanks the sheet's comments. False when memory runs
// out.
bool zs_svg_read_rules(zs_svg_document *document, zs_svg_rules *rules, size_t *unread);

// From the element's attributes, the rules and its `style`, each stronger than the last.
unsigned zs_svg_style(const zs_svg_document *document, const zs_svg_rules *rules, size_t element,
                      unsigned inherited);

#endif
