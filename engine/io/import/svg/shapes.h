// The geometry of SVG's elements: their lengths and transforms, and the paths of shapes.
#ifndef ZEROSET_IO_IMPORT_SVG_SHAPES_H
#define ZEROSET_IO_IMPORT_SVG_SHAPES_H

#include "engine/base/box.h"
#include "engine/geometry/sketch/stroke.h"
#include "engine/io/import/svg/style.h"

// What percentages refer to.
typedef struct zs_svg_viewport {
    zs_point2 size;
    bool is_guessed; // The page has no size, so a browser would take its window's.
} zs_svg_viewport;

// An element where it is drawn. Uses and markers draw one in several places and styles.
typedef struct zs_svg_instance {
    zs_svg_reader *reader;
    size_t element;
    zs_svg_style style;
    zs_svg_viewport viewport;
    bool is_strict; // A mistake in its geometry is then an error, and otherwise a warning.
} zs_svg_instance;

typedef enum zs_svg_axis {
    ZS_SVG_ACROSS,
    ZS_SVG_DOWN,
    ZS_SVG_DIAGONAL,
} zs_svg_axis;

typedef ZS_ARRAY(double) zs_svg_dashes;

#define ZS_SVG_SHAPES "path rect circle ellipse line polygon polyline"

// NULL if the element has no such attribute.
const char *zs_svg_own(const zs_svg_instance *instance, const char *name);

// In pixels, or `fallback` if none is given.
double zs_svg_property_length(const zs_svg_instance *instance, zs_svg_property property,
                              zs_svg_axis axis, double fallback);
double zs_svg_attribute_length(const zs_svg_instance *instance, const char *name, zs_svg_axis axis,
                               double fallback);

// False if there is none.
bool zs_svg_view_box(const zs_svg_instance *instance, double view[4]);

// `box` holds a shape's path, and is NULL for other elements.
zs_affine zs_svg_own_transform(const zs_svg_instance *instance, const zs_box *box);

void zs_svg_read_shape(const zs_svg_instance *instance, zs_path *path);

// The stroke points into `dashes`, whose items are replaced.
zs_stroke zs_svg_read_stroke(const zs_svg_instance *instance, zs_svg_dashes *dashes);

#endif
