// Opens and closes what the jobs work with, and runs each by its name.
#include <stdio.h>

#include "viewer/worker/state.h"

static bool can_draw_in_place(worker *self, zs_error *reason) {
    if (!worker_is_on_gpu(self)) {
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
    device_results *device = &self->outbox.device;
    snprintf(device->name, sizeof device->name, worker_is_on_gpu(self) ? "%s" : "CPU, %s",
             info.device);
    snprintf(device->upload_reason, sizeof device->upload_reason, "%s", reason.message);
    self->outbox.has_device = true;
    if (info.warning) {
        zs_fail(&self->outbox.other_error, "%s", info.warning);
    }
    mailbox_schedule(self, JOB_PREPARE_OCCLUSION, 0);
    mailbox_unlock(self);
    return true;
}

void jobs_stop(worker *self) {
    zs_solid_destroy(self->solid);
    model_release(self->shown);
    for (int i = 0; i < 2; i++) {
        shared_buffer_free(&self->meshes.buffers[i]);
        shared_buffer_free(&self->pictures.buffers[i]);
    }
    zs_occlusion_destroy(self->occlusion);
    zs_backend_close(self->occlusion_backend);
    zs_tracer_destroy(self->tracer);
    zs_device_close(self->device);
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

bool jobs_run(worker *self, job which, zs_error *error) {
    static const struct {
        bool (*run)(worker *self, zs_error *error);
        bool needs_model;
    } jobs[JOB_COUNT] = {
        [JOB_EXPORT] = {job_export, true},
        [JOB_BUILD] = {job_build, false},
        [JOB_PICK] = {job_pick, true},
        [JOB_DRAFT_SLICE] = {job_draft_slice, true},
        [JOB_REFINE] = {job_refine, true},
        [JOB_SLICE] = {job_slice, true},
        [JOB_PREPARE_OCCLUSION] = {prepare_occlusion, false},
        [JOB_LIST_KERNELS] = {job_list_kernels, true},
        [JOB_TRACE] = {job_trace, true},
    };
    return (jobs[which].needs_model && !self->shown) || jobs[which].run(self, error);
}
