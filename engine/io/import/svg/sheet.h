// The declarations of a document's style sheets and `style` attributes, sorted by element.
#ifndef ZEROSET_IO_IMPORT_SVG_SHEET_H
#define ZEROSET_IO_IMPORT_SVG_SHEET_H

#include "engine/base/progress.h"
#include "engine/io/import/svg/document.h"
#include "engine/io/import/svg/properties.h"

// Of a property, or with ZS_SVG_UNKNOWN of a variable. The name and value lie in the sheet's
// strings.
typedef struct zs_svg_declaration {
    zs_svg_property property;
    bool is_important;
    size_t name;
    size_t value;
} zs_svg_declaration;

typedef struct zs_svg_match {
    uint32_t element;
    uint32_t declaration;
    uint64_t strength;
} zs_svg_match;

typedef struct zs_svg_sheet {
    zs_text strings;
    ZS_ARRAY(zs_svg_declaration) declarations;
    // Those of element i run from first_matches[i] to first_matches[i + 1], weakest first.
    ZS_ARRAY(zs_svg_match) matches;
    size_t *first_matches;
    size_t unread_rules; // That might have mattered.
    size_t imports;
} zs_svg_sheet;

// The sheet starts zeroed, and is freed even after a failure.
bool zs_svg_read_sheet(const zs_svg_document *document, const zs_progress *progress,
                       zs_svg_sheet *sheet, zs_error *error);
void zs_svg_sheet_free(zs_svg_sheet *sheet);

#endif
