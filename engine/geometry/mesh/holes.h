// Closes the holes and cracks of a mesh with strips of triangles.
#ifndef ZEROSET_GEOMETRY_MESH_HOLES_H
#define ZEROSET_GEOMETRY_MESH_HOLES_H

#include "engine/geometry/mesh/repair.h"

// An edge that a triangle runs along this way, and none the other way.
typedef struct zs_open_edge {
    uint32_t from;
    uint32_t to;
} zs_open_edge;

// As many of the edges enter each vertex as leave it. They are used up. False when memory runs out.
bool zs_close_holes(zs_soup *soup, zs_open_edge *edges, size_t count, zs_defects *defects);

#endif
