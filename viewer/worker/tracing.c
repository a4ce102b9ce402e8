// Refines the ray-traced picture, a few samples at a time.
#include <math.h>

#include "viewer/worker/state.h"

enum {
    RAYS_INTERVAL_MS = 12 // The samples of about this long are shown together.
};

static bool add_samples(worker *self, const zs_view *view, int count, zs_error *error) {
    shared_buffer *spare = &self->pictures.buffers[self->pictures.spare];
    size_t size = (size_t)view->camera.width * (size_t)view->camera.height * sizeof(zs_pixel);
    zs_pixel *pixels = shared_buffer_map(spare, size, OVERWRITE, error);
    if (!pixels) {
        return false;
    }
    zs_trace_job rays = {.field = self->solid->whole,
                         .grid = &self->shown->grid,
                         .view = *view,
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

bool job_trace(worker *self, zs_error *error) {
    requests wanted = mailbox_read_requests(self);
    if (!wanted.tracing) {
        return true;
    }
    rays_results *traced = &self->traced;
    if (traced->order != wanted.trace_order) {
        *traced = (rays_results){.order = wanted.trace_order};
    }
    if (!mailbox_await_spare(self, &self->outbox.has_rays, error)) {
        return false;
    }
    int left = zs_tracer_ample_samples(self->backend) - traced->samples;
    bool first = traced->samples == 0;
    int count = first ? 1 : (int)fmin(left, ceil(RAYS_INTERVAL_MS / self->sample_ms));
    double start = zs_milliseconds();
    if (!add_samples(self, &wanted.view, count, error)) {
        return false;
    }
    self->sample_ms = (zs_milliseconds() - start) / count;
    traced->first_ms = first ? self->sample_ms : traced->first_ms;
    traced->generated = zs_field_describe(self->solid->whole).last_ran == ZS_EVALUATOR_COMPILED;
    traced->downloaded_bytes = zs_backend_describe(self->backend).downloaded_picture_bytes;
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
