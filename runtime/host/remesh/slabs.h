// Each slab of a grid is contoured and simplified by itself, and then their
// small results are joined and finished as one.
#ifndef ZEROSET_HOST_REMESH_SLABS_H
#define ZEROSET_HOST_REMESH_SLABS_H

#include "runtime/host/remesh/runner.h"

typedef struct zs_slabs {
    zs_grid grid;           // From zs_grid_for_contour.
    size_t most_bytes;      // For the work on one slab.
    size_t most_tetrahedra; // As in zs_remesh_options.

    size_t count;

    zs_indexed_mesh joined; // In the runner's blocks.

    bool clipped;
    double mesh_ms; // For the contours.
} zs_slabs;

void zs_simplify_slabs(zs_runner *runner, zs_slabs *slabs);

// Makes the runner's mesh from `joined`, which must not be empty, and conforms it. It fails if
// that has crossings.
void zs_finish_slabs(zs_runner *runner, zs_slabs *slabs);

#endif
