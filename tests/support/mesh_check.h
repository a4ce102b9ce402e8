// Tells whether a mesh bounds a solid, as a slicer would judge it.
#ifndef ZEROSET_TESTS_MESH_CHECK_H
#define ZEROSET_TESTS_MESH_CHECK_H

#include "engine/base/error.h"
#include "engine/geometry/mesh/mesh.h"

typedef struct zs_mesh_report {
    uint64_t open_edges;           // With one triangle.
    uint64_t overshared_edges;     // With more than two.
    uint64_t misdirected_edges;    // With two that run along it in the same direction.
    uint64_t pinched_vertices;     // Where separate fans of triangles touch.
    uint64_t degenerate_triangles; // With no area, or a corner that is not finite.
    uint64_t coincident_vertices;  // In use, and at the float32 position of an earlier one.
    double volume;                 // Negative when the mesh is inside out.
    double area;
} zs_mesh_report;

// Fails only when memory runs out or an index names no vertex.
bool zs_mesh_check(const zs_mesh *mesh, zs_mesh_report *report, zs_error *error);

// True when no fault was counted and the volume is positive.
bool zs_mesh_report_valid(const zs_mesh_report *report);

#endif
