// The mass properties of a closed mesh, gathered piece by piece, and the topology of a whole one.
#ifndef ZEROSET_GEOMETRY_MESH_MEASURE_H
#define ZEROSET_GEOMETRY_MESH_MEASURE_H

#include "engine/base/error.h"
#include "engine/base/vector.h"
#include "engine/geometry/mesh/mesh.h"

// Starts zeroed, but for its origin.
typedef struct zs_moments {
    zs_vector origin; // Near the mesh, so that no digits are lost.
    double area;
    double volume;
    double first_moments[3];
    double second_moments[3][3];
} zs_moments;

typedef struct zs_mesh_measures {
    double volume;
    double area;
    double centroid[3];
    double inertia[3][3]; // The tensor about the centroid, for a density of 1.
} zs_mesh_measures;

void zs_moments_add(zs_moments *gauge, const zs_mesh *piece);
zs_mesh_measures zs_moments_read(const zs_moments *gauge);

typedef struct zs_topology {
    uint64_t solids;
    uint64_t cavities;
    uint64_t genus; // Summed over all shells.
} zs_topology;

// The mesh must be closed and manifold, and use all its vertices.
bool zs_mesh_topology(const zs_mesh *mesh, zs_topology *topology, zs_error *error);

#endif
