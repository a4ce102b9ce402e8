// What a program can learn of a model: parameters, warnings, the tree, a picked node, and kernels.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/solids.h"

// One ball used twice: as a bite out of a larger ball, and at (10, 0, 1), whence a twist of a
// quarter turn for each millimetre carries it to (0, 10, 1). Then the whole is doubled.
static const char BALLS[] = "local ball = sphere(1)\n"
                            "local body = sphere(3) - ball:move(3, 0, 0)\n"
                            "return (body + ball:move(10, 0, 1):twist(90)):scale(2)";

static zs_node_info describe(const zs_node *node) {
    zs_node_info info = {.size = sizeof info};
    zs_node_describe(node, &info);
    return info;
}

static void parameters_have_their_values_and_ranges(void **state) {
    (void)state;
    const char *text = "param('kind', 'a', { choices = { 'a', 'b' } })\n"
                       "return sphere(param('r', 2, { min = 1, max = 5, step = 0.5 }))";
    zs_load_options options = {sizeof options, (const char *[]){"r=3", "gone=1"},
                               .setting_count = 2};
    assert_null(zs_model_run(text, "test.lua", &options, NULL));
    options.skips_unfit_settings = true;
    zs_model *model = zs_model_run(text, "test.lua", &options, NULL);
    const zs_parameter *kind = zs_model_parameter(model, 0);
    assert_true(kind->type == ZS_PARAMETER_STRING && kind->choice_count == 2);
    assert_string_equal(kind->value.string, "a");
    assert_string_equal(kind->choices[1], "b");
    const zs_parameter *radius = zs_model_parameter(model, 1);
    assert_string_equal(radius->name, "r");
    assert_true(radius->value.number == 3 && radius->default_value.number == 2);
    assert_true(radius->min == 1 && radius->max == 5 && radius->step == 0.5);
    assert_null(zs_model_parameter(model, 2));
    assert_null(zs_model_warning(model, 0));
    zs_model_destroy(model);
}

static void keep_text(void *user, const char *text) {
    free(*(char **)user);
    *(char **)user = strdup(text);
}

static void a_model_keeps_the_warnings_that_were_told(void **state) {
    (void)state;
    char *told = NULL;
    zs_listener listener = {sizeof listener, .warning = keep_text, .user = &told};
    zs_load_options options = {sizeof options, .listener = &listener};
    zs_model *model = zs_model_run("warn('thin') return sphere(1)", "test.lua", &options, NULL);
    assert_non_null(told);
    assert_string_equal(zs_model_warning(model, 0), told);
    assert_null(zs_model_warning(model, 1));
    free(told);
    zs_model_destroy(model);
}

static void a_missing_file_is_still_told_of(void **state) {
    (void)state;
    char *told = NULL;
    zs_listener listener = {sizeof listener, .user = &told, .read = keep_text};
    zs_load_options options = {sizeof options, .listener = &listener};
    assert_null(zs_model_run("return import_mesh('absent.stl')", "test.lua", &options, NULL));
    assert_true(told && strstr(told, "absent.stl"));
    free(told);
}

static void the_tree_can_be_walked(void **state) {
    (void)state;
    zs_model *model = zs_model_run("local ring = torus(3, 1):color('#ff0000')\n"
                                   "local wall = implicit(function(x) return x - 1 end)\n"
                                   "return { parts = { a = ring, b = wall } }",
                                   "test.lua", NULL, NULL);
    const zs_node *root = zs_model_shape(model, ZS_ALL_PARTS);
    assert_string_equal(describe(root).operation, "union");
    assert_true(describe(root).child_count == 2 && describe(root).has_color);
    assert_ptr_equal(zs_node_child(root, 0), zs_model_shape(model, 0));
    assert_null(zs_node_child(root, 2));
    assert_null(zs_model_shape(model, 2));

    zs_node_info ring = describe(zs_node_child(zs_model_shape(model, 0), 0));
    assert_string_equal(ring.operation, "torus");
    assert_string_equal(ring.file, "test.lua");
    assert_true(ring.line == 1 && !ring.has_color && ring.child_count == 0);
    assert_true(ring.argument_count == 2 && ring.arguments[0] == 3 && ring.arguments[1] == 1);
    assert_ptr_equal(strchr(ring.argument_names, ' '), strrchr(ring.argument_names, ' '));

    const zs_node *wall = zs_model_shape(model, 1);
    assert_true(describe(wall).line == 2 && describe(wall).child_count == 1);
    assert_null(zs_node_child(wall, 0)); // A formula.
    zs_model_destroy(model);
}

static void assert_picks(const zs_model *model, const zs_tree_path *within, const double point[3],
                         const char *digits) {
    zs_tree_path path;
    assert_true(zs_model_pick(model, within, point, &path, NULL));
    char found[16] = "";
    for (size_t i = 0; i < path.count && i + 1 < sizeof found; i++) {
        found[i] = (char)('0' + path.items[i]);
    }
    assert_string_equal(found, digits);
    zs_free(path.items);
}

static void picking_finds_the_use_that_makes_the_surface(void **state) {
    (void)state;
    zs_model *model = zs_model_run(BALLS, "test.lua", NULL, NULL);
    assert_picks(model, NULL, (double[]){-6, 0, 0}, "000");
    assert_picks(model, NULL, (double[]){4, 0, 0}, "00100");
    assert_picks(model, NULL, (double[]){0, 22, 2}, "0100");

    zs_tree_path within = {(uint32_t[]){0, 1}, 2};
    assert_picks(model, &within, (double[]){-6, 0, 0}, "0100");
    within.items[1] = 7;
    assert_false(zs_model_pick(model, &within, (double[]){0, 0, 0}, &(zs_tree_path){0}, NULL));
    assert_null(zs_model_isolate(model, &within, NULL));
    zs_model_destroy(model);
}

static void an_isolated_node_stays_in_place(void **state) {
    (void)state;
    zs_model *model = zs_model_run(BALLS, "test.lua", NULL, NULL);
    zs_tree_path moon = {(uint32_t[]){0, 1, 0, 0}, 4};
    zs_test_solid alone = zs_test_solid_of(zs_model_isolate(model, &moon, NULL));
    float values[2];
    assert_true(
        zs_solid_evaluate(alone.solid, (float[]){0, 20, 2, 0, 0, 0}, 2, values, NULL, NULL));
    assert_near(values[0], -2, 1e-4);
    assert_true(values[1] > 0);
    assert_null(zs_model_part_name(alone.model, 1));
    zs_test_solid_close(&alone);
    zs_model_destroy(model);
}

static void an_endless_node_gets_the_bounds_of_the_whole(void **state) {
    (void)state;
    zs_model *model = zs_model_run("return box(8) * gyroid(4, 1)", "test.lua", NULL, NULL);
    zs_model *alone = zs_model_isolate(model, &(zs_tree_path){(uint32_t[]){1}, 1}, NULL);
    zs_box bounds;
    assert_true(zs_model_bounds(alone, &bounds, NULL));
    assert_near(bounds.low[0], -4, 0.01);
    assert_near(bounds.high[2], 4, 0.01);
    zs_model_destroy(alone);
    zs_model_destroy(model);
}

static void each_kernel_has_its_source_and_figures(void **state) {
    (void)state;
    zs_test_solid balls = zs_test_solid_open(BALLS);
    zs_solid_options options = {sizeof options, .split = 3};
    zs_solid *split = zs_solid_create(balls.device, balls.model, &options, NULL);
    zs_solid_info info = {.size = sizeof info};
    zs_solid_describe(split, &info);
    char *report = zs_model_listing(balls.model, ZS_FORM_REPORT, 3, NULL);
    char *listing = zs_model_listing(balls.model, ZS_FORM_CUDA, 3, NULL);
    char expected[64];
    snprintf(expected, sizeof expected, "\"statements\":\t%zu,", (size_t)info.statements);
    assert_true(info.kernels > 1 && strstr(report, expected));
    for (uint32_t i = 0; i < info.kernels; i++) {
        zs_kernel_figures figures = {.size = sizeof figures};
        char *source = zs_solid_kernel(split, i, &figures, NULL);
        assert_non_null(strstr(listing, strstr(source, "\n\n") + 2)); // After its #include.
        snprintf(expected, sizeof expected, "\"registers\":\t%u,\n\t\t\t\"uses\":\t%u,",
                 figures.live_values, figures.subtrees);
        assert_non_null(strstr(report, expected));
        zs_free(source);
    }
    assert_null(zs_solid_kernel(split, info.kernels, NULL, NULL));
    zs_free(report);
    zs_free(listing);
    zs_solid_destroy(split);
    zs_test_solid_close(&balls);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_have_their_values_and_ranges),
        cmocka_unit_test(a_model_keeps_the_warnings_that_were_told),
        cmocka_unit_test(a_missing_file_is_still_told_of),
        cmocka_unit_test(the_tree_can_be_walked),
        cmocka_unit_test(picking_finds_the_use_that_makes_the_surface),
        cmocka_unit_test(an_isolated_node_stays_in_place),
        cmocka_unit_test(an_endless_node_gets_the_bounds_of_the_whole),
        cmocka_unit_test(each_kernel_has_its_source_and_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
