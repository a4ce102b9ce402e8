// The public calls for pictures, which hand the work to one back end or the other.
#include "runtime/host/pictures.h"

static zs_traced_field traced_field_of(const zs_field *field, const zs_grid *grid) {
    return (zs_traced_field){.grid = zs_brick_grid_of(grid, 0, 0),
                             .has_color = field->program->shape->has_color};
}

zs_tracer *zs_tracer_create(zs_backend *backend, zs_error *error) {
    return backend->methods->pictures->create_tracer(backend, error);
}

void zs_tracer_destroy(zs_tracer *tracer) {
    if (tracer) {
        tracer->methods->destroy_tracer(tracer);
    }
}

int zs_tracer_ample_samples(const zs_backend *backend) {
    return backend->info.kind == ZS_BACKEND_CUDA ? 96 : 16;
}

bool zs_tracer_sample(zs_tracer *tracer, const zs_trace_job *job, zs_pixel *pixels,
                      zs_error *error) {
    zs_sampling sampling = {.traced = traced_field_of(job->field, job->grid),
                            .view = job->view,
                            .done = job->done,
                            .count = job->count,
                            .pixels = pixels};
    return tracer->methods->sample(tracer, job->field, &sampling, job->progress, error);
}

bool zs_tracer_paint(zs_tracer *tracer, zs_field *field, const zs_grid *grid, const zs_mesh *mesh,
                     zs_error *error) {
    zs_painting job = {traced_field_of(field, grid), mesh->positions, mesh->colors,
                       mesh->vertex_count};
    return job.count == 0 || tracer->methods->paint(tracer, field, &job, error);
}

bool zs_tracer_measure(zs_tracer *tracer, const zs_mesh *mesh, zs_box *extent, zs_error *error) {
    return tracer->methods->measure(tracer, mesh, extent, error);
}

zs_box zs_host_mesh_extent(const zs_mesh *mesh) {
    zs_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        for (size_t axis = 0; axis < 3; axis++) {
            double coordinate = mesh->positions[3 * vertex + axis];
            box.low[axis] = coordinate < box.low[axis] ? coordinate : box.low[axis];
            box.high[axis] = coordinate > box.high[axis] ? coordinate : box.high[axis];
        }
    }
    return box;
}

zs_occlusion *zs_occlusion_create(zs_backend *backend, zs_error *error) {
    return backend->methods->pictures->create_occlusion(backend, error);
}

void zs_occlusion_destroy(zs_occlusion *occlusion) {
    if (occlusion) {
        occlusion->methods->destroy_occlusion(occlusion);
    }
}

bool zs_occlusion_estimate(zs_occlusion *occlusion, const zs_camera *camera, float near, float far,
                           float *pixels, zs_error *error) {
    zs_depth_picture picture = {.camera = *camera, .near = near, .far = far, .pixels = pixels};
    return occlusion->methods->estimate(occlusion, &picture, error);
}
