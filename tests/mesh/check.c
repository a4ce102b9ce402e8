#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "support/mesh_check.h"

typedef struct tetrahedra {
    float positions[8][3];
    uint32_t indices[8][3];
} tetrahedra;

// Two right tetrahedra with legs of 1, apart from each other.
static tetrahedra make_tetrahedra(void) {
    return (tetrahedra){
        {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {5, 5, 5}, {6, 5, 5}, {5, 6, 5}, {5, 5, 6}},
        {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}, {4, 6, 5}, {4, 5, 7}, {4, 7, 6}, {5, 6, 7}},
    };
}

static zs_mesh first_triangles(tetrahedra *shapes, size_t count) {
    return (zs_mesh){.positions = (float *)shapes->positions,
                     .indices = (uint32_t *)shapes->indices,
                     .vertex_count = 8,
                     .triangle_count = count};
}

static zs_mesh_report check(tetrahedra *shapes, size_t triangle_count) {
    zs_mesh mesh = first_triangles(shapes, triangle_count);
    zs_mesh_report report;
    assert_true(zs_mesh_check(&mesh, &report, NULL));
    return report;
}

static void rename_vertex(tetrahedra *shapes, uint32_t old, uint32_t new) {
    for (int corner = 0; corner < 24; corner++) {
        uint32_t *index = &shapes->indices[corner / 3][corner % 3];
        *index = *index == old ? new : *index;
    }
}

static void flip(uint32_t *triangle) {
    uint32_t first = triangle[0];
    triangle[0] = triangle[1];
    triangle[1] = first;
}

static void solids_are_valid_and_measured(void **state) {
    (void)state;
    tetrahedra shapes = make_tetrahedra();
    zs_mesh_report report = check(&shapes, 8);
    assert_true(zs_mesh_report_valid(&report));
    assert_float_equal(report.volume, 1.0 / 3, 1e-6);
    assert_float_equal(report.area, 3 + sqrt(3), 1e-6);
    report = check(&shapes, 0);
    assert_false(zs_mesh_report_valid(&report));
}

static void a_hole_has_open_edges(void **state) {
    (void)state;
    tetrahedra shapes = make_tetrahedra();
    zs_mesh_report report = check(&shapes, 7);
    assert_int_equal(report.open_edges, 3);
    assert_false(zs_mesh_report_valid(&report));
}

static void winding_is_checked(void **state) {
    (void)state;
    tetrahedra shapes = make_tetrahedra();
    flip(shapes.indices[0]);
    assert_int_equal(check(&shapes, 4).misdirected_edges, 3);
    for (int triangle = 1; triangle < 4; triangle++) {
        flip(shapes.indices[triangle]);
    }
    zs_mesh_report report = check(&shapes, 4);
    assert_int_equal(report.misdirected_edges, 0);
    assert_false(zs_mesh_report_valid(&report));
}

static void solids_may_share_no_vertex_or_edge(void **state) {
    (void)state;
    tetrahedra shapes = make_tetrahedra();
    rename_vertex(&shapes, 4, 0);
    assert_int_equal(check(&shapes, 8).pinched_vertices, 1);
    rename_vertex(&shapes, 5, 1);
    assert_int_equal(check(&shapes, 8).overshared_edges, 1);
}

static void positions_are_checked(void **state) {
    (void)state;
    tetrahedra shapes = make_tetrahedra();
    memcpy(shapes.positions[4], (float[]){-0.0F, 0, 0}, sizeof shapes.positions[4]);
    assert_int_equal(check(&shapes, 8).coincident_vertices, 1);
    assert_int_equal(check(&shapes, 4).coincident_vertices, 0);
    memcpy(shapes.positions[3], (float[]){2, 0, 0}, sizeof shapes.positions[3]);
    assert_int_equal(check(&shapes, 4).degenerate_triangles, 1);
    shapes.positions[3][0] = NAN;
    assert_int_equal(check(&shapes, 4).degenerate_triangles, 3);
}

static void a_stray_index_is_an_error(void **state) {
    (void)state;
    tetrahedra shapes = make_tetrahedra();
    shapes.indices[2][1] = 8;
    zs_mesh mesh = first_triangles(&shapes, 8);
    zs_mesh_report report;
    zs_error error;
    assert_false(zs_mesh_check(&mesh, &report, &error));
    assert_non_null(strstr(error.message, "triangle 2 names vertex 8"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_are_valid_and_measured),
        cmocka_unit_test(a_hole_has_open_edges),
        cmocka_unit_test(winding_is_checked),
        cmocka_unit_test(solids_may_share_no_vertex_or_edge),
        cmocka_unit_test(positions_are_checked),
        cmocka_unit_test(a_stray_index_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
