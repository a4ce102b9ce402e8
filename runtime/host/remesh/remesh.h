// Makes the small mesh that keeps a tolerance, wholly on the back end.
//
// The result is closed and manifold, no two of its vertices share a position, and no triangle
// crosses another. Its distance from the surface has been measured both ways. Both back ends give
// the same bytes.
#ifndef ZEROSET_HOST_REMESH_REMESH_H
#define ZEROSET_HOST_REMESH_REMESH_H

#include "runtime/host/runtime.h"

// With cells of at most this many tolerances, every wall, gap or speck of 10 holds a sample: the
// diagonal of a cell is shorter than that.
#define ZS_CELL_IN_TOLERANCES 5.5

typedef struct zs_remesh_options {
    double tolerance;
    double edge; // The length that edges should have. 0 asks for the fewest triangles.

    // Looks between the grid's samples, and keeps a shell that is smaller than a cell unless it is
    // within about the tolerance of a large one.
    bool seeks_detail;
    bool normals; // A vertex on a crease has a normal of zero.
    // The grid is taken in slabs that need about this much working memory. The slabs depend on
    // counts alone. 0 sets no limit but the back end's own.
    size_t memory_limit;
    // Fails if a slab's contour takes so many more tetrahedra than its bricks start with, which
    // bounds the time by a count that is the same on both back ends. 0 sets no limit.
    size_t most_tetrahedra;
    zs_mesh_target target;
    const zs_progress *progress;
} zs_remesh_options;

typedef struct zs_remesh_summary {
    uint64_t vertices;
    uint64_t triangles;        // 0 when the grid finds no surface, which is not a failure here.
    uint64_t small_components; // Shells smaller than a cell, which were dropped.
    uint64_t slabs;
    bool clipped; // The solid reaches past the grid, and was capped.
    // The greatest distance that was found from the mesh to the surface or back, and its place.
    double deviation;
    double farthest[3];
    size_t working_bytes; // The most that was held at once. The result alone may pass the limit.
    double mesh_ms;       // For the mesh that it started from,
    double finish_ms;     // and for all the rest.
} zs_remesh_summary;

// Leaves the mesh in the back end's memory, as zs_field_mesh does. Missing the tolerance is no
// failure: `deviation` tells. A mesh that would be invalid is one.
bool zs_field_remesh(zs_field *field, const zs_grid *grid, const zs_remesh_options *options,
                     zs_remesh_summary *summary, zs_error *error);

typedef struct zs_crossings {
    uint64_t triangles; // How many pass through another.
    double place[3];    // A corner of the first.
} zs_crossings;

// Searches a sharpened mesh of this grid, which may be open. `mesh` is in host memory, or NULL for
// the one in the back end's memory, which stays there in either case.
bool zs_field_find_crossings(zs_field *field, const zs_grid *grid, const zs_mesh *mesh,
                             const zs_progress *progress, zs_crossings *crossings, zs_error *error);

#endif
