// Meshes a shape for a scene that is still running.
#include <stdlib.h>
#include <string.h>

#include "engine/base/vector.h"
#include "runtime/host/backend.h"
#include "runtime/host/remesh/remesh.h"

// Some 30 million triangles. The distance to more would not fit an octree anyway.
static const size_t MOST_MEMORY = (size_t)1 << 30;

enum {
    POINTS_IN_BATCH = 1 << 18,
    MOST_TETRAHEDRA = 1 << 21, // Some seconds of one core, and less than MOST_MEMORY.
};

// One mesh is made sooner than a kernel is compiled. Those that all scenes share go on compiling,
// for the next mesh.
static const zs_field_options AT_ONCE = {.evaluator = ZS_EVALUATOR_INTERPRETED,
                                         .never_waits = true};

// The shape on both back ends. They give the same bits, so each step may be taken on either.
typedef struct fields {
    zs_field *gpu; // Or NULL.
    zs_field *cpu;
    zs_backend *own; // The CPU's.
} fields;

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

// `lent` may be NULL. The fields are closed even if this fails.
static bool open_fields(zs_backend *lent, const zs_node *shape, fields *both, zs_error *error) {
    zs_backend_options options = {.kind = ZS_BACKEND_CPU, .threads = lent ? lent->threads : 0};
    bool has_gpu = lent && lent->info.kind == ZS_BACKEND_CUDA;
    *both = (fields){.own = zs_backend_open(&options, error)};
    both->gpu = has_gpu ? zs_field_create(lent, shape, &AT_ONCE, NULL) : NULL;
    both->cpu = both->own ? zs_field_create(both->own, shape, &AT_ONCE, error) : NULL;
    return both->cpu != NULL;
}

static void close_fields(fields both) {
    zs_backend *gpu = both.gpu ? both.gpu->backend : NULL;
    zs_field_destroy(both.gpu);
    zs_field_destroy(both.cpu);
    zs_backend_close(both.own);
    if (gpu) {
        gpu->methods->make_room(gpu); // The scene's own mesh may need far less.
    }
}

// Marching cubes, or remeshing if there is a tolerance.
typedef struct request {
    zs_grid grid;
    double tolerance;
    const zs_progress *progress;
    zs_remesh_summary summary; // Of remeshing.
} request;

static bool mesh_on(zs_field *field, request *asked, zs_mesh *mesh, zs_error *error) {
    if (asked->tolerance > 0) {
        zs_remesh_options options = {asked->tolerance, .seeks_detail = true,
                                     .most_tetrahedra = MOST_TETRAHEDRA,
                                     .progress = asked->progress};
        return zs_field_remesh(field, &asked->grid, &options, &asked->summary, error) &&
               (asked->summary.triangles == 0 || zs_backend_take_mesh(field->backend, mesh, error));
    }
    zs_mesh_options options = {.normals = true,
                               .projected = true,
                               .memory_limit = MOST_MEMORY,
                               .progress = asked->progress};
    return zs_field_mesh(field, &asked->grid, &options, NULL, error) &&
           zs_backend_take_mesh(field->backend, mesh, error);
}

static bool mesh_on_either(fields shape, request *asked, zs_mesh *mesh, zs_error *error) {
    zs_error reason = {0};
    if (shape.gpu && mesh_on(shape.gpu, asked, mesh, &reason)) {
        return true;
    }
    return reason.status == ZS_CANCELLED ? zs_fail_cancelled(error)
                                         : mesh_on(shape.cpu, asked, mesh, error);
}

bool zs_mesh_for_scene(void *backend, const zs_node *shape, const zs_box *box, float cell,
                       const zs_progress *progress, zs_mesh *mesh, float origin[3],
                       zs_error *error) {
    zs_grid_request grid = {*box, .holds_solid = true, .cell = cell, .limit = INT32_MAX};
    request asked = {.progress = progress};
    if (!zs_grid_plan(&grid, &asked.grid, error)) {
        return false;
    }
    memcpy(origin, asked.grid.origin, sizeof asked.grid.origin);
    fields both;
    bool ok = open_fields(backend, shape, &both, error) &&
              mesh_on_either(both, &asked, mesh, error) &&
              refine_normals(both, zs_grid_clearance(&asked.grid), progress, mesh, error);
    close_fields(both);
    return ok;
}

bool zs_remesh_for_scene(void *backend, const zs_node *shape, const zs_box *box, double cell,
                         double tolerance, const zs_progress *progress, zs_mesh *mesh,
                         double *deviation, zs_error *error) {
    zs_grid_request grid = {*box, .holds_solid = true, .cell = cell};
    request asked = {.tolerance = tolerance, .progress = progress};
    if (!zs_grid_plan(&grid, &asked.grid, error)) {
        return false;
    }
    fields both;
    bool ok =
        open_fields(backend, shape, &both, error) && mesh_on_either(both, &asked, mesh, error);
    *deviation = asked.summary.deviation;
    close_fields(both);
    return ok;
}
