// The distance to triangles, for the host's millions of samples.
//
// Seen from afar, a slanted patch fills little of its box, so many boxes seem nearer than the
// nearest triangle. Here each node of the hierarchy also has a disc, which fits such a patch.
#ifndef ZEROSET_TABLES_NEAREST_H
#define ZEROSET_TABLES_NEAREST_H

#include "zeroset/arithmetic/triangles.h"

// A flat cylinder that holds a node's triangles.
typedef struct zs_disc {
    zs_triple centre;
    zs_triple axis;
    float radius;
    float half_height;
} zs_disc;

// One for each node of a table from zs_triangles_table. The caller frees them. NULL when memory
// runs out.
zs_disc *zs_discs_create(const float *table);

// At most half a percent too long. `found` holds a guess, and is left at the nearest triangle.
float zs_nearest_distance(const float *table, const zs_disc *discs, zs_triple p,
                          const float **found);

#endif
