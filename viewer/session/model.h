// One run of a scene, as the viewer shows it.
#ifndef VIEWER_SESSION_MODEL_H
#define VIEWER_SESSION_MODEL_H

#include <stdatomic.h>

#include "engine/model/evaluate/tree_path.h"
#include "library/handles.h"
#include "viewer/session/settings.h"
#include "viewer/window/viewer.h"

// All that a model is made from. Owns what it points to; a zeroed one is empty.
typedef struct mesh_settings {
    char *path;
    settings values;
    zs_tree_path isolated; // Only this node is shown, if the scene still has it.
    int resolution;        // 0 leaves it to the options and the scene.
    bool sharp;
} mesh_settings;

// False when memory runs out.
bool mesh_settings_copy(mesh_settings *to, const mesh_settings *from);
void mesh_settings_free(mesh_settings *self);

// Read-only once loaded, so that threads can share it.
typedef struct model {
    atomic_int holders;
    mesh_settings source;
    zs_scene *scene;
    zs_scene seen; // The scene, or a copy with only the isolated node, which owns nothing.
    zs_part isolated;
    zs_model handle; // `seen`, for the library.
    zs_job job;      // How to mesh it for the window.
    zs_grid_request request;
    zs_grid grid;
    double scene_ms;
    double bounds_ms;
} model;

// `listeners` gives the progress and the callbacks. The caller holds the result once.
model *model_load(const mesh_settings *source, const zs_viewer_options *options,
                  const zs_scene_options *listeners, zs_error *error);

model *model_hold(model *self);

// Frees the model when its last holder lets go. `self` may be NULL.
void model_release(model *self);

bool parameter_is_default(const zs_parameter *parameter);

// Cells along the longest side.
int grid_resolution(const zs_grid *grid);

// A grid over the same space with at most this resolution.
zs_grid model_coarse_grid(const model *self, int resolution);

#endif
