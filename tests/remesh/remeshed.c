#include "remesh/remeshed.h"

#include "engine/base/box.h"
#include "engine/model/bounds/bounds.h"
#include "finish/finished.h"
#include "remesh/deviation.h"
#include "support/backends.h"

static zs_grid grid_with_cell(const zs_node *shape, double cell) {
    zs_grid_request request = {.holds_solid = true};
    zs_grid grid;
    assert_true(zs_shape_bounds(shape, &request.bounds, NULL));
    request.cell = fmin(cell, zs_box_longest_side(&request.bounds) / 32);
    assert_true(zs_grid_plan(&request, &grid, NULL));
    return grid;
}

static zs_field *remesh(zs_backend *backend, const zs_node *shape, const zs_remesh_options *options,
                        zs_remeshed *result) {
    zs_grid grid = grid_with_cell(shape, ZS_CELL_IN_TOLERANCES * options->tolerance);
    zs_error error;
    zs_field *field = zs_field_create(
        backend, shape, &(zs_field_options){.evaluator = ZS_EVALUATOR_INTERPRETED}, &error);
    if (!field || !zs_field_remesh(field, &grid, options, &result->summary, &error) ||
        (result->summary.triangles > 0 && !zs_backend_take_mesh(backend, &result->mesh, &error))) {
        fail_msg("%s", error.message);
    }
    return field;
}

static void compare_with_cpu(const zs_node *shape, const zs_remesh_options *options,
                             const zs_remeshed *result) {
    zs_backend *cpu = zs_test_backend("cpu");
    zs_remeshed expected = {0};
    zs_field_destroy(remesh(cpu, shape, options, &expected));
    zs_backend_close(cpu);
    assert_true(expected.summary.deviation == result->summary.deviation);
    zs_test_same_mesh(expected.mesh, &result->mesh);
}

static bool is_over(zs_backend *backend, zs_field *field, const zs_node *shape, const zs_mesh *mesh,
                    double tolerance) {
    zs_grid grid = grid_with_cell(shape, tolerance);
    return zs_test_mesh_to_surface(field, mesh, 1.05 * tolerance).count > 0 ||
           zs_test_surface_to_mesh(backend, field, &grid, mesh, 1.05 * tolerance).count > 0;
}

zs_remeshed zs_test_remesh(zs_backend *backend, const zs_node *shape, zs_remesh_options options) {
    zs_remeshed result = {0};
    options.seeks_detail = true;
    zs_field *field = remesh(backend, shape, &options, &result);
    const zs_mesh *mesh = &result.mesh;
    if (zs_backend_describe(backend).kind != ZS_BACKEND_CPU) {
        compare_with_cpu(shape, &options, &result);
    }
    if (mesh->triangle_count > 0) {
        assert_true(zs_mesh_check(mesh, &result.report, NULL));
        assert_true(zs_mesh_report_valid(&result.report));
        assert_int_equal(zs_test_count_crossed(mesh), 0);
        result.euler_number = (long)mesh->vertex_count - (long)mesh->triangle_count / 2;
        result.is_met = result.summary.deviation <= options.tolerance;
        result.is_over = result.is_met && is_over(backend, field, shape, mesh, options.tolerance);
    }
    zs_field_destroy(field);
    return result;
}
