// Gets a mesh into a GL buffer: written there by the device, or else uploaded from the host.
#include <stdlib.h>

#include "engine/model/evaluate/color.h"
#include "runtime/host/remesh/remesh.h"
#include "viewer/worker/state.h"

enum {
    ALIGNMENT = 256
};

// The buffer that the mesher writes, once it knows how large the mesh is.
typedef struct destination {
    shared_buffer *buffer;
    bool colored;
    gl_mesh layout;
    zs_mesh mapped; // Its positions are NULL until the buffer is mapped.
} destination;

static size_t aligned(size_t size) {
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static gl_mesh lay_out(const zs_mesh *mesh, bool colored) {
    size_t vectors = aligned(mesh->vertex_count * sizeof(float[3]));
    size_t indices = 2 * vectors + (colored ? aligned(4 * mesh->vertex_count) : 0);
    return (gl_mesh){.normals = vectors,
                     .colors = colored ? 2 * vectors : 0,
                     .indices = indices,
                     .size = indices + mesh->triangle_count * sizeof(uint32_t[3]),
                     .triangle_count = mesh->triangle_count};
}

static bool map_destination(void *user, zs_mesh *mesh, zs_error *error) {
    destination *target = user;
    // The mesher may start again, if it has run short of working memory.
    if (target->mapped.positions && !shared_buffer_unmap(target->buffer, error)) {
        return false;
    }
    target->mapped = (zs_mesh){0};
    target->layout = lay_out(mesh, target->colored);
    uint8_t *start = shared_buffer_map(target->buffer, target->layout.size, OVERWRITE, error);
    if (!start) {
        return false;
    }
    mesh->positions = (float *)start;
    mesh->normals = (float *)(start + target->layout.normals);
    mesh->indices = (uint32_t *)(start + target->layout.indices);
    target->mapped = *mesh;
    target->mapped.colors = start + target->layout.colors;
    return true;
}

// Leaves the mesh in the target, or if that is zeroed, in the back end.
static bool make_mesh(worker *self, zs_field *field, zs_mesh_target target, mesh_results *result,
                      zs_error *error) {
    const zs_job *wanted = &result->source->job;
    if (result->draft || wanted->tolerance == 0) {
        zs_mesh_options options = {.normals = true,
                                   .sharp = !result->draft && wanted->sharp,
                                   .target = target,
                                   .progress = &self->progress};
        return zs_field_mesh(field, &result->grid, &options, &result->summary, error);
    }
    zs_remesh_options options = {wanted->tolerance, .normals = true, .target = target,
                                 .progress = &self->progress};
    zs_remesh_summary summary;
    if (!zs_field_remesh(field, &result->grid, &options, &summary, error)) {
        return false;
    }
    result->summary = (zs_mesh_summary){summary.vertices, summary.triangles,
                                        .clipped = summary.clipped, .mesh_ms = summary.mesh_ms};
    result->finish_ms = summary.finish_ms;
    return true;
}

static bool mesh_in_place(worker *self, zs_field *field, destination *target, mesh_results *result,
                          zs_error *error) {
    bool made = make_mesh(self, field, (zs_mesh_target){map_destination, target}, result, error);
    if (!target->mapped.positions) {
        return made;
    }
    made = made && zs_tracer_measure(self->tracer, &target->mapped, &target->layout.extent, error);
    if (made && target->colored) {
        double start = zs_milliseconds();
        made = zs_tracer_paint(self->tracer, field, &result->grid, &target->mapped, error);
        result->color_ms = zs_milliseconds() - start;
    }
    return shared_buffer_unmap(target->buffer, made ? error : NULL) && made;
}

static bool upload(const zs_mesh *mesh, destination *target, zs_error *error) {
    gl_mesh layout = target->layout = lay_out(mesh, target->colored);
    if (!shared_buffer_reserve(target->buffer, layout.size, error)) {
        return false;
    }
    target->layout.extent = zs_host_mesh_extent(mesh);
    size_t vectors = mesh->vertex_count * sizeof(float[3]);
    shared_buffer_write(target->buffer, 0, mesh->positions, vectors);
    shared_buffer_write(target->buffer, layout.normals, mesh->normals, vectors);
    shared_buffer_write(target->buffer, layout.indices, mesh->indices,
                        layout.size - layout.indices);
    if (target->colored) {
        shared_buffer_write(target->buffer, layout.colors, mesh->colors, 4 * mesh->vertex_count);
    }
    return true;
}

static bool paint_on_host(const worker *self, zs_mesh *mesh, mesh_results *result,
                          zs_error *error) {
    double start = zs_milliseconds();
    mesh->colors = malloc(4 * mesh->vertex_count);
    bool painted = (mesh->colors || zs_fail_memory(error)) &&
                   zs_shape_colors(result->source->seen.shape, mesh->positions, mesh->vertex_count,
                                   self->device->threads, mesh->colors, error);
    result->color_ms = zs_milliseconds() - start;
    return painted;
}

static bool mesh_through_host(worker *self, zs_field *field, destination *target,
                              mesh_results *result, zs_error *error) {
    if (!make_mesh(self, field, (zs_mesh_target){0}, result, error)) {
        return false;
    }
    zs_mesh mesh = {0};
    double start = zs_milliseconds();
    bool made = result->summary.triangles == 0 || zs_backend_take_mesh(self->backend, &mesh, error);
    if (made && mesh.triangle_count > 0) {
        made = (!target->colored || paint_on_host(self, &mesh, result, error)) &&
               upload(&mesh, target, error);
    }
    result->upload_ms = zs_milliseconds() - start - result->color_ms;
    zs_mesh_free(&mesh);
    return made;
}

bool mesh_into_buffer(worker *self, zs_field *field, mesh_results *result, zs_error *error) {
    const model *source = result->source;
    destination target = {.buffer = &self->meshes.buffers[self->meshes.spare],
                          .colored = source->seen.shape->has_color};
    result->in_place = self->in_place;
    bool made =
        (self->in_place ? mesh_in_place : mesh_through_host)(self, field, &target, result, error);
    glFinish(); // Another context is to draw it.
    result->mesh = target.layout;
    result->mesh.buffer = target.buffer->name;
    result->kernels_compiled = zs_field_describe(field).kernels_compiled;
    result->downloaded_bytes = zs_backend_describe(self->backend).downloaded_bytes;
    return made;
}
