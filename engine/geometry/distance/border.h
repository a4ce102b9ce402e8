// Makes a table of the distance to a shape's real surface, whatever faces its field hides, and
// measures how true it is.
#ifndef ZEROSET_GEOMETRY_DISTANCE_BORDER_H
#define ZEROSET_GEOMETRY_DISTANCE_BORDER_H

#include "engine/geometry/distance/probe.h"
#include "engine/geometry/tables/redistance.h"

typedef struct zs_border {
    zs_table_builder table; // Of an OUTLINE or a TRIANGLES node. It is empty if nothing was found.
    double margin;          // The table is off by less than this, but for detail that it misses.
    // The most that it was found to be off, if that is well over ZS_DISTANCE_TOLERANCE, and
    // otherwise 0. It is infinite if there is no table of a shape that is not empty.
    double miss;
} zs_border;

// The caller frees the table's numbers, even after a failure.
bool zs_border_build(const zs_mesher *mesher, const zs_probed_shape *shape, zs_border *border,
                     zs_error *error);

#endif
