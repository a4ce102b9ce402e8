// Pruning changes no value or gradient at a point, however the points lie.
#include <stdlib.h>

#include "engine/model/arithmetic/portable.h"
#include "support/backends.h"
#include "support/random_tree.h"
#include "support/scenes.h"

static zs_backend *backend;

typedef enum layout {
    SCATTERED,
    FLAT,
    COINCIDENT,
    WITH_STRAYS, // Some are not finite, and one is very far away.
    EVER_NEARER, // Each cut of a box leaves most of them on one side.
    LAYOUT_COUNT,
} layout;

static void place_points(layout how, float *points, size_t count) {
    uint64_t seed = how + 1;
    for (size_t i = 0; i < 3 * count; i++) {
        float coordinate = (float)zs_random_between(&seed, -1.2, 1.2);
        bool is_fixed = how == COINCIDENT || (how == FLAT && i % 3 == 2);
        points[i] = is_fixed             ? 0.25F
                    : how == EVER_NEARER ? ldexpf(coordinate, -(int)(i / 3 % 120))
                                         : coordinate;
    }
    if (how == WITH_STRAYS) {
        points[0] = NAN;
        points[3 * (count / 2) + 1] = INFINITY;
        points[3 * count - 1] = -1e20F;
        points[5] = 1e4F;
    }
}

// The values, and then any gradients. The caller frees them.
static float *evaluate(const zs_node *shape, bool prunes, const float *points, size_t count,
                       bool gradients) {
    zs_field_options options = {
        .evaluator = ZS_EVALUATOR_INTERPRETED, .spread = ZS_SPREAD_POINTS, .no_pruning = !prunes};
    float *results = calloc(4 * count, sizeof *results);
    zs_error error;
    zs_field *field = zs_field_create(backend, shape, &options, &error);
    if (!field || !zs_field_evaluate(field, points, count, results,
                                     gradients ? results + count : NULL, &error)) {
        fail_msg("%s", error.message);
    }
    zs_field_destroy(field);
    return results;
}

static void compare(const zs_node *shape, layout how) {
    // A GPU prunes only for a batch that repays it.
    size_t count =
        zs_backend_describe(backend).kind == ZS_BACKEND_CUDA ? 1500000 : ZS_TEST_SIZE(12000, 3000);
    float *points = malloc(3 * count * sizeof *points);
    place_points(how, points, count);
    for (int gradients = 0; gradients < 2; gradients++) {
        float *expected = evaluate(shape, false, points, count, gradients);
        float *actual = evaluate(shape, true, points, count, gradients);
        for (size_t i = 0; i < 4 * count; i++) {
            if (zs_float_bits(actual[i]) != zs_float_bits(expected[i]) &&
                !(isnan(actual[i]) && isnan(expected[i]))) {
                fail_msg("layout %d, number %zu: %a, not %a", how, i, actual[i], expected[i]);
            }
        }
        free(expected);
        free(actual);
    }
    free(points);
}

static void wide_operations_keep_their_bits(void **state) {
    (void)state;
#define MEMBERS(options, member)                                                                   \
    "local members = { " options " }\n"                                                            \
    "local function any() return math.random() * 2 - 1 end\n"                                      \
    "for i = 1, 600 do members[i] = " member ":move(any(), any(), any()) end\n"
    static const char *const scenes[] = {
        MEMBERS("", "box(0.1):rotate('x', i)") "return union(members)",
        MEMBERS("blend = 0.03", "sphere(0.08)") "return union(members)",
        MEMBERS("blend = 0.03", "box(0.2)") "members[1] = box(2) return difference(members)",
        MEMBERS("fillet = 0.02", "cylinder(0.1, 0.2)") "return union(members):twist(20)",
    };
    for (size_t i = 0; i < ZS_COUNT_OF(scenes); i++) {
        zs_scene *scene = zs_test_scene(scenes[i], NULL);
        for (layout how = 0; how < LAYOUT_COUNT; how++) {
            compare(scene->shape, how);
        }
        zs_scene_destroy(scene);
    }
}

static void random_trees_keep_their_bits(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < LAYOUT_COUNT; seed++) {
        zs_tree *tree = zs_tree_create(0);
        compare(zs_random_tree(tree, seed, 400), seed);
        zs_tree_destroy(tree);
    }
}

// It reads the field in culled bricks too, and on a CPU from tapes that are pruned to a band.
static void sharpening_keeps_its_bytes(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene(
        "local struts = {}\n"
        "local function any() return math.random() * 1.4 - 0.7 end\n"
        "for i = 1, 60 do\n"
        "  struts[i] = capsule({ any(), any(), any() }, { any(), any(), any() }, 0.05)\n"
        "end\n"
        "return union(struts)",
        NULL);
    zs_grid grid = zs_test_grid(1, ZS_TEST_SIZE(90, 56));
    zs_mesh_options options = {.normals = true, .sharp = true};
    zs_field_options way = {.evaluator = ZS_EVALUATOR_INTERPRETED, .no_pruning = true};
    zs_mesh expected = zs_test_mesh(backend, scene->shape, &grid, &way, &options);
    assert_true(expected.triangle_count > 0);
    way.no_pruning = false;
    zs_test_same_mesh(zs_test_mesh(backend, scene->shape, &grid, &way, &options), &expected);
    zs_mesh_free(&expected);
    zs_scene_destroy(scene);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_operations_keep_their_bits),
        cmocka_unit_test(random_trees_keep_their_bits),
        cmocka_unit_test(sharpening_keeps_its_bytes),
    };
    backend = zs_test_backend(count > 1 ? arguments[1] : NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_backend_close(backend);
    return failures;
}
