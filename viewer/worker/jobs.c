#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "worker/state.h"

enum {
    PAUSE_MS = 150, // How long a drag must rest before its draft is refined.
    COMPILE_POLL_MS = 100,
    RAYS_INTERVAL_MS = 12, // The samples of about this long are shown together.
    DRAFT_SLICE_RESOLUTION = 192,
    SLICE_RESOLUTION = 768,
};

static bool is_on_gpu(const worker *self) {
    return zs_backend_describe(self->backend).kind == ZS_BACKEND_CUDA;
}

static bool can_draw_in_place(worker *self, zs_error *reason) {
    if (!is_on_gpu(self)) {
        const char *fallback = zs_backend_describe(self->backend).fallback;
        return zs_fail(reason, "%s", fallback ? fallback : "the CPU back end was asked for");
    }
    if (self->options->no_interop) {
        return zs_fail(reason, "--no-interop was given");
    }
    shared_buffer trial = {.device = self->backend};
    bool works =
        shared_buffer_map(&trial, 256, OVERWRITE, reason) && shared_buffer_unmap(&trial, reason);
    shared_buffer_free(&trial);
    return works;
}

bool jobs_start(worker *self, zs_error *error) {
    self->device = zs_device_open(&self->options->device, error);
    if (!self->device || !(self->tracer = zs_tracer_create(self->device->backend, error))) {
        return false;
    }
    self->backend = self->device->backend;
    zs_error reason = {0};
    self->in_place = can_draw_in_place(self, &reason);
    for (int i = 0; i < 2 && self->in_place; i++) {
        self->meshes.buffers[i].device = self->pictures.buffers[i].device = self->backend;
    }
    zs_backend_info info = zs_backend_describe(self->backend);
    mailbox_lock(self);
    device_news *device = &self->outbox.device;
    snprintf(device->name, sizeof device->name, is_on_gpu(self) ? "%s" : "CPU, %s", info.device);
    snprintf(device->upload_reason, sizeof device->upload_reason, "%s", reason.message);
    self->outbox.has_device = true;
    if (info.warning) {
        zs_fail(&self->outbox.other_error, "%s", info.warning);
    }
    mailbox_schedule(self, JOB_PREPARE_OCCLUSION, 0);
    mailbox_unlock(self);
    return true;
}

static void drop_model(worker *self) {
    zs_solid_destroy(self->solid);
    model_release(self->shown);
}

void jobs_stop(worker *self) {
    drop_model(self);
    for (int i = 0; i < 2; i++) {
        shared_buffer_free(&self->meshes.buffers[i]);
        shared_buffer_free(&self->pictures.buffers[i]);
    }
    zs_occlusion_destroy(self->occlusion);
    zs_backend_close(self->occlusion_backend);
    zs_tracer_destroy(self->tracer);
    zs_device_close(self->device);
}

// The orders as they stand. The result owns nothing, so its pointers must not be followed.
static orders read_orders(worker *self) {
    mailbox_lock(self);
    orders wanted = self->wanted;
    mailbox_unlock(self);
    return wanted;
}

// The spare buffer is free only once the window has moved on to the other.
static bool await_spare(worker *self, const bool *uncollected, zs_error *error) {
    mailbox_lock(self);
    bool free_now = mailbox_await_collection(self, uncollected);
    mailbox_unlock(self);
    return free_now || zs_fail_cancelled(error);
}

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
    recipe source = {0};
    mailbox_lock(self);
    bool copied = recipe_copy(&source, &self->wanted.source);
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
    recipe_free(&source);
    return loaded;
}

static bool mesh_and_post(worker *self, zs_field *field, mesh_news *result, zs_error *error) {
    if (!await_spare(self, &self->outbox.has_mesh, error) ||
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
static bool build(worker *self, zs_error *error) {
    orders wanted = read_orders(self);
    model *loaded = load_model(self, error);
    if (!loaded) {
        return false;
    }
    mesh_news result = {.source = loaded, .first = true, .asked_at = wanted.asked_at};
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
    drop_model(self);
    self->shown = loaded;
    self->solid = solid;
    return true;
}

static bool refine(worker *self, zs_error *error) {
    mesh_news result = {
        .source = self->shown, .grid = self->shown->grid, .asked_at = self->started_at};
    return mesh_and_post(self, self->solid->whole, &result, error);
}

static bool take_slice(worker *self, bool draft, zs_error *error) {
    orders wanted = read_orders(self);
    if (!wanted.slicing) {
        return true;
    }
    int resolution = draft ? DRAFT_SLICE_RESOLUTION : SLICE_RESOLUTION;
    slice *section = slice_take(self->solid->whole, &wanted.plane, &self->extent, resolution,
                                &self->progress, error);
    if (!section) {
        return false;
    }
    mailbox_lock(self);
    free(self->outbox.section);
    self->outbox.section = section;
    self->outbox.section_is_draft = draft;
    mailbox_schedule(self, JOB_SLICE, draft ? PAUSE_MS : INFINITY);
    mailbox_unlock(self);
    return true;
}

static bool take_draft_slice(worker *self, zs_error *error) {
    return take_slice(self, true, error);
}

static bool take_fine_slice(worker *self, zs_error *error) {
    return take_slice(self, false, error);
}

static bool pick(worker *self, zs_error *error) {
    pick_news result = {.point = read_orders(self).pick_point};
    double point[3] = {result.point.x, result.point.y, result.point.z};
    if (!(zs_route_copy(&result.route, &self->shown->source.isolated) || zs_fail_memory(error)) ||
        !zs_route_pick(self->shown->scene->shape, point, &result.route, error)) {
        free(result.route.items);
        return false;
    }
    mailbox_lock(self);
    free(self->outbox.pick.route.items);
    self->outbox.pick = result;
    self->outbox.has_pick = true;
    mailbox_unlock(self);
    return true;
}

static void keep_warning(void *user, const char *message) {
    worker *self = user;
    snprintf(self->export_warning, sizeof self->export_warning, "%s", message);
}

static bool write_mesh(worker *self, const char *path, zs_error *error) {
    zs_listener listener = {.size = sizeof listener,
                            .progress = self->progress.report,
                            .warning = keep_warning,
                            .user = self};
    zs_job meshing = self->shown->job;
    meshing.listener = &listener;
    self->export_warning[0] = '\0';
    return zs_solid_export(self->solid, &meshing, path, NULL, NULL, error);
}

static bool export_mesh(worker *self, zs_error *error) {
    mailbox_lock(self);
    char *path = self->wanted.export_path;
    self->wanted.export_path = NULL;
    mailbox_unlock(self);
    if (!path) {
        return true;
    }
    if (!write_mesh(self, path, error)) {
        free(path);
        return false;
    }
    mailbox_lock(self);
    free(self->outbox.exported);
    self->outbox.exported = path;
    memcpy(self->outbox.export_warning, self->export_warning, sizeof self->export_warning);
    mailbox_unlock(self);
    return true;
}

// The window's thread gets a back end of its own. Without interop that is the CPU, since the
// depths would otherwise cross the bus four times.
static bool prepare_occlusion(worker *self, zs_error *error) {
    zs_backend_options options = {self->in_place ? ZS_BACKEND_CUDA : ZS_BACKEND_CPU,
                                  self->device->threads};
    self->occlusion_backend = zs_backend_open(&options, error);
    if (!self->occlusion_backend ||
        !(self->occlusion = zs_occlusion_create(self->occlusion_backend, error))) {
        return false;
    }
    mailbox_lock(self);
    self->outbox.occlusion = self->occlusion;
    self->outbox.occlusion_device = self->in_place ? self->occlusion_backend : NULL;
    mailbox_unlock(self);
    return true;
}

// A kernel's registers are known once it is loaded, which the next mesh does.
static bool load_compiled_kernels(worker *self, zs_error *error) {
    zs_field *field = self->solid->whole;
    zs_mesh_options options = {.progress = &self->progress};
    return !is_on_gpu(self) || zs_field_describe_kernel(field, 0).ready ||
           zs_field_mesh(field, &self->shown->grid, &options, NULL, error);
}

static bool list_kernels(worker *self, zs_error *error) {
    if (!read_orders(self).listing_kernels) {
        return true;
    }
    bool compiling = zs_field_describe(self->solid->whole).kernels_pending > 0;
    if (!compiling && !load_compiled_kernels(self, error)) {
        return false;
    }
    kernel_list *kernels = kernel_list_create(self->solid->whole, error);
    if (!kernels) {
        return false;
    }
    mailbox_lock(self);
    kernel_list_destroy(self->outbox.kernels);
    self->outbox.kernels = kernels;
    mailbox_schedule(self, JOB_LIST_KERNELS, compiling ? COMPILE_POLL_MS : INFINITY);
    mailbox_unlock(self);
    return true;
}

static bool add_samples(worker *self, const zs_shot *shot, int count, zs_error *error) {
    shared_buffer *spare = &self->pictures.buffers[self->pictures.spare];
    size_t size = (size_t)shot->lens.width * (size_t)shot->lens.height * sizeof(zs_pixel);
    zs_pixel *pixels = shared_buffer_map(spare, size, OVERWRITE, error);
    if (!pixels) {
        return false;
    }
    zs_trace_job rays = {.field = self->solid->whole,
                         .grid = &self->shown->grid,
                         .shot = *shot,
                         .done = self->traced.samples,
                         .count = count,
                         .progress = &self->progress};
    bool sampled = zs_tracer_sample(self->tracer, &rays, pixels, error);
    bool unmapped = shared_buffer_unmap(spare, sampled ? error : NULL);
    glFinish();
    self->traced.buffer = spare->name;
    self->traced.samples = sampled && unmapped ? self->traced.samples + count : 0;
    return sampled && unmapped;
}

static bool trace(worker *self, zs_error *error) {
    orders wanted = read_orders(self);
    if (!wanted.tracing) {
        return true;
    }
    rays_news *traced = &self->traced;
    if (traced->order != wanted.trace_order) {
        *traced = (rays_news){.order = wanted.trace_order};
    }
    if (!await_spare(self, &self->outbox.has_rays, error)) {
        return false;
    }
    int left = zs_tracer_ample_samples(self->backend) - traced->samples;
    bool first = traced->samples == 0;
    int count = first ? 1 : (int)fmin(left, ceil(RAYS_INTERVAL_MS / self->sample_ms));
    double start = zs_milliseconds();
    if (!add_samples(self, &wanted.shot, count, error)) {
        return false;
    }
    self->sample_ms = (zs_milliseconds() - start) / count;
    traced->first_ms = first ? self->sample_ms : traced->first_ms;
    traced->final = count == left;
    self->pictures.spare ^= 1;
    mailbox_lock(self);
    self->outbox.rays = *traced;
    self->outbox.has_rays = true;
    if (!traced->final) {
        mailbox_schedule(self, JOB_TRACE, 0);
    }
    mailbox_unlock(self);
    return true;
}

bool jobs_run(worker *self, job which, zs_error *error) {
    static const struct {
        bool (*run)(worker *self, zs_error *error);
        bool needs_model;
    } jobs[JOB_COUNT] = {
        [JOB_EXPORT] = {export_mesh, true},
        [JOB_BUILD] = {build, false},
        [JOB_PICK] = {pick, true},
        [JOB_DRAFT_SLICE] = {take_draft_slice, true},
        [JOB_REFINE] = {refine, true},
        [JOB_SLICE] = {take_fine_slice, true},
        [JOB_PREPARE_OCCLUSION] = {prepare_occlusion, false},
        [JOB_LIST_KERNELS] = {list_kernels, true},
        [JOB_TRACE] = {trace, true},
    };
    return (jobs[which].needs_model && !self->shown) || jobs[which].run(self, error);
}
