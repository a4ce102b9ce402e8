// Runs the scene, and posts its mesh: first a draft if need be, and then in full.
#include <math.h>

#include "viewer/worker/state.h"

static void watch_file(void *user, const char *path) {
    worker *self = user;
    zs_error error;
    if (!watcher_add(self->files, path, &error)) {
        mailbox_lock(self);
        self->outbox.other_error = error;
        mailbox_unlock(self);
    }
}

static void print_line(void *user, const char *line) {
    const worker *self = user;
    const zs_listener *console = self->options->load.listener;
    if (!self->drafting && console && console->print) {
        console->print(console->user, line);
    }
}

static model *load_model(worker *self, zs_error *error) {
    mesh_settings source = {0};
    mailbox_lock(self);
    bool copied = mesh_settings_copy(&source, &self->wanted.source);
    mailbox_unlock(self);
    if (!copied) {
        zs_fail_memory(error);
        return NULL;
    }
    zs_scene_options listeners = {
        .progress = &self->progress, .on_print = print_line, .on_read = watch_file, .user = self};
    watcher_mark(self->files);
    watch_file(self, source.path);
    model *loaded = model_load(&source, self->options, &listeners, error);
    if (loaded) { // A run that failed may not have reached all of its files.
        watcher_sweep(self->files);
    }
    mesh_settings_free(&source);
    return loaded;
}

static bool mesh_and_post(worker *self, zs_field *field, mesh_results *result, zs_error *error) {
    if (!mailbox_await_spare(self, &self->outbox.has_mesh, error) ||
        !mesh_into_buffer(self, field, result, error)) {
        return false;
    }
    if (result->summary.triangles == 0 && result->draft) { // It may have missed a thin solid.
        result->grid = result->source->grid;
        result->draft = false;
        if (!mesh_into_buffer(self, field, result, error)) {
            return false;
        }
    }
    if (result->summary.triangles == 0) {
        return zs_fail(error, "%s: the solid is empty, or thinner than a cell of %g mm",
                       result->source->source.path, result->grid.cell);
    }
    self->meshes.spare ^= 1;
    self->extent = result->mesh.extent;
    result->work_ms = zs_milliseconds() - self->started_at;
    model_hold(result->source);
    mailbox_lock(self);
    self->outbox.mesh = *result;
    self->outbox.has_mesh = true;
    self->wanted.tracing = false; // The window asks anew for each mesh.
    mailbox_schedule(self, JOB_REFINE, result->draft ? PAUSE_MS : INFINITY);
    mailbox_schedule(self, JOB_DRAFT_SLICE, 0);
    if (result->first) {
        self->outbox.model_error = (zs_error){0};
        mailbox_schedule(self, JOB_LIST_KERNELS, self->drafting ? PAUSE_MS : 0);
    }
    mailbox_unlock(self);
    self->host.wake(self->host.user);
    return true;
}

// The old model stays until the new one has a mesh, so a failure loses nothing.
bool job_build(worker *self, zs_error *error) {
    requests wanted = mailbox_read_requests(self);
    model *loaded = load_model(self, error);
    if (!loaded) {
        return false;
    }
    mesh_results result = {.source = loaded, .first = true, .asked_at = wanted.asked_at};
    result.grid = model_coarse_grid(loaded, wanted.draft_resolution);
    bool finishes = loaded->job.sharp || loaded->job.tolerance > 0;
    result.draft = result.grid.cell != loaded->grid.cell || (self->drafting && finishes);
    double start = zs_milliseconds();
    zs_solid *solid = zs_solid_create(self->device, &loaded->handle, &self->options->solid, error);
    result.field_ms = zs_milliseconds() - start;
    if (!solid || !mesh_and_post(self, solid->whole, &result, error)) {
        zs_solid_destroy(solid);
        model_release(loaded);
        return false;
    }
    zs_solid_destroy(self->solid);
    model_release(self->shown);
    self->shown = loaded;
    self->solid = solid;
    return true;
}

bool job_refine(worker *self, zs_error *error) {
    mesh_results result = {
        .source = self->shown, .grid = self->shown->grid, .asked_at = self->started_at};
    return mesh_and_post(self, self->solid->whole, &result, error);
}
