// Printed source, built by the host's compiler, against the reference evaluator.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "codegen/source/listing.h"
#include "engine/base/text.h"
#include "engine/model/evaluate/reference.h"
#include "support/check.h"
#include "support/host_compiler.h"
#include "support/random_tree.h"

enum {
    TREES = 12,
    POINTS = 200,
};

// Gives the value, the value of the gradient form, and the ends of the interval about the point.
#define PROBE                                                                                      \
    "extern \"C\" void probe(const float *p, const float *k, float *out) {\n"                      \
    "    out[0] = zs_field(zs_point<float>{p[0], p[1], p[2]}, k);\n"                               \
    "    out[1] = zs_field(zs_point<zs_slope>{p[0], p[1], p[2]}, k).value;\n"                      \
    "    auto near = [](float x) { return zs_interval_make(x - 0.01f, x + 0.02f, 0); };\n"         \
    "    zs_range range = zs_field(zs_point<zs_range>{near(p[0]), near(p[1]), near(p[2])}, k);\n"  \
    "    out[2] = range.low;\n"                                                                    \
    "    out[3] = range.high;\n"                                                                   \
    "}\n"

typedef void probe_function(const float *point, const float *arguments, float *out);

static void *build_with_probe(const zs_program *program) {
    char *source = zs_listing_source(program, NULL);
    assert_non_null(source);
    void *library = zs_test_build_library("listing", source, PROBE);
    free(source);
    return library;
}

static void compare_with_reference(const zs_program *program, uint64_t seed) {
    void *library = build_with_probe(program);
    probe_function *probe = (probe_function *)dlsym(library, "probe");
    for (int i = 0; i < POINTS; i++) {
        float point[3];
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = (float)zs_random_between(&seed, -1, 1);
        }
        double expected = 0;
        float out[4];
        assert_true(zs_reference_evaluate(program->shape, (double[]){point[0], point[1], point[2]},
                                          1, &expected, NULL));
        probe(point, program->arguments.items, out);
        assert_near(out[0], expected, 1e-4 * (1 + fabs(expected)));
        assert_true(out[1] == out[0] && out[2] <= out[0] && out[0] <= out[3]);
    }
    dlclose(library);
}

static void printed_source_agrees_with_the_reference(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TREES; seed++) {
        zs_tree *tree = zs_tree_create(0);
        const zs_node *shape = zs_random_tree(tree, seed, 2 + 5 * (int)seed);
        zs_program *program = zs_program_create(shape, seed % 2 ? 1 + seed : 0, NULL);
        assert_non_null(program);
        compare_with_reference(program, seed);
        zs_program_destroy(program);
        zs_tree_destroy(tree);
    }
}

static zs_program *ball_program(zs_tree *tree, double radius, const char *file) {
    zs_node_spec ball = {ZS_OP_SPHERE, .arguments = &radius, .source = {file, 7}};
    return zs_program_create(zs_tree_add(tree, &ball), 0, NULL);
}

static void source_holds_only_what_is_used_and_no_numbers(void **state) {
    (void)state;
    zs_tree *tree = zs_tree_create(0);
    zs_program *small = ball_program(tree, 1, "folder/ball\n#error.lua");
    zs_program *large = ball_program(tree, 2, "folder/ball\n#error.lua");
    char *sources[] = {zs_listing_source(small, NULL), zs_listing_source(large, NULL)};
    assert_string_equal(sources[0], sources[1]);
    assert_non_null(strstr(sources[0], "T r0 = zs_sphere(p0, k + 0);"));
    assert_non_null(strstr(sources[0], "error.lua:7\n"));
    assert_null(strstr(sources[0], "\n#error"));
    assert_null(strstr(sources[0], "zs_box"));
    assert_null(strstr(sources[0], "zs_real_sin"));
    free(sources[0]);
    free(sources[1]);
    zs_program_destroy(small);
    zs_program_destroy(large);
    zs_tree_destroy(tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printed_source_agrees_with_the_reference),
        cmocka_unit_test(source_holds_only_what_is_used_and_no_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
