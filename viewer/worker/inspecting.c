// Colours the mesh and the rays by wall thickness, overhang or clearance. The library does that in
// host memory, so these go through GL's own copies, whether or not CUDA shares the buffers.
#include <stdlib.h>

#include "viewer/worker/state.h"

static zs_inspection inspection_of(const model *source, const zs_box *extent) {
    zs_inspection inspection = model_inspection(source);
    inspection.bed = extent->low[2];
    return inspection;
}

static void upload(GLuint buffer, size_t offset, size_t size, const void *bytes) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, bytes);
    glFinish(); // Another context is to draw it.
}

bool inspect_mesh(worker *self, zs_solid *solid, mesh_results *result, zs_error *error) {
    double start = zs_milliseconds();
    size_t count = result->outcome.vertices;
    float *points = malloc(count * sizeof(float[3]));
    uint8_t *colors = malloc(4 * count);
    bool done = (points && colors) || zs_fail_memory(error);
    if (done) {
        zs_job grid = result->source->job;
        grid.listener = &self->listener;
        zs_inspection inspection = inspection_of(result->source, &result->mesh.extent);
        glBindBuffer(GL_COPY_READ_BUFFER, result->mesh.buffer);
        glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)(count * sizeof(float[3])), points);
        done = zs_solid_inspect(solid, &grid, &inspection, points, count, NULL, colors, error);
    }
    if (done) {
        upload(result->mesh.buffer, result->mesh.colors, 4 * count, colors);
    }
    free(points);
    free(colors);
    double elapsed = zs_milliseconds() - start;
    result->outcome.color_ms += elapsed;
    result->outcome.finish_ms += elapsed;
    return done;
}

bool inspect_view(worker *self, const zs_view *view, zs_error *error) {
    shared_buffer *spare = &self->pictures.buffers[self->pictures.spare];
    size_t size = (size_t)view->camera.width * (size_t)view->camera.height * sizeof(zs_pixel);
    zs_job grid = self->shown->job;
    grid.listener = &self->listener;
    zs_inspection inspection = inspection_of(self->shown, &self->extent);
    zs_pixel *pixels = malloc(size);
    bool done = (pixels || zs_fail_memory(error)) && shared_buffer_reserve(spare, size, error) &&
                zs_solid_trace_inspection(self->solid, &grid, &inspection, view, pixels, error);
    if (done) {
        upload(spare->name, 0, size, pixels);
        self->traced.buffer = spare->name;
        self->traced.samples = ZS_INSPECTION_SAMPLES;
    }
    free(pixels);
    return done;
}
