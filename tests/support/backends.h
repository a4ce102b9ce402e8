// For tests that run once on each back end, which their first argument names.
#ifndef ZEROSET_TESTS_BACKENDS_H
#define ZEROSET_TESTS_BACKENDS_H

#include "check.h"
#include "runtime/host/runtime.h"

// Opens "cpu" or "cuda". With no GPU it exits as a skipped test does, or as a failed one if
// ZEROSET_REQUIRE_GPU is 1.
zs_backend *zs_test_backend(const char *name);

// A grid over the cube from -`reach` to `reach`.
zs_grid zs_test_grid(double reach, int resolution);

// The caller frees the mesh. Either options may be NULL.
zs_mesh zs_test_mesh(zs_backend *backend, const zs_node *shape, const zs_grid *grid,
                     const zs_field_options *field_options, const zs_mesh_options *mesh_options);

// Fails unless the mesh is valid or empty. Returns its volume.
double zs_test_valid(const zs_mesh *mesh);

// Fails unless the two have the same bytes. Frees `mesh`.
void zs_test_same_mesh(zs_mesh mesh, const zs_mesh *expected);

#endif
