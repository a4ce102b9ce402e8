// One run of a scene, as the viewer shows it.
#ifndef VIEWER_SESSION_MODEL_H
#define VIEWER_SESSION_MODEL_H

#include <stdatomic.h>

#include "viewer/session/outline.h"
#include "viewer/session/settings.h"
#include "viewer/window/viewer.h"

enum {
    WARNING_SIZE = 384
};

typedef enum coloring {
    COLORING_PLAIN, // The scene's own colours.
    COLORING_THICKNESS,
    COLORING_OVERHANG,
    COLORING_CLEARANCE,
    COLORING_COUNT,
} coloring;

// All that a model is made from. Owns what it points to; a zeroed one is empty.
typedef struct mesh_settings {
    char *path;
    settings values;
    zs_tree_path isolated; // Only this node is shown, if the scene still has it.
    int resolution;        // 0 leaves it to the options and the scene.
    bool sharp;
    coloring coloring;
    double color_range; // 0 for the default.
    settings hidden;    // The names of parts, with empty values.
    double explosion;
} mesh_settings;

// False when memory runs out.
bool mesh_settings_copy(mesh_settings *to, const mesh_settings *from);
void mesh_settings_free(mesh_settings *self);

size_t count_parts(const zs_model *whole);
size_t count_shown_parts(const zs_model *whole, const mesh_settings *source);

// Whether these settings hide or move any of its parts. They never hide all.
bool is_arranged(const zs_model *whole, const mesh_settings *source);

// As zs_model_arrange, without the parts that `source` hides.
zs_model *arrange_parts(const zs_model *whole, const mesh_settings *source, double explosion,
                        zs_error *error);

// Read-only once it has been meshed, so that threads can share it.
typedef struct model {
    atomic_int holders;
    mesh_settings source;
    zs_model *whole;
    zs_model *isolated; // What is shown instead: a node, or arranged parts. Or NULL.
    zs_job job;         // How to mesh it for the window. It has no listener.
    zs_outcome grid;    // That job's bounds, cell and resolution.
    char kernel_warning[WARNING_SIZE];
    double scene_ms;
    double bounds_ms;
    bool is_draft; // It shows an edit that is not in the files.
} model;

// Takes over `source`. The caller holds the result once, and fills in its grid and kernel warning.
model *model_load(mesh_settings source, const zs_viewer_options *options, zs_memo *memo,
                  zs_device *device, const zs_listener *listener, zs_error *error);

// The same for the preview of an edit. Takes over `whole`, and copies `source`.
model *model_of_draft(zs_model *whole, const mesh_settings *source,
                      const zs_viewer_options *options, zs_error *error);

model *model_hold(model *self);

// Frees the model when its last holder lets go. `self` may be NULL.
void model_release(model *self);

// Whether there are parts to measure a clearance between.
bool model_has_neighbours(const model *self);

// What it is coloured by, but for the bed. The figure is NULL for its own colours.
zs_inspection model_inspection(const model *self);

static inline const zs_model *model_shown(const model *self) {
    return self->isolated ? self->isolated : self->whole;
}

static inline const zs_node *model_root(const model *self) {
    return zs_model_shape(self->whole, ZS_ALL_PARTS);
}

#endif
