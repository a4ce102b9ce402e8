#include "backends.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mesh_check.h"

enum {
    SKIPPED = 77
};

zs_backend *zs_test_backend(const char *name) {
    bool wants_gpu = name && strcmp(name, "cuda") == 0;
    zs_backend_options options = {.kind = wants_gpu ? ZS_BACKEND_CUDA : ZS_BACKEND_CPU};
    zs_error error;
    zs_backend *backend = zs_backend_open(&options, &error);
    if (!backend) {
        const char *required = getenv("ZEROSET_REQUIRE_GPU");
        bool skips = wants_gpu && !(required && strcmp(required, "1") == 0);
        fprintf(stderr, "%s: %s\n", skips ? "Skipped" : "Failed", error.message);
        exit(skips ? SKIPPED : EXIT_FAILURE);
    }
    return backend;
}

zs_grid zs_test_grid(double reach, int resolution) {
    zs_grid_request request = {{{-reach, -reach, -reach}, {reach, reach, reach}},
                               .resolution = resolution};
    zs_grid grid;
    assert_true(zs_grid_plan(&request, &grid, NULL));
    return grid;
}

zs_mesh zs_test_mesh(zs_backend *backend, const zs_node *shape, const zs_grid *grid,
                     const zs_field_options *field_options, const zs_mesh_options *mesh_options) {
    zs_error error;
    zs_mesh mesh = {0};
    zs_field *field = zs_field_create(backend, shape, field_options, &error);
    if (!field || !zs_field_mesh(field, grid, mesh_options, NULL, &error) ||
        !zs_backend_take_mesh(backend, &mesh, &error)) {
        fail_msg("%s", error.message);
    }
    zs_field_destroy(field);
    return mesh;
}

double zs_test_valid(const zs_mesh *mesh) {
    zs_mesh_report report = {0};
    if (mesh->triangle_count > 0) {
        assert_true(zs_mesh_check(mesh, &report, NULL));
        assert_int_equal(report.open_edges, 0);
        assert_int_equal(report.overshared_edges, 0);
        assert_int_equal(report.degenerate_triangles, 0);
        assert_true(zs_mesh_report_valid(&report));
    }
    return report.volume;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return (!a && !b) || (a && b && memcmp(a, b, size) == 0);
}

void zs_test_same_mesh(zs_mesh mesh, const zs_mesh *expected) {
    assert_int_equal(mesh.vertex_count, expected->vertex_count);
    assert_int_equal(mesh.triangle_count, expected->triangle_count);
    size_t vertex_bytes = 3 * mesh.vertex_count * sizeof(float);
    assert_true(same_bytes(mesh.positions, expected->positions, vertex_bytes));
    assert_true(
        same_bytes(mesh.indices, expected->indices, 3 * mesh.triangle_count * sizeof(uint32_t)));
    assert_true(same_bytes(mesh.normals, expected->normals, vertex_bytes));
    zs_mesh_free(&mesh);
}
