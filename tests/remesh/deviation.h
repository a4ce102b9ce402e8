// Checks a mesh against its field both ways, with none of the remesher's code or samples.
#ifndef ZEROSET_TESTS_DEVIATION_H
#define ZEROSET_TESTS_DEVIATION_H

#include "engine/base/vector.h"
#include "runtime/host/runtime.h"

typedef struct zs_strays {
    size_t tried;
    size_t count;    // Of the points that are farther than the distance asked.
    zs_vector first; // One of them.
} zs_strays;

// Tries random points on the triangles and on their edges.
zs_strays zs_test_mesh_to_surface(zs_field *field, const zs_mesh *mesh, double distance);

// Tries the vertices that marching cubes finds on a grid.
zs_strays zs_test_surface_to_mesh(zs_backend *backend, zs_field *field, const zs_grid *grid,
                                  const zs_mesh *mesh, double distance);

#endif
