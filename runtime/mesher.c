// Meshes a shape for a scene that is still running.
#include <stdlib.h>
#include <string.h>

#include "engine/base/vector.h"
#include "runtime/host/remesh/remesh.h"

// Some 30 million triangles. The distance to more would not fit an octree anyway.
static const size_t MOST_MEMORY = (size_t)1 << 30;

enum {
    POINTS_IN_BATCH = 1 << 18,
    MOST_TETRAHEDRA = 1 << 21, // Some seconds of one core, and less than MOST_MEMORY.
};

// How far off the surface a gradient is read: as a part of the largest coordinate, which is some
// hundreds of floats, and at least and at most in cells.
static const double CLEARANCE = 3e-5;
static const double LEAST_CLEARANCE = 0.004;
static const double MOST_CLEARANCE = 0.05;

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
static bool refine_normals(zs_field *field, float clearance, const zs_progress *progress,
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
        ok = zs_progress_report(progress, "normals", (double)first / (double)mesh->vertex_count,
                                error) &&
             zs_field_evaluate(field, points, count, points + 6 * room, gradients, error);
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

static bool mesh_on(zs_backend *backend, const zs_node *shape, const zs_grid *grid,
                    const zs_progress *progress, zs_mesh *mesh, zs_error *error) {
    // One mesh is made sooner than a kernel is compiled.
    zs_field_options interpreted = {.evaluator = ZS_EVALUATOR_INTERPRETED};
    zs_mesh_options options = {
        .normals = true, .projected = true, .memory_limit = MOST_MEMORY, .progress = progress};
    zs_field *field = zs_field_create(backend, shape, &interpreted, error);
    bool ok = field && zs_field_mesh(field, grid, &options, NULL, error) &&
              zs_backend_take_mesh(backend, mesh, error) &&
              refine_normals(field, clearance_for(grid), progress, mesh, error);
    zs_field_destroy(field);
    return ok;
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
    if (backend) {
        return mesh_on(backend, shape, &grid, progress, mesh, error);
    }
    zs_backend *cpu = zs_backend_open(&(zs_backend_options){.kind = ZS_BACKEND_CPU}, error);
    bool ok = cpu && mesh_on(cpu, shape, &grid, progress, mesh, error);
    zs_backend_close(cpu);
    return ok;
}

bool zs_remesh_for_scene(void *backend, const zs_node *shape, const zs_box *box, double cell,
                         double tolerance, const zs_progress *progress, zs_mesh *mesh,
                         double *deviation, zs_error *error) {
    zs_grid_request request = {*box, .holds_solid = true, .cell = cell};
    zs_grid grid;
    if (!zs_grid_plan(&request, &grid, error)) {
        return false;
    }
    zs_backend *own =
        backend ? NULL : zs_backend_open(&(zs_backend_options){.kind = ZS_BACKEND_CPU}, error);
    zs_backend *used = backend ? backend : own;
    zs_field_options interpreted = {.evaluator = ZS_EVALUATOR_INTERPRETED};
    zs_field *field = used ? zs_field_create(used, shape, &interpreted, error) : NULL;
    zs_remesh_options options = {tolerance, .seeks_detail = true,
                                 .most_tetrahedra = MOST_TETRAHEDRA, .progress = progress};
    zs_remesh_summary summary = {0};
    bool ok = field && zs_field_remesh(field, &grid, &options, &summary, error) &&
              (summary.triangles == 0 || zs_backend_take_mesh(used, mesh, error));
    *deviation = summary.deviation;
    zs_field_destroy(field);
    zs_backend_close(own);
    return ok;
}
