#include "random_scene.h"

#include <string.h>

#include "engine/base/array.h"
#include "engine/model/bounds/bounds.h"
#include "engine/model/evaluate/reference.h"
#include "mesh_check.h"
#include "random_tree.h"

zs_scene *zs_random_scene(const char *setting, zs_error *error) {
    zs_scene_options options = {.settings = &setting,
                                .setting_count = 1,
                                .limits.script_seconds = 600,
                                .mesher.mesh = zs_mesh_for_scene};
    return zs_scene_load(ZS_SOURCE_FOLDER "/tests/fuzz/random_scene.lua", &options, error);
}

bool zs_fitted_grid(const zs_node *shape, int resolution, zs_grid *grid, zs_error *error) {
    zs_grid_request request = {.holds_solid = true, .resolution = resolution};
    return zs_shape_bounds(shape, &request.bounds, error) && zs_grid_plan(&request, grid, error);
}

static bool is_fair_refusal(const zs_error *error) {
    static const char *const causes[] = {"the solid is empty", "must lie at positive X",
                                         "give it bounds"};
    for (size_t i = 0; i < ZS_COUNT_OF(causes); i++) {
        if (strstr(error->message, causes[i])) {
            return true;
        }
    }
    return false;
}

// Looks for the solid all round the box, where the mesher would not.
static bool lies_within(const zs_node *shape, const zs_box *box, zs_error *error) {
    enum {
        SAMPLES = 1000
    };
    double points[3 * SAMPLES];
    double values[SAMPLES];
    uint64_t seed = 0;
    for (int i = 0; i < 3 * SAMPLES; i++) {
        points[i] = zs_random_between(&seed, box->low[i % 3] - 4, box->high[i % 3] + 4);
    }
    if (!zs_reference_evaluate(shape, points, SAMPLES, values, error)) {
        return false;
    }
    for (int i = 0; i < 3 * SAMPLES; i++) {
        if (values[i / 3] < 0 && (points[i] < box->low[i % 3] || points[i] > box->high[i % 3])) {
            return zs_fail(error, "a point of the solid lies outside its bounds");
        }
    }
    return true;
}

static bool mesh_validly(zs_backend *backend, const zs_node *shape, const zs_grid *grid,
                         zs_mesh *mesh, zs_error *error) {
    zs_field_options options = {.evaluator = ZS_EVALUATOR_COMPILED};
    zs_field *field = zs_field_create(backend, shape, &options, error);
    zs_mesh_summary summary = {0};
    zs_mesh_report report = {0};
    bool made = field &&
                zs_field_mesh(field, grid, &(zs_mesh_options){.normals = true}, &summary, error) &&
                zs_backend_take_mesh(backend, mesh, error) && zs_mesh_check(mesh, &report, error);
    zs_field_destroy(field);
    if (made && summary.clipped) {
        return zs_fail(error, "the bounds clip the solid");
    }
    return made && (mesh->triangle_count == 0 || zs_mesh_report_valid(&report) ||
                    zs_fail(error, "the mesh is invalid"));
}

bool zs_random_scene_mesh(zs_backend *backend, const char *setting, int resolution, zs_mesh *mesh,
                          zs_error *error) {
    *mesh = (zs_mesh){0};
    zs_scene *scene = zs_random_scene(setting, error);
    zs_grid grid;
    bool passed = false;
    if (scene && zs_fitted_grid(scene->shape, resolution, &grid, error)) {
        passed = lies_within(scene->shape, &grid.bounds, error) &&
                 mesh_validly(backend, scene->shape, &grid, mesh, error);
    } else if (is_fair_refusal(error)) {
        bool is_empty = scene && strstr(error->message, "empty");
        passed = !is_empty || lies_within(scene->shape, &(zs_box){{1, 1, 1}, {-1, -1, -1}}, error);
    }
    zs_scene_destroy(scene);
    return passed;
}
