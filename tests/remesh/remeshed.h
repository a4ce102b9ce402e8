// Remeshes a shape as `export` does, and checks the result by means that share no code with it.
#ifndef ZEROSET_TESTS_REMESHED_H
#define ZEROSET_TESTS_REMESHED_H

#include "runtime/host/remesh/remesh.h"
#include "support/mesh_check.h"

typedef struct zs_remeshed {
    zs_mesh mesh; // The caller frees it.
    zs_mesh_report report;
    zs_remesh_summary summary;
    long euler_number;
    bool is_met;  // By its own account.
    bool is_over; // It claims to be met, but a point was found more than 5% beyond the tolerance.
} zs_remeshed;

// Fails the test if the mesh is invalid or crosses itself, or if a GPU's bytes are not the CPU's.
// It may be empty. The surface is searched on a grid with cells of one tolerance.
zs_remeshed zs_test_remesh(zs_backend *backend, const zs_node *shape, zs_remesh_options options);

#endif
