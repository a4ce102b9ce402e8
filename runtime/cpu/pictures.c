// Traces rays, paints meshes and estimates ambient occlusion on the CPU.
#include "runtime/host/pictures.h"

#include <stdlib.h>

#include "runtime/cpu/cpu.h"

// Enough that a step outlasts taking it.
enum {
    BRICKS_IN_STEP = 64,
    SAMPLES_IN_STEP = 2048,
    VERTICES_IN_STEP = 4096,
    ROWS_IN_STEP = 16,
};

typedef struct cpu_tracer {
    zs_tracer base;
    zs_cpu *cpu;
    zs_budget budget; // Apart from the mesher's, which a limit may cap.
    zs_block blocks;
    zs_block accumulators;
    zs_block table;
} cpu_tracer;

static zs_tracer *create(zs_backend *backend, bool for_occlusion, zs_error *error) {
    (void)for_occlusion;
    cpu_tracer *self = calloc(1, sizeof *self);
    if (!self) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    self->base.methods = &zs_cpu_pictures;
    self->cpu = (zs_cpu *)backend;
    return &self->base;
}

static void destroy(zs_tracer *tracer) {
    cpu_tracer *self = (cpu_tracer *)tracer;
    free(self->blocks.bytes);
    free(self->accumulators.bytes);
    free(self->table.bytes);
    free(self);
}

static bool find_bricks(zs_field *field, zs_traced_field *traced, const zs_progress *progress,
                        zs_error *error) {
    const zs_cpu_kernels *kernels = ((const zs_cpu *)field->backend)->kernels;
    size_t count = 0;
    traced->code = zs_code_of(field->program);
    traced->color_rules = field->program->color_rules.items;
    traced->work = (zs_workspace){.stride = 1, kernels->value, kernels->gradient};
    bool found = zs_cpu_cull(field, &traced->grid, false, progress, &traced->map, &count, error);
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
    const zs_picture_kernels *kernels = self->cpu->kernels->pictures;
    zs_cpu_loop marking = {self->cpu,      &traced->code, traced->brick_count,
                           BRICKS_IN_STEP, kernels->mark, traced,
                           progress,       "surveying"};
    size_t step = SAMPLES_IN_STEP / (size_t)job->count + 1;
    zs_cpu_loop tracing = {self->cpu,       &traced->code, pixels,   step,
                           kernels->sample, job,           progress, "tracing"};
    return zs_cpu_run(&marking, error) && zs_cpu_run(&tracing, error);
}

static bool paint(zs_tracer *tracer, zs_field *field, zs_painting *job, zs_error *error) {
    zs_cpu *cpu = ((cpu_tracer *)tracer)->cpu;
    zs_cpu_loop painting = {cpu,
                            &job->traced.code,
                            job->count,
                            VERTICES_IN_STEP,
                            cpu->kernels->pictures->paint,
                            .context = job};
    return find_bricks(field, &job->traced, NULL, error) && zs_cpu_run(&painting, error);
}

static bool measure(zs_tracer *tracer, const zs_mesh *mesh, zs_box *extent, zs_error *error) {
    (void)tracer, (void)error;
    *extent = zs_host_mesh_extent(mesh);
    return true;
}

static void sum_depths(const zs_depth_picture *picture) {
    memset(picture->table, 0, ((size_t)picture->camera.width + 1) * sizeof *picture->table);
    for (int y = 0; y < picture->camera.height; y++) {
        const zs_depth_sum *above = zs_table_entry(picture, 0, y);
        zs_depth_sum *row = zs_table_entry(picture, 0, y + 1);
        zs_depth_sum sum = row[0] = 0;
        for (int x = 0; x < picture->camera.width; x++) {
            sum += zs_depth_term(picture, x, y);
            row[x + 1] = above[x + 1] + sum;
        }
    }
}

static bool estimate(zs_tracer *tracer, zs_depth_picture *picture, zs_error *error) {
    cpu_tracer *self = (cpu_tracer *)tracer;
    picture->table = zs_block_reserve(&self->table, zs_table_size(&picture->camera), &self->budget);
    if (!picture->table) {
        return zs_fail_memory(error);
    }
    sum_depths(picture);
    zs_cpu_loop loop = {self->cpu,
                        NULL,
                        (size_t)picture->camera.height,
                        ROWS_IN_STEP,
                        self->cpu->kernels->pictures->estimate,
                        .context = picture};
    return zs_cpu_run(&loop, error);
}

const zs_picture_methods zs_cpu_pictures = {create, destroy, sample, paint, measure, estimate};
