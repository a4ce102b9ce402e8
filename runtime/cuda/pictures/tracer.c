// Keeps a tracer on the GPU, and paints and measures meshes with it.
#include "runtime/cuda/pictures/tracer.h"

#include <stdlib.h>

#include "runtime/kernels/raycast/extent.h"

enum {
    BLOCKS_FOR_MULTIPROCESSOR = 8,
    MOST_DUAL_BYTES = 256 << 20,
};

static zs_tracer *create_tracer(zs_backend *backend, zs_error *error) {
    zs_cuda_tracer *self = calloc(1, sizeof *self);
    if (!self) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    *self = (zs_cuda_tracer){{&zs_cuda_pictures}, .cuda = (zs_cuda *)backend};
    return &self->base;
}

static void destroy_tracer(zs_tracer *tracer) {
    zs_cuda_tracer *self = (zs_cuda_tracer *)tracer;
    zs_kernel_release(&self->generated);
    zs_picture_release(self->cuda, self->buffers, ZS_TRACER_BUFFER_COUNT);
    free(self);
}

bool zs_find_bricks(zs_pass *pass, zs_traced_field *traced) {
    double milliseconds = 0;
    pass->pipeline.grid = traced->grid;
    if (!zs_request_culling(pass) || !zs_load_kernels(pass) ||
        !zs_run_until_it_fits(pass, ZS_POOL_WORK_ITEMS, zs_queue_culling, &milliseconds)) {
        return false;
    }
    traced->code = pass->pipeline.code;
    traced->color_rules = ((const zs_cuda_field *)pass->field->state)->color_rules;
    traced->map = pass->pipeline.map;
    traced->brick_count = (unsigned)pass->cuda->counters->used[ZS_POOL_BRICKS];
    return true;
}

uint64_t zs_reserve_duals(zs_cuda_tracer *self, zs_traced_field *traced) {
    size_t block_bytes = (size_t)traced->code.register_count * 2 * sizeof(zs_dual) * ZS_THREADS;
    uint64_t fitting = MOST_DUAL_BYTES / block_bytes + 1;
    uint64_t blocks = (uint64_t)self->cuda->gpu.multiprocessors * BLOCKS_FOR_MULTIPROCESSOR;
    blocks = blocks < fitting ? blocks : fitting;
    traced->work.duals = zs_tracer_reserve(self, ZS_TRACER_DUALS, blocks * block_bytes);
    return traced->work.duals ? blocks : 0;
}

static bool queue_painting(zs_cuda_tracer *self, const zs_pass *pass, const zs_painting *given) {
    zs_cuda *cuda = self->cuda;
    zs_painting job = *given;
    size_t position_bytes = job.count * 3 * sizeof(float);
    float *positions = zs_tracer_reserve(self, ZS_TRACER_POSITIONS, position_bytes);
    job.positions = positions;
    job.colors = zs_tracer_reserve(self, ZS_TRACER_COLORS, 4 * job.count);
    zs_launch launch = {pass->kernels[ZS_KERNEL_PAINT], ZS_THREADS,
                        zs_reserve_duals(self, &job.traced), .parameters = {&job}};
    return positions && job.colors && launch.blocks > 0 &&
           zs_cuda_copy(cuda, positions, given->positions, position_bytes) &&
           zs_cuda_launch(cuda, &launch) &&
           zs_cuda_copy(cuda, given->colors, job.colors, 4 * job.count);
}

static bool paint(zs_tracer *tracer, zs_field *field, zs_painting *job, zs_error *error) {
    static const zs_fixed_kernel kernel = ZS_KERNEL_PAINT;
    zs_cuda_tracer *self = (zs_cuda_tracer *)tracer;
    zs_pass pass = {self->cuda, .field = field};
    return zs_cuda_enter(self->cuda, error) &&
           zs_cuda_leave(self->cuda, zs_request_kernels(&pass, &kernel, 1) &&
                                         zs_find_bricks(&pass, &job->traced) &&
                                         queue_painting(self, &pass, job) &&
                                         zs_cuda_finish(self->cuda));
}

static bool find_extent_keys(zs_cuda_tracer *self, const zs_mesh *mesh, unsigned found[6]) {
    static const zs_fixed_kernel kernel = ZS_KERNEL_EXTENT;
    zs_cuda *cuda = self->cuda;
    size_t position_bytes = mesh->vertex_count * 3 * sizeof(float);
    float *positions = zs_tracer_reserve(self, ZS_TRACER_POSITIONS, position_bytes);
    unsigned *keys = zs_tracer_reserve(self, ZS_TRACER_EXTENT_KEYS, 6 * sizeof *keys);
    zs_launch launch = {&cuda->fixed[0][kernel], ZS_THREADS,
                        zs_picture_blocks(mesh->vertex_count / 8),
                        .parameters = {&positions, &mesh->vertex_count, &keys}};
    return positions && keys && zs_load_without_field(cuda, &kernel, 1) &&
           zs_cuda_copy(cuda, positions, mesh->positions, position_bytes) &&
           ZS_CUDA(cuda, "fill memory", fill(keys, 0, 6 * sizeof *keys, cuda->streams[0])) &&
           zs_cuda_launch(cuda, &launch) && zs_cuda_copy(cuda, found, keys, 6 * sizeof *keys) &&
           zs_cuda_finish(cuda);
}

static bool measure(zs_tracer *tracer, const zs_mesh *mesh, zs_box *extent, zs_error *error) {
    zs_cuda_tracer *self = (zs_cuda_tracer *)tracer;
    unsigned keys[6] = {0};
    if (!zs_cuda_enter(self->cuda, error) ||
        !zs_cuda_leave(self->cuda, find_extent_keys(self, mesh, keys))) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        extent->low[axis] = -zs_keyed_number(keys[axis]);
        extent->high[axis] = zs_keyed_number(keys[axis + 3]);
    }
    return true;
}

const zs_picture_methods zs_cuda_pictures = {
    create_tracer, destroy_tracer,           zs_cuda_sample_rays,       paint,
    measure,       zs_cuda_create_occlusion, zs_cuda_destroy_occlusion, zs_cuda_estimate_occlusion,
};
