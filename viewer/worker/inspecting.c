// Answers questions about the model that is shown: its section, a picked node, its kernels.
#include <math.h>
#include <stdlib.h>

#include "viewer/worker/state.h"

enum {
    COMPILE_POLL_MS = 100,
    DRAFT_SLICE_RESOLUTION = 192,
    SLICE_RESOLUTION = 768,
};

static bool take_slice(worker *self, bool draft, zs_error *error) {
    requests wanted = mailbox_read_requests(self);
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

bool job_draft_slice(worker *self, zs_error *error) {
    return take_slice(self, true, error);
}

bool job_slice(worker *self, zs_error *error) {
    return take_slice(self, false, error);
}

bool job_pick(worker *self, zs_error *error) {
    pick_results result = {.point = mailbox_read_requests(self).pick_point};
    double point[3] = {result.point.x, result.point.y, result.point.z};
    if (!(zs_tree_path_copy(&result.route, &self->shown->source.isolated) ||
          zs_fail_memory(error)) ||
        !zs_tree_path_pick(self->shown->scene->shape, point, &result.route, error)) {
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

// A kernel's registers are known once it is loaded, which the next mesh does.
static bool load_compiled_kernels(worker *self, zs_error *error) {
    zs_field *field = self->solid->whole;
    zs_mesh_options options = {.progress = &self->progress};
    return !worker_is_on_gpu(self) || zs_field_describe_kernel(field, 0).ready ||
           zs_field_mesh(field, &self->shown->grid, &options, NULL, error);
}

bool job_list_kernels(worker *self, zs_error *error) {
    if (!mailbox_read_requests(self).listing_kernels) {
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
