// Where markers, such as arrowheads, go on a path.
#ifndef ZEROSET_IO_IMPORT_SVG_MARKERS_H
#define ZEROSET_IO_IMPORT_SVG_MARKERS_H

#include "engine/io/import/svg/shapes.h"

// A marker at a vertex.
typedef struct zs_svg_mark {
    size_t marker;
    zs_point2 at;
    double angle;
    bool is_start;
    bool is_vague; // Browsers differ on the angle.
} zs_svg_mark;

typedef ZS_ARRAY(zs_svg_mark) zs_svg_marks;

// Appends a path's marks. `markers` are the elements for its start, its other vertices and its end,
// or 0 for none. False when memory runs out.
bool zs_svg_list_marks(const zs_path *path, const size_t markers[3], zs_svg_marks *marks);

// From the marker's viewport to the page. `fit` takes its view box to that viewport, and
// `shape_map` takes the shape to the page.
zs_affine zs_svg_place_marker(const zs_svg_instance *marker, zs_affine fit, zs_svg_mark mark,
                              const zs_svg_instance *shape, zs_affine shape_map);

#endif
