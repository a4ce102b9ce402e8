// The models of fuzz/random_scene.lua, meshed.
#ifndef ZEROSET_TESTS_RANDOM_SCENE_H
#define ZEROSET_TESTS_RANDOM_SCENE_H

#include "engine/script/scene/scene.h"
#include "runtime/host/runtime.h"

// `setting` is "seed=N" or "choices=HEX".
zs_scene *zs_random_scene(const char *setting, zs_error *error);

// A grid over the shape's own bounds. Fails as the mesh command would.
bool zs_fitted_grid(const zs_node *shape, int resolution, zs_grid *grid, zs_error *error);

// Meshes the scene into `mesh`, which the caller frees, and which stays empty if the scene is
// refused for a fair reason. Fails on an invalid mesh, clipping bounds or any other refusal.
bool zs_random_scene_mesh(zs_backend *backend, const char *setting, int resolution, zs_mesh *mesh,
                          zs_error *error);

#endif
