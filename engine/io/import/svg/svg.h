// Reads the filled areas of an SVG file.
#ifndef ZEROSET_IO_IMPORT_SVG_SVG_H
#define ZEROSET_IO_IMPORT_SVG_SVG_H

#include "engine/base/progress.h"
#include "engine/geometry/sketch/pen.h"

// How many elements of each kind were not drawn as a browser would draw them.
typedef struct zs_svg_omissions {
    size_t strokes;
    size_t texts;
    size_t images;
    size_t clips;
    size_t lost_uses;
    size_t selectors;
    size_t transforms;
    size_t white_areas; // Among areas of another colour, where they look like holes or paper.
} zs_svg_omissions;

typedef struct zs_svg_request {
    const char *text; // As zs_text_decode leaves it.
    const char *name; // For messages.
    double dpi;
    const zs_progress *progress;
} zs_svg_request;

// Leaves the union of the areas in a new pen, as zs_edges_fill does: in millimetres, with Y up from
// the page's lower left corner. The thread's locale must be "C".
bool zs_svg_read(const zs_svg_request *request, zs_pen *pen, zs_svg_omissions *omissions,
                 zs_error *error);

#endif
