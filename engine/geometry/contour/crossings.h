// Finds where a shape's surface crosses the edges of a grid, while a scene is being built.
#ifndef ZEROSET_GEOMETRY_CONTOUR_CROSSINGS_H
#define ZEROSET_GEOMETRY_CONTOUR_CROSSINGS_H

#include "engine/base/array.h"
#include "engine/base/progress.h"
#include "engine/geometry/mesh/mesh.h"
#include "engine/model/tree.h"

// Sample (i, j, k) lies at origin + cell * (i, j, k). In two dimensions k is 0.
typedef struct zs_contour_grid {
    int dimensions;
    double origin[3];
    double cell;
    int cells; // Along each axis: a power of two.
} zs_contour_grid;

typedef struct zs_hermite_sample {
    int sample[3]; // At the edge's low end.
    int axis;
    bool starts_inside;
    float along; // From 0 to 1.
    float normal[3];
} zs_hermite_sample;

typedef ZS_ARRAY(zs_hermite_sample) zs_hermite_data;

// A grid that reaches past the box on every side.
zs_contour_grid zs_contour_grid_around(const zs_box *box, int dimensions, double cell);

// Appends to `found`, in the same order on every run.
bool zs_find_crossings(const zs_node *shape, const zs_contour_grid *grid,
                       const zs_progress *progress, zs_hermite_data *found, zs_error *error);

#endif
