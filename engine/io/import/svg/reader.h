// What the parts of the SVG reader share: the file, and what has been found wrong with it.
#ifndef ZEROSET_IO_IMPORT_SVG_READER_H
#define ZEROSET_IO_IMPORT_SVG_READER_H

#include "engine/io/import/svg/sheet.h"
#include "engine/io/import/svg/svg.h"

// A CSS variable, or with no name, a value that was made from some. Places in the list count
// from 1.
typedef struct zs_svg_binding {
    const char *name;
    const char *value;
    char *owned;
    size_t outer; // The next variable to look at.
    size_t scope; // The first to look at for those that the value names.
} zs_svg_binding;

typedef struct zs_svg_reader {
    const zs_svg_request *request;
    zs_svg_document document;
    zs_svg_sheet sheet;
    ZS_ARRAY(zs_svg_binding) bindings; // A stack, for the styles that are in use.
    zs_index_map gradients;            // What their stops come to.
    double rem;
    zs_svg_omissions *omissions;
    zs_error failure; // The first one. Reading stops at the next element.
} zs_svg_reader;

// Notes a value that is ignored, as a browser ignores one that is wrong.
void zs_svg_ignore(zs_svg_reader *reader, size_t element, const char *name, const char *value);

// Fails on an attribute that a shape cannot do without.
void zs_svg_reject(zs_svg_reader *reader, size_t element, const char *name, const char *value);

void zs_svg_reader_free(zs_svg_reader *reader);

#endif
