// Meshing to a tolerance, as `zeroset export` does, through the public interface.
#include <stdio.h>
#include <string.h>

#include "support/mesh_check.h"
#include "support/solids.h"

typedef struct heard {
    int warnings;
    char last[1024];
    int reports_left;
} heard;

static void note_warning(void *user, const char *message) {
    heard *so_far = user;
    so_far->warnings++;
    snprintf(so_far->last, sizeof so_far->last, "%s", message);
}

static bool count_down(void *user, const char *stage, double fraction) {
    assert_true(stage && fraction >= 0 && fraction <= 1);
    return ((heard *)user)->reports_left-- > 0;
}

static void a_mesh_in_memory_keeps_its_tolerance(void **state) {
    (void)state;
    zs_test_solid plate =
        zs_test_solid_open("return box(24, 12, 3) - cylinder(4.5, 10) + cylinder(4, 3)");
    heard said = {0};
    zs_listener listener = {sizeof listener, .warning = note_warning, .user = &said};
    zs_job job = {sizeof job, .tolerance = 0.04, .listener = &listener, .adaptive = true};
    zs_outcome outcome = {.size = sizeof outcome};
    zs_mesh mesh;
    zs_mesh_report report;
    assert_true(zs_solid_mesh(plate.solid, &job, &mesh, &outcome, NULL));
    assert_true(zs_mesh_check(&mesh, &report, NULL) && zs_mesh_report_valid(&report));
    assert_near(report.volume, 864 - 3 * M_PI * (4.5 * 4.5 - 16), 4);
    assert_int_equal(2 * mesh.vertex_count - mesh.triangle_count, 4); // A ring and a disc.
    assert_in_range(mesh.triangle_count, 100, 1000);
    assert_true(outcome.met && outcome.tolerance == 0.04 && outcome.deviation <= 0.04);
    assert_int_equal(said.warnings, 0);

    zs_mesh view;
    assert_true(zs_solid_mesh_resident(plate.solid, &job, &view, &outcome, NULL));
    assert_int_equal(view.triangle_count, mesh.triangle_count);
    assert_int_equal(outcome.vertices, mesh.vertex_count);
    zs_mesh_free(&mesh);
    zs_test_solid_close(&plate);
}

static void normals_are_split_and_colours_painted(void **state) {
    (void)state;
    zs_test_solid cube = zs_test_solid_open("return { box(2):color('#ff0000'), tolerance = 0.02 }");
    zs_job job = {sizeof job, .normals = true, .colors = true, .adaptive = true};
    zs_outcome outcome = {.size = sizeof outcome};
    zs_mesh mesh;
    assert_true(zs_solid_mesh(cube.solid, &job, &mesh, &outcome, NULL));
    assert_true(outcome.tolerance == 0.02);
    // Each of the six faces is a disc with vertices of its own.
    assert_in_range(mesh.triangle_count, 12, 24);
    assert_in_range(mesh.vertex_count, 24, mesh.triangle_count + 12);
    for (size_t vertex = 0; vertex < mesh.vertex_count; vertex++) {
        const float *normal = mesh.normals + 3 * vertex;
        assert_near(fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2]), 1, 1e-3);
        assert_memory_equal(mesh.colors + 4 * vertex, ((uint8_t[]){255, 0, 0, 255}), 4);
    }
    zs_mesh_free(&mesh);
    zs_test_solid_close(&cube);
}

static void a_resident_mesh_takes_a_tolerance_on_its_own_grid(void **state) {
    (void)state;
    zs_test_solid ball = zs_test_solid_open("return sphere(5)");
    zs_job job = {sizeof job, .resolution = 40, .tolerance = 0.1};
    zs_outcome outcome = {.size = sizeof outcome};
    zs_mesh view;
    assert_true(zs_solid_mesh_resident(ball.solid, &job, &view, &outcome, NULL));
    assert_in_range(view.triangle_count, 50, 1000);
    assert_true(outcome.met && outcome.resolution == 40);
    zs_test_solid_close(&ball);
}

static void a_miss_is_one_warning_or_a_strict_failure(void **state) {
    (void)state;
    zs_test_solid plate = zs_test_solid_open("return box(24, 12, 3)");
    heard said = {0};
    zs_listener listener = {sizeof listener, .warning = note_warning, .user = &said};
    zs_job job = {sizeof job, .cell = 1, .tolerance = 0.04, .listener = &listener,
                  .adaptive = true};
    zs_outcome outcome = {.size = sizeof outcome};
    assert_true(zs_solid_export(plate.solid, &job, "/dev/null", "stl", &outcome, NULL));
    assert_true(!outcome.met && outcome.cell == 1);
    assert_int_equal(said.warnings, 1);

    job.strict = true;
    zs_mesh mesh;
    zs_error error;
    assert_false(zs_solid_mesh(plate.solid, &job, &mesh, NULL, &error));
    assert_null(mesh.positions);
    assert_string_equal(error.message, said.last);
    assert_int_equal(said.warnings, 1);
    zs_test_solid_close(&plate);
}

static void wrong_jobs_are_named(void **state) {
    (void)state;
    const struct {
        zs_job job;
        const char *cause;
    } wrong[] = {
        {{sizeof(zs_job), .tolerance = -1, .adaptive = true}, "tolerance"},
        {{sizeof(zs_job), .cell = INFINITY, .adaptive = true}, "cell size"},
        {{sizeof(zs_job), .adaptive = true, .edge = NAN}, "edge length"},
        {{sizeof(zs_job), .strict = true}, "need `adaptive`"},
        {{sizeof(zs_job), &(zs_box){{1, 0, 0}, {0, 1, 1}}, .adaptive = true}, "low to high"},
    };
    zs_test_solid ball = zs_test_solid_open("return sphere(1)");
    for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++) {
        zs_error error;
        assert_false(zs_solid_mesh_resident(ball.solid, &wrong[i].job, NULL, NULL, &error));
        assert_non_null(strstr(error.message, wrong[i].cause));
    }
    zs_test_solid_close(&ball);
}

static void a_model_can_have_only_some_parts(void **state) {
    (void)state;
    const char *text = "return { parts = { a = box(1), b = box(2), c = box(3) } }";
    zs_load_options options = {sizeof options, .parts = (const char *[]){"b", "a", "d"}, 2};
    zs_model *model = zs_model_run(text, "test.lua", &options, NULL);
    zs_box bounds;
    assert_string_equal(zs_model_part_name(model, 0), "a");
    assert_string_equal(zs_model_part_name(model, 1), "b");
    assert_null(zs_model_part_name(model, 2));
    assert_true(zs_model_bounds(model, &bounds, NULL));
    assert_near(bounds.high[0], 1, 0.01);
    zs_model_destroy(model);

    zs_error error;
    options.part_count = 3;
    assert_null(zs_model_run(text, "test.lua", &options, &error));
    assert_non_null(strstr(error.message, "no part \"d\", only \"a\", \"b\", \"c\""));
}

static void it_can_be_cancelled_at_any_point(void **state) {
    (void)state;
    zs_test_solid two = zs_test_solid_open("return { parts = { a = box(2), b = box(1) } }");
    heard said = {0};
    zs_listener listener = {sizeof listener, count_down, .user = &said};
    zs_job job = {sizeof job, .resolution = 8, .tolerance = 0.05, .listener = &listener,
                  .adaptive = true};
    zs_outcome outcome = {.size = sizeof outcome};
    zs_error error;
    int allowed = 0;
    while (!zs_solid_export(two.solid, &job, "/dev/null", "glb", &outcome, &error)) {
        assert_int_equal(error.status, ZS_CANCELLED);
        said.reports_left = allowed += 1 + allowed / 2;
    }
    assert_true(allowed > 5 && outcome.triangles >= 24);
    zs_test_solid_close(&two);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_in_memory_keeps_its_tolerance),
        cmocka_unit_test(normals_are_split_and_colours_painted),
        cmocka_unit_test(a_resident_mesh_takes_a_tolerance_on_its_own_grid),
        cmocka_unit_test(a_miss_is_one_warning_or_a_strict_failure),
        cmocka_unit_test(wrong_jobs_are_named),
        cmocka_unit_test(a_model_can_have_only_some_parts),
        cmocka_unit_test(it_can_be_cancelled_at_any_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
