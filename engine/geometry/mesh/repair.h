// Makes a mesh closed and turned outward, so that it has an inside.
#ifndef ZEROSET_GEOMETRY_MESH_REPAIR_H
#define ZEROSET_GEOMETRY_MESH_REPAIR_H

#include "engine/base/error.h"
#include "engine/geometry/mesh/soup.h"

typedef struct zs_defects {
    size_t unread_bytes;
    size_t collapsed_triangles; // With two corners at one point. They are dropped.
    size_t joined_vertices;     // On open edges, and all but at another.
    size_t overshared_edges;    // With more than two triangles.
    size_t flipped_triangles;   // Turned against most of their shell's area.
    size_t holes;
    bool is_inside_out;
    bool is_flat; // It encloses nothing, and is left unfit for use.
} zs_defects;

// Adds to the counts. Fails only when memory runs out, or at a limit on the mesh's size.
bool zs_soup_repair(zs_soup *soup, zs_defects *defects, zs_error *error);

#endif
