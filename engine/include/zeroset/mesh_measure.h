// The mass properties and topology of a closed mesh, gathered piece by piece.
#ifndef ZEROSET_MESH_MEASURE_H
#define ZEROSET_MESH_MEASURE_H

#include "zeroset/array.h"
#include "zeroset/export.h"
#include "zeroset/vector.h"

// Starts zeroed, but for its first two members.
typedef struct zs_gauge {
    zs_vector origin;    // Near the mesh, so that no digits are lost.
    double speck_volume; // A shell of less, and of under a thousandth of the whole, is a speck.
    uint64_t triangles;
    double area;
    double volume;
    double first_moments[3];
    double second_moments[3][3];
    ZS_ARRAY(uint32_t) shells; // Disjoint sets of vertices.
    ZS_ARRAY(double) volumes;  // For each vertex, that of the triangles which begin at it.
} zs_gauge;

typedef struct zs_mesh_measures {
    double volume;
    double area;
    double centroid[3];
    double inertia[3][3]; // The tensor about the centroid, for a density of 1.
    uint64_t solids;
    uint64_t cavities;
    uint64_t specks; // Counted as neither.
    uint64_t genus;  // Summed over all shells.
} zs_mesh_measures;

bool zs_gauge_add(zs_gauge *gauge, const zs_piece *piece, zs_error *error);

// Frees what the gauge holds.
zs_mesh_measures zs_gauge_finish(zs_gauge *gauge);

#endif
