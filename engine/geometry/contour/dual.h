// Dual contouring of a solid, from the Hermite data that a marching-cubes mesh holds: a vertex and
// a normal on each crossed edge. It keeps corners and tips that lie up to two cells from a sample.
#ifndef ZEROSET_GEOMETRY_CONTOUR_DUAL_H
#define ZEROSET_GEOMETRY_CONTOUR_DUAL_H

#include "engine/base/error.h"
#include "engine/geometry/mesh/mesh.h"

// `cubes` is closed, has normals, and lists each cell's triangles together. Its grid's first sample
// is at `origin`. The result runs along each edge as often one way as the other, and has a zero
// normal wherever the surface is not nearly flat. The caller frees it, even after a failure.
bool zs_contour_dual(const zs_mesh *cubes, const float origin[3], float cell, zs_mesh *dual,
                     zs_error *error);

#endif
