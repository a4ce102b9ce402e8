// A program as it was built against the released header, run with today's shared library. It calls
// every released function, and each struct ends at a page that cannot be read or written.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zeroset.h>

#include "support/check.h"

#define BALL_VOLUME (4 * M_PI / 3 * 125)
#define TWO_BALLS                                                                                  \
    "print('hello') local ball = sphere(param('r', 1))"                                            \
    "return { parts = { a = ball, b = ball:move(5, 0, 0) } }"

// A zeroed struct that begins with its size. It lasts until the program ends.
#define FENCED(type) ((type *)fenced(sizeof(type)))

static void *fenced(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    return memcpy(pages + page - size, &size, sizeof size);
}

static zs_error error;
static zs_model *model;
static zs_device *device;
static zs_solid *solid;
static zs_job *job;
static char printed[16];

static void keep_line(void *user, const char *line) {
    snprintf(user, sizeof printed, "%s", line);
}

static int open_solid(void **state) {
    (void)state;
    static const char *const settings[] = {"r=5"};
    zs_listener *listener = FENCED(zs_listener);
    listener->print = keep_line;
    listener->user = printed;
    zs_load_options *load = FENCED(zs_load_options);
    load->settings = settings;
    load->setting_count = 1;
    load->listener = listener;
    zs_device_options *options = FENCED(zs_device_options);
    options->backend = "cpu";
    job = FENCED(zs_job);
    job->resolution = 48;
    model = zs_model_run(TWO_BALLS, "balls.lua", load, &error);
    device = zs_device_open(options, &error);
    solid =
        model && device ? zs_solid_create(device, model, FENCED(zs_solid_options), &error) : NULL;
    return solid ? 0 : -1;
}

static int close_solid(void **state) {
    (void)state;
    zs_solid_destroy(solid);
    zs_device_close(device);
    zs_model_destroy(model);
    return 0;
}

static void models_are_loaded_and_listed(void **state) {
    (void)state;
    assert_non_null(strchr(zs_version(), '.'));
    assert_string_equal(printed, "hello");
    assert_string_equal(zs_model_part_name(model, 1), "b");
    assert_string_equal(zs_model_parameter_name(model, 0), "r");
    assert_null(zs_model_input_path(model, 0));
    zs_box bounds;
    assert_true(zs_model_bounds(model, &bounds, &error));
    assert_near(bounds.high[0], 10, 0.5);
    char *tree = zs_model_listing(model, ZS_FORM_TREE, 0, &error);
    assert_true(tree && strstr(tree, "digraph"));
    zs_free(tree);
    assert_true(zs_model_save_kernels(model, "kernels", 0, &error));
    zs_solid_options *options = FENCED(zs_solid_options);
    options->kernel_folder = "kernels";
    zs_solid *saved = zs_solid_create(device, model, options, &error);
    assert_non_null(saved);
    zs_solid_destroy(saved);
    assert_null(zs_model_load("missing.lua", NULL, &error));
    assert_int_equal(error.status, ZS_FAILED);
    assert_non_null(strstr(error.message, "missing.lua"));
}

static void shapes_are_built(void **state) {
    (void)state;
    zs_builder *builder = zs_builder_create(&error);
    zs_term bar = zs_build_scale(builder, zs_build_box(builder, 2, 2, 10, 0), 2, 2, 2);
    zs_term joined[] = {zs_build_rotate(builder, bar, (double[]){0, 1, 0}, 90),
                        zs_build_move(builder, zs_build_sphere(builder, 1), 0, 20, 0)};
    zs_term cut[] = {zs_build_union(builder, joined, 2, 0), zs_build_cylinder(builder, 1, 9, 0)};
    zs_term kept[] = {
        zs_build_difference(builder, cut, 2, 0),
        zs_build_expression(builder, "sphere(number[1])", NULL, 0, (double[]){50}, 1)};
    zs_term root = zs_build_intersection(builder, kept, 2, 0);
    zs_model *built = zs_builder_finish(builder, root, FENCED(zs_load_options), &error);
    zs_builder_destroy(builder);
    assert_non_null(built);
    zs_solid *ready = zs_solid_create(device, built, NULL, &error);
    const float points[] = {0, 0, 0, 13, 0, 0, 0, 20, 0};
    float values[3] = {0};
    assert_true(ready && zs_solid_evaluate(ready, points, 3, values, NULL, &error));
    assert_near(values[0], 1, 1e-5);
    assert_near(values[1], 3, 1e-5);
    assert_near(values[2], -1, 1e-5);
    zs_solid_destroy(ready);
    zs_model_destroy(built);
}

static void count_finding(void *user, const char *name, bool found, const char *text) {
    (void)found;
    *(int *)user += *name && *text;
}

static void devices_are_described(void **state) {
    (void)state;
    zs_device_info *info = FENCED(zs_device_info);
    zs_device_describe(device, info);
    assert_string_equal(info->backend, "cpu");
    double rate = 0;
    assert_true(zs_device_copy_rate(device, &rate, &error) && rate > 0);
    int findings = 0;
    zs_diagnose(count_finding, &findings);
    assert_true(findings > 0);
    const zs_model *models[] = {model};
    assert_false(zs_device_tune(device, models, 1, job, FENCED(zs_tuned), &error));
    assert_non_null(strstr(error.message, "CUDA"));
}

static void points_are_evaluated(void **state) {
    (void)state;
    float value = 0;
    float gradient[3];
    assert_true(
        zs_solid_evaluate_resident(solid, (float[]){-7, 0, 0}, 1, &value, gradient, &error));
    assert_near(value, 2, 1e-6);
    assert_near(gradient[0], -1, 1e-6);
    zs_solid_info *info = FENCED(zs_solid_info);
    zs_solid_describe(solid, info);
    assert_string_equal(info->evaluator, "interpreted");
}

static void meshes_are_made_and_written(void **state) {
    (void)state;
    zs_outcome *outcome = FENCED(zs_outcome);
    zs_mesh mesh;
    assert_true(zs_solid_mesh_resident(solid, job, &mesh, outcome, &error));
    assert_int_equal(outcome->resolution, 48);
    assert_int_equal(outcome->triangles, 2 * mesh.vertex_count - 4);
    zs_job *simplified = FENCED(zs_job);
    *simplified = *job;
    simplified->sharp = simplified->normals = true;
    simplified->tolerance = 0.1;
    size_t dense = mesh.triangle_count;
    assert_true(zs_solid_mesh(solid, simplified, &mesh, outcome, &error));
    assert_true(mesh.normals && mesh.triangle_count < dense / 2);
    assert_true(outcome->deviation > 0 && outcome->deviation <= 0.1);
    zs_mesh_free(&mesh);
    assert_true(zs_export_accepts("balls.stl", NULL, &error));
    assert_true(zs_solid_export(solid, job, "balls.stl", NULL, outcome, &error));
    assert_int_equal(unlink("balls.stl"), 0);
}

static void solids_are_measured_and_sliced(void **state) {
    (void)state;
    zs_measures *measures = FENCED(zs_measures);
    zs_job *coarse = FENCED(zs_job);
    *coarse = *job;
    coarse->tolerance = 0.02;
    assert_true(zs_solid_measure(solid, coarse, 1, measures, &error));
    assert_near(measures->volume, BALL_VOLUME, 0.01 * BALL_VOLUME);
    assert_near(measures->centroid[0], 5, 0.01);
    assert_true(zs_solid_measure(solid, coarse, ZS_ALL_PARTS, measures, &error));
    assert_int_equal(measures->solids, 1);
    double volumes[4];
    assert_true(zs_solid_overlaps(solid, job, volumes, NULL, &error));
    assert_near(volumes[1], BALL_VOLUME * 5 / 16, 0.02 * BALL_VOLUME);
    zs_slice_outcome *outcome = FENCED(zs_slice_outcome);
    assert_true(zs_solid_slice(solid, job, FENCED(zs_slice_options), "cut.svg", outcome, &error));
    assert_int_equal(outcome->counts[2], 1);
    assert_int_equal(unlink("cut.svg"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_are_loaded_and_listed),
        cmocka_unit_test(shapes_are_built),
        cmocka_unit_test(devices_are_described),
        cmocka_unit_test(points_are_evaluated),
        cmocka_unit_test(meshes_are_made_and_written),
        cmocka_unit_test(solids_are_measured_and_sliced),
    };
    return cmocka_run_group_tests(tests, open_solid, close_solid);
}
