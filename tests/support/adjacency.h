// Which triangles meet at each vertex of a mesh.
#ifndef ZEROSET_TESTS_ADJACENCY_H
#define ZEROSET_TESTS_ADJACENCY_H

#include "engine/base/error.h"
#include "engine/geometry/mesh/mesh.h"

// The corners at vertex v are corners[starts[v]] up to corners[starts[v + 1]], in rising order.
typedef struct zs_adjacency {
    uint32_t *starts;
    uint32_t *corners;
} zs_adjacency;

// Fails if an index names no vertex, or the mesh has 2^32 corners or more.
bool zs_adjacency_build(const zs_mesh *mesh, zs_adjacency *adjacency, zs_error *error);
void zs_adjacency_free(zs_adjacency *adjacency);

#endif
