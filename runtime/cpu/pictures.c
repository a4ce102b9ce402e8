// Traces rays and paints meshes on the CPU.
#include <stdlib.h>

#include "runtime/cpu/cpu.h"
#include "runtime/cpu/occlusion.h"
#include "runtime/cpu/picture_kernels.h"
#include "runtime/host/pictures.h"

enum {
    BRICKS_IN_STEP = 64,
    SAMPLES_IN_STEP = 2048,
    VERTICES_IN_STEP = 4096,
};

typedef struct cpu_tracer {
    zs_tracer base;
    zs_cpu *cpu;
    zs_budget budget; // Apart from the mesher's, which a limit may cap.
    zs_block blocks;
    zs_block accumulators;
} cpu_tracer;

// What a loop's steps share.
typedef struct picture_loop {
    const zs_picture_kernels *kernels;
    const void *job;
} picture_loop;

static zs_tracer *create_tracer(zs_backend *backend, zs_error *error) {
    cpu_tracer *self = calloc(1, sizeof *self);
    if (!self) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    self->base.methods = &zs_cpu_pictures;
    self->cpu = (zs_cpu *)backend;
    return &self->base;
}

static void destroy_tracer(zs_tracer *tracer) {
    cpu_tracer *self = (cpu_tracer *)tracer;
    free(self->blocks.bytes);
    free(self->accumulators.bytes);
    free(self);
}

// A worker's registers for whole batches have ample room for one point's.
static void lend_registers(zs_traced_field *traced, const zs_cpu_worker *worker) {
    zs_dual *duals = (zs_dual *)(worker->registers + traced->code.register_count);
    traced->work = (zs_workspace){worker->registers, duals, 1};
}

static bool mark_bricks(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    const picture_loop *loop = context;
    zs_traced_field traced = *(const zs_traced_field *)loop->job;
    lend_registers(&traced, worker);
    loop->kernels->survey(&traced, begin, end);
    return true;
}

static bool sample_pixels(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    const picture_loop *loop = context;
    zs_sampling job = *(const zs_sampling *)loop->job;
    lend_registers(&job.traced, worker);
    loop->kernels->sample(&job, begin, end);
    return true;
}

static bool paint_vertices(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    const picture_loop *loop = context;
    zs_painting job = *(const zs_painting *)loop->job;
    lend_registers(&job.traced, worker);
    loop->kernels->paint(&job, begin, end);
    return true;
}

static bool run(cpu_tracer *self, const zs_traced_field *traced, const void *job, zs_cpu_loop loop,
                zs_error *error) {
    picture_loop context = {self->cpu->kernels->pictures, job};
    loop.cpu = self->cpu;
    loop.code = &traced->code;
    loop.context = &context;
    return zs_cpu_run(&loop, error);
}

static bool find_bricks(zs_field *field, zs_traced_field *traced, const zs_progress *progress,
                        zs_error *error) {
    size_t count = 0;
    traced->code = zs_code_of(field->program);
    traced->color_rules = field->program->color_rules.items;
    bool found = zs_cpu_cull(field, &traced->grid, progress, &traced->map, &count, error);
    traced->brick_count = (unsigned)count;
    return found;
}

static bool sample(zs_tracer *tracer, zs_field *field, zs_sampling *job,
                   const zs_progress *progress, zs_error *error) {
    cpu_tracer *self = (cpu_tracer *)tracer;
    zs_traced_field *traced = &job->traced;
    if (!find_bricks(field, traced, progress, error)) {
        return false;
    }
    size_t pixels = zs_pixel_count(&job->view.camera);
    traced->blocks =
        zs_block_reserve(&self->blocks, (traced->brick_count + 1) * sizeof(zs_u64), &self->budget);
    job->accumulators =
        zs_block_reserve(&self->accumulators, pixels * sizeof(zs_accumulator), &self->budget);
    if (!traced->blocks || !job->accumulators) {
        return zs_fail_memory(error);
    }
    zs_cpu_loop surveying = {.count = traced->brick_count,
                             .step = BRICKS_IN_STEP,
                             .visit = mark_bricks,
                             .progress = progress,
                             .stage = "surveying"};
    zs_cpu_loop tracing = {.count = pixels,
                           .step = SAMPLES_IN_STEP / (size_t)job->count + 1,
                           .visit = sample_pixels,
                           .progress = progress,
                           .stage = "tracing"};
    return run(self, traced, traced, surveying, error) && run(self, traced, job, tracing, error);
}

static bool paint(zs_tracer *tracer, zs_field *field, zs_painting *job, zs_error *error) {
    zs_cpu_loop painting = {.count = job->count, .step = VERTICES_IN_STEP, .visit = paint_vertices};
    return find_bricks(field, &job->traced, NULL, error) &&
           run((cpu_tracer *)tracer, &job->traced, job, painting, error);
}

static bool measure(zs_tracer *tracer, const zs_mesh *mesh, zs_box *extent, zs_error *error) {
    (void)tracer, (void)error;
    *extent = zs_host_mesh_extent(mesh);
    return true;
}

const zs_picture_methods zs_cpu_pictures = {
    create_tracer,
    destroy_tracer,
    sample,
    paint,
    measure,
    zs_cpu_create_occlusion,
    zs_cpu_destroy_occlusion,
    zs_cpu_estimate_occlusion,
};
