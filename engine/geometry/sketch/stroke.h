// The area that a line of some width covers along a path, as SVG and PostScript define it.
#ifndef ZEROSET_GEOMETRY_SKETCH_STROKE_H
#define ZEROSET_GEOMETRY_SKETCH_STROKE_H

#include "engine/geometry/sketch/path.h"

typedef enum zs_line_cap {
    ZS_CAP_BUTT,
    ZS_CAP_ROUND,
    ZS_CAP_SQUARE,
} zs_line_cap;

typedef enum zs_line_join {
    ZS_JOIN_MITER,
    ZS_JOIN_ROUND,
    ZS_JOIN_BEVEL,
} zs_line_join;

typedef struct zs_stroke {
    double width;
    zs_line_cap cap;
    zs_line_join join;
    double miter_limit;   // A miter that is longer than so many widths becomes a bevel.
    const double *dashes; // Lengths that are drawn and skipped in turn. None may be negative.
    size_t dash_count;
    double dash_offset;
    double path_length; // If above zero, dashes are in units of which the path has this many.
} zs_stroke;

// Draws loops that overlap, to be filled by the nonzero rule. The stroke is made before the pen's
// map is applied, so a map that stretches the path stretches its width too.
void zs_path_stroke(const zs_path *path, const zs_stroke *stroke, zs_pen *pen);

#endif
