// Reads all that a browser paints of an SVG file, as one outline.
#ifndef ZEROSET_IO_IMPORT_SVG_SVG_H
#define ZEROSET_IO_IMPORT_SVG_SVG_H

#include "engine/base/progress.h"
#include "engine/geometry/sketch/pen.h"

// How often the outline may differ from the picture in a browser, or from what its author meant.
typedef struct zs_svg_omissions {
    size_t texts;
    size_t images;
    size_t masks;
    size_t filters;
    size_t patterns;
    size_t animations; // And scripts.
    size_t lost_links;
    size_t hidden_links; // To what is not displayed. They are followed.
    size_t rules;
    size_t imports;
    size_t guesses;     // At what a font, a window or the make of browser would settle.
    size_t white_areas; // Among areas of another colour, where they look like holes or paper.
    size_t faint_areas;
    size_t cropped_pages;
    size_t empty_pages; // The drawing lies beside it, and is kept.
    size_t unread_values;
    char first_unread[160]; // With its line.
} zs_svg_omissions;

typedef struct zs_svg_request {
    const char *text; // As zs_text_decode leaves it.
    const char *name; // For messages.
    double dpi;
    const zs_progress *progress;
    bool skips_strokes;  // And markers.
    bool keeps_overflow; // What lies outside the page.
} zs_svg_request;

// Leaves the outline in a new pen, as zs_edges_fill does: in millimetres, with Y up from the page's
// lower left corner. The thread's locale must be "C".
bool zs_svg_read(const zs_svg_request *request, zs_pen *pen, zs_svg_omissions *omissions,
                 zs_error *error);

#endif
