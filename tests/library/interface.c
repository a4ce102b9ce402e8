// The library's contract: growing structs, builders, cancellation and threads.
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/file.h"
#include "support/check.h"
#include "support/solids.h"

static void structs_of_other_versions_are_understood(void **state) {
    (void)state;
    zs_test_solid ball = zs_test_solid_open("return sphere(1)");
    zs_error error;
    struct {
        zs_job job;
        double future;
    } newer = {{.size = sizeof newer, .resolution = 8}, 0};
    zs_outcome older = {.size = offsetof(zs_outcome, vertices), .vertices = 77};
    assert_true(zs_solid_mesh_resident(ball.solid, &newer.job, NULL, &older, &error));
    assert_int_equal(older.resolution, 8);
    assert_int_equal(older.vertices, 77);

    newer.future = 1;
    assert_false(zs_solid_mesh_resident(ball.solid, &newer.job, NULL, NULL, &error));
    assert_non_null(strstr(error.message, "newer"));
    assert_false(
        zs_solid_mesh_resident(ball.solid, &(zs_job){.resolution = 8}, NULL, NULL, &error));
    assert_non_null(strstr(error.message, "size"));
    zs_test_solid_close(&ball);
}

static void wrong_options_are_named(void **state) {
    (void)state;
    zs_error error;
    assert_null(zs_device_open(&(zs_device_options){sizeof(zs_device_options), "gpu", 0}, &error));
    assert_non_null(strstr(error.message, "auto, cuda, cpu"));
    zs_test_solid ball = zs_test_solid_open("return sphere(1)");
    zs_mesh mesh;
    assert_false(
        zs_solid_mesh(ball.solid, &(zs_job){sizeof(zs_job), .cell = -1}, &mesh, NULL, NULL));
    assert_false(
        zs_solid_mesh(ball.solid, &(zs_job){sizeof(zs_job), .tolerance = NAN}, &mesh, NULL, NULL));
    assert_false(
        zs_solid_measure(ball.solid, NULL, 1, &(zs_measures){.size = sizeof(zs_measures)}, NULL));
    zs_test_solid_close(&ball);
}

static void a_built_model_is_the_scene_that_says_the_same(void **state) {
    (void)state;
    zs_builder *builder = zs_builder_create(NULL);
    zs_term bar =
        zs_build_rotate(builder, zs_build_box(builder, 4, 1, 1, 0.1), (double[]){0, 0, 1}, 30);
    zs_term ball = zs_build_scale(builder, zs_build_sphere(builder, 1.0 / 3), 3, 3, 6);
    zs_term both =
        zs_build_union(builder, (zs_term[]){bar, zs_build_move(builder, ball, 1, 0, 0)}, 2, 0.2);
    zs_term cut = zs_build_intersection(
        builder, (zs_term[]){both, zs_build_cylinder(builder, 2, 3, 0)}, 2, 0);
    zs_term root =
        zs_build_expression(builder, "shape[1]:shell(number[1])", &cut, 1, (double[]){0.3}, 1);
    zs_test_solid solids[2] = {
        zs_test_solid_of(zs_builder_finish(builder, root, NULL, NULL)),
        zs_test_solid_open("return (union { box(4, 1, 1, { round = 0.1 }):rotate('z', 30),"
                           "  sphere(1 / 3):scale(3, 3, 6):move(1, 0, 0), fillet = 0.2"
                           "} * cylinder(2, 3)):shell(0.3)"),
    };
    const float points[] = {0, 0, 0, 1, 0.5F, 0.25F, -2, -1, 0, 1, 0, 1.75F};
    float values[2][4];
    for (int i = 0; i < 2; i++) {
        assert_true(zs_solid_evaluate(solids[i].solid, points, 4, values[i], NULL, NULL));
        zs_test_solid_close(&solids[i]);
    }
    assert_memory_equal(values[0], values[1], sizeof values[0]);

    zs_error error;
    assert_null(zs_builder_finish(builder, zs_build_sphere(builder, NAN), NULL, &error));
    assert_non_null(strstr(error.message, "built.lua:10:"));
    zs_builder_destroy(builder);
}

typedef struct countdown {
    int left;
    pthread_t caller;
} countdown;

static bool count_down(void *user, const char *stage, double fraction) {
    countdown *calls = user;
    assert_true(pthread_equal(pthread_self(), calls->caller));
    assert_true(stage && fraction >= 0 && fraction <= 1);
    return calls->left-- > 0;
}

static void work_can_be_cancelled_at_any_point(void **state) {
    (void)state;
    zs_test_solid cube = zs_test_solid_open("return box(2) - sphere(1.2)");
    countdown calls = {.caller = pthread_self()};
    zs_listener listener = {sizeof listener, count_down, .user = &calls};
    zs_job job = {sizeof job, .resolution = 48, .sharp = true, .memory = 3 << 20,
                  .listener = &listener};
    zs_error error;
    zs_outcome outcome = {.size = sizeof outcome};
    int allowed = 0;
    while (!zs_solid_export(cube.solid, &job, "/dev/null", "glb", &outcome, &error)) {
        assert_int_equal(error.status, ZS_CANCELLED);
        calls.left = allowed += 1 + allowed / 2;
    }
    assert_true(allowed > 5 && outcome.pieces > 1);
    zs_test_solid_close(&cube);
}

typedef struct errand {
    const zs_model *model;
    zs_mesh mesh;
} errand;

static void *mesh_on_own_device(void *argument) {
    errand *work = argument;
    zs_device *device = zs_device_open(NULL, NULL);
    zs_solid *solid = device ? zs_solid_create(device, work->model, NULL, NULL) : NULL;
    if (solid) {
        zs_solid_mesh(solid, &(zs_job){sizeof(zs_job), .resolution = 40}, &work->mesh, NULL, NULL);
    }
    zs_solid_destroy(solid);
    zs_device_close(device);
    return NULL;
}

static void threads_share_a_model(void **state) {
    (void)state;
    zs_model *model = zs_model_run("return torus(3, param('r', 1))", "ring.lua", NULL, NULL);
    assert_string_equal(zs_model_part_name(model, 0), "ring");
    assert_string_equal(zs_model_parameter_name(model, 0), "r");
    assert_null(zs_model_parameter_name(model, 1));
    errand errands[2] = {{.model = model}, {.model = model}};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, mesh_on_own_device, &errands[0]), 0);
    mesh_on_own_device(&errands[1]);
    pthread_join(other, NULL);
    assert_true(errands[0].mesh.vertex_count > 0);
    assert_int_equal(errands[0].mesh.vertex_count, errands[1].mesh.vertex_count);
    assert_memory_equal(errands[0].mesh.positions, errands[1].mesh.positions,
                        errands[0].mesh.vertex_count * sizeof(float[3]));
    zs_mesh_free(&errands[0].mesh);
    zs_mesh_free(&errands[1].mesh);
    zs_model_destroy(model);
}

static void resident_arrays_are_host_arrays_on_the_cpu(void **state) {
    (void)state;
    zs_model *model = zs_model_run("return sphere(2)", "ball.lua", NULL, NULL);
    zs_device *device =
        zs_device_open(&(zs_device_options){sizeof(zs_device_options), "cpu", 1}, NULL);
    zs_solid *solid = zs_solid_create(device, model, NULL, NULL);
    zs_mesh view;
    assert_true(zs_solid_mesh_resident(solid, &(zs_job){sizeof(zs_job), .resolution = 32}, &view,
                                       NULL, NULL));
    assert_int_equal(view.triangle_count, 2 * view.vertex_count - 4);
    float first[3] = {view.positions[0], view.positions[1], view.positions[2]};
    float value;
    assert_true(zs_solid_evaluate_resident(solid, first, 1, &value, NULL, NULL));
    assert_near(value, 0, 0.01);
    zs_solid_destroy(solid);
    zs_device_close(device);
    zs_model_destroy(model);
}

static char *write_and_read(const char *format, size_t *size) {
    zs_builder *builder = zs_builder_create(NULL);
    zs_test_solid ball =
        zs_test_solid_of(zs_builder_finish(builder, zs_build_sphere(builder, 1.25), NULL, NULL));
    zs_job job = {sizeof job, .resolution = 8};
    char path[] = "/tmp/zeroset-test-XXXXXX.svg";
    close(mkstemps(path, 4));
    assert_true(format ? zs_solid_export(ball.solid, &job, path, format, NULL, NULL)
                       : zs_solid_slice(ball.solid, &job, NULL, path, NULL, NULL));
    char *bytes = zs_file_read(path, SIZE_MAX, size, NULL);
    unlink(path);
    zs_test_solid_close(&ball);
    zs_builder_destroy(builder);
    return bytes;
}

static void a_decimal_comma_changes_no_file(void **state) {
    (void)state;
    static const char *const formats[] = {"obj", "3mf", "glb", NULL};
    for (int i = 0; i < 4; i++) {
        size_t sizes[2];
        if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) {
            skip();
        }
        char *comma = write_and_read(formats[i], &sizes[0]);
        setlocale(LC_NUMERIC, "C");
        char *plain = write_and_read(formats[i], &sizes[1]);
        assert_int_equal(sizes[0], sizes[1]);
        assert_memory_equal(comma, plain, sizes[0]);
        free(comma);
        free(plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_of_other_versions_are_understood),
        cmocka_unit_test(wrong_options_are_named),
        cmocka_unit_test(a_built_model_is_the_scene_that_says_the_same),
        cmocka_unit_test(work_can_be_cancelled_at_any_point),
        cmocka_unit_test(a_decimal_comma_changes_no_file),
        cmocka_unit_test(threads_share_a_model),
        cmocka_unit_test(resident_arrays_are_host_arrays_on_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
