#include <stdlib.h>

#include "viewer/window/app.h"
#include "viewer/window/signals.h"

__attribute__((visibility("default"))) zs_viewer_entry zs_viewer_run;
__attribute__((visibility("default"))) zs_viewer_probe_entry zs_viewer_probe;

static void set_defaults(app *self, const zs_viewer_options *options) {
    static const feature shown[] = {FEATURE_GRID, FEATURE_SIZE,   FEATURE_OCCLUSION,
                                    FEATURE_RAYS, FEATURE_PANELS, FEATURE_INSPECTOR};
    for (size_t i = 0; i < ZS_COUNT_OF(shown); i++) {
        self->shows[shown[i]] = true;
    }
    self->options = options;
    self->orbit = options->orbit;
    self->shows[FEATURE_ORTHOGRAPHIC] = options->orbit.orthographic;
    self->plane.axis = 1;
}

static bool show_until_closed(app *self, signal_watch *interrupts, zs_error *error) {
    const zs_viewer_options *options = self->options;
    if (!signals_watch(interrupts, error) || !renderer_start(&self->renderer, error) ||
        !(self->worker = worker_start(options, self->system.hidden, error)) ||
        !(app_open(self, options->path, &options->load) || zs_fail_memory(error))) {
        return false;
    }
    while (!glfwWindowShouldClose(self->system.window) && !atomic_load(&interrupts->caught)) {
        if (!frame_run(self, error)) {
            return false;
        }
        frame_wait(self);
    }
    return true;
}

static void free_state(app *self) {
    model_release(self->shown.source);
    mesh_settings_free(&self->source);
    history_free(&self->edits);
    outline_free(&self->tree);
    kernel_list_destroy(self->kernels);
    free(self->section);
    free(self->selected.path.items);
    free(self);
}

bool zs_viewer_run(const zs_viewer_options *options, zs_error *error) {
    app *self = calloc(1, sizeof *self);
    if (!self) {
        return zs_fail_memory(error);
    }
    set_defaults(self, options);
    signal_watch interrupts = {0};
    signals_hold(&interrupts);
    bool opened = platform_open(&self->system, options, error);
    bool ran = opened;
    if (opened) {
        input_connect(self);
        ui_start(self->system.window);
        ran = show_until_closed(self, &interrupts, error);
    }
    signals_release(&interrupts);
    if (opened) {
        glfwHideWindow(self->system.window); // An export may have to finish first.
        renderer_stop(&self->renderer);      // It has a buffer on one of the worker's devices.
        worker_stop(self->worker);
        ui_stop();
    }
    platform_close(&self->system);
    free_state(self);
    if (interrupts.caught) {
        raise(interrupts.caught); // So that the shell learns why.
    }
    return ran;
}

bool zs_viewer_probe(char *text, size_t capacity, zs_error *error) {
    return platform_describe_gl(text, capacity, error);
}
