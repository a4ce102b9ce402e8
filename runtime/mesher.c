// Meshes a shape for a scene that is still running.
#include <stdlib.h>
#include <string.h>

#include "engine/base/vector.h"
#include "runtime/host/backend.h"

// Some 30 million triangles. The distance to more would not fit an octree anyway.
static const size_t MOST_MEMORY = (size_t)1 << 30;

enum {
    POINTS_IN_BATCH = 1 << 18
};

// How far off the surface a gradient is read: as a part of the largest coordinate, which is some
// hundreds of floats, and at least and at most in cells.
static const double CLEARANCE = 3e-5;
static const double LEAST_CLEARANCE = 0.004;
static const double MOST_CLEARANCE = 0.05;

// One mesh is made sooner than a kernel is compiled. Those that all scenes share go on compiling,
// for the next mesh.
static const zs_field_options AT_ONCE = {.evaluator = ZS_EVALUATOR_INTERPRETED,
                                         .never_waits = true};

// The shape on both back ends. They give the same bits, so each step may be taken on either.
typedef struct fields {
    zs_field *gpu; // Or NULL.
    zs_field *cpu;
} fields;

static float clearance_for(const zs_grid *grid) {
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        farthest = fmax(farthest, fmaxf(fabsf(grid->origin[axis]), fabsf(grid->end[axis])));
    }
    return (float)fmin(fmax(CLEARANCE * farthest, LEAST_CLEARANCE * grid->cell),
                       MOST_CLEARANCE * grid->cell);
}

// On the surface itself, the gradient of a distance that is a square root, such as a cone's, is
// mostly rounding. So each normal is read again from a little way along itself.
static bool refine_normals(fields shape, float clearance, const zs_progress *progress,
                           zs_mesh *mesh, zs_error *error) {
    size_t room = mesh->vertex_count < POINTS_IN_BATCH ? mesh->vertex_count : POINTS_IN_BATCH;
    float *points = calloc(7 * room + 1, sizeof *points);
    bool ok = points || zs_fail_memory(error);
    for (size_t first = 0; ok && first < mesh->vertex_count; first += room) {
        size_t count = mesh->vertex_count - first < room ? mesh->vertex_count - first : room;
        float *gradients = points + 3 * room;
        float *normals = mesh->normals + 3 * first;
        for (size_t i = 0; i < 3 * count; i++) {
            points[i] = mesh->positions[3 * first + i] + clearance * normals[i];
        }
        float *values = points + 6 * room;
        ok = zs_progress_report(progress, "normals", (double)first / (double)mesh->vertex_count,
                                error) &&
             ((shape.gpu && zs_field_evaluate(shape.gpu, points, count, values, gradients, NULL)) ||
              zs_field_evaluate(shape.cpu, points, count, values, gradients, error));
        for (size_t i = 0; ok && i < count; i++) {
            // Adding zero turns -0 into 0, on which the back ends would differ.
            zs_vector normal =
                zs_vector_add(zs_vector_unit(zs_vector_load(gradients, i)), (zs_vector){0});
            if (zs_vector_dot(normal, zs_vector_load(normals, i)) > 0) {
                zs_vector_store(normals, i, normal);
            }
        }
    }
    free(points);
    return ok;
}

static bool mesh_on(zs_field *field, const zs_grid *grid, const zs_progress *progress,
                    zs_mesh *mesh, zs_error *error) {
    zs_mesh_options options = {
        .normals = true, .projected = true, .memory_limit = MOST_MEMORY, .progress = progress};
    return zs_field_mesh(field, grid, &options, NULL, error) &&
           zs_backend_take_mesh(field->backend, mesh, error);
}

static bool mesh_on_either(fields shape, const zs_grid *grid, const zs_progress *progress,
                           zs_mesh *mesh, zs_error *error) {
    zs_error reason = {0};
    if (shape.gpu && mesh_on(shape.gpu, grid, progress, mesh, &reason)) {
        return true;
    }
    return reason.status == ZS_CANCELLED ? zs_fail_cancelled(error)
                                         : mesh_on(shape.cpu, grid, progress, mesh, error);
}

bool zs_mesh_for_scene(void *backend, const zs_node *shape, const zs_box *box, float cell,
                       const zs_progress *progress, zs_mesh *mesh, float origin[3],
                       zs_error *error) {
    zs_grid_request request = {*box, .holds_solid = true, .cell = cell, .limit = INT32_MAX};
    zs_grid grid;
    if (!zs_grid_plan(&request, &grid, error)) {
        return false;
    }
    memcpy(origin, grid.origin, sizeof grid.origin);
    zs_backend *lent = backend;
    zs_backend *gpu = lent && lent->info.kind == ZS_BACKEND_CUDA ? lent : NULL;
    zs_backend *cpu = zs_backend_open(
        &(zs_backend_options){.kind = ZS_BACKEND_CPU, .threads = lent ? lent->threads : 0}, error);
    fields both = {gpu ? zs_field_create(gpu, shape, &AT_ONCE, NULL) : NULL,
                   cpu ? zs_field_create(cpu, shape, &AT_ONCE, error) : NULL};
    bool ok = both.cpu && mesh_on_either(both, &grid, progress, mesh, error) &&
              refine_normals(both, clearance_for(&grid), progress, mesh, error);
    zs_field_destroy(both.gpu);
    zs_field_destroy(both.cpu);
    zs_backend_close(cpu);
    if (gpu) {
        gpu->methods->make_room(gpu); // The scene's own mesh may need far less.
    }
    return ok;
}
