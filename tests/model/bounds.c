#include "engine/model/bounds/bounds.h"

#include <string.h>

#include "engine/model/evaluate/reference.h"
#include "support/random_tree.h"
#include "support/scenes.h"

// The bounds hold `exact`, and pass it by at most `excess`.
static void check_bounds(const char *text, zs_box exact, double excess) {
    zs_scene *scene = zs_test_scene(text, NULL);
    zs_box found;
    assert_true(zs_shape_bounds(scene->shape, &found, NULL));
    for (int axis = 0; axis < 3; axis++) {
        assert_near(exact.low[axis] - found.low[axis], excess / 2, excess / 2 + 1e-6);
        assert_near(found.high[axis] - exact.high[axis], excess / 2, excess / 2 + 1e-6);
    }
    zs_scene_destroy(scene);
}

static zs_box centred(double x, double y, double z) {
    return (zs_box){{-x, -y, -z}, {x, y, z}};
}

static void check_failure(const char *text, const char *part) {
    zs_scene *scene = zs_test_scene(text, NULL);
    zs_box found;
    zs_error error;
    assert_false(zs_shape_bounds(scene->shape, &found, &error));
    assert_non_null(strstr(error.message, part));
    zs_scene_destroy(scene);
}

static void rules_are_exact_under_any_transform(void **state) {
    (void)state;
    check_bounds("local s = sphere(2) for i = 1, 80 do s = (s + sphere(1))"
                 ":rotate({ i, 2, 1 }, 31) end return s",
                 centred(2, 2, 2), 0);
    check_bounds("return cylinder(1, 6):rotate('y', 45)", centred(4 * M_SQRT1_2, 1, 4 * M_SQRT1_2),
                 0);
    check_bounds("return torus(4, 1):scale(2, 1, 3):move(1, 0, 0)",
                 (zs_box){{-9, -5, -3}, {11, 5, 3}}, 0);
    check_bounds("return cone(3, 0, 4):mirror('z')", centred(3, 3, 2), 0);
    check_bounds("return capsule({ 1, 1, 1 }, { 4, -3, 1 }, 1)", (zs_box){{0, -4, 0}, {5, 2, 2}},
                 0);
    check_bounds("return box(4) * half_space('-x', 1) + union {}",
                 (zs_box){{-1, -2, -2}, {2, 2, 2}}, 0);
}

static void seams_and_offsets_grow_the_bounds(void **state) {
    (void)state;
    check_bounds("return union { sphere(2), sphere(2), blend = 4 }", centred(3, 3, 3), 0.02);
    check_bounds("return sphere(1):scale(4, 1, 1):offset(0.5)", centred(6, 1.5, 1.5), 0.05);
    check_bounds("return sphere(3):offset(-1)", centred(2, 2, 2), 0.02);
    check_bounds("return sphere(2e-5):offset(1e-5):scale(1e5)", centred(3, 3, 3), 0.02);
}

static void search_bounds_what_no_rule_does(void **state) {
    (void)state;
    check_bounds("return implicit(function(x, y, z)"
                 "  return 1e4 * ((x - 300) ^ 2 + 4 * y ^ 2 + z ^ 4 - 1) end)",
                 (zs_box){{299, -0.5, -1}, {301, 0.5, 1}}, 0.02);
    check_bounds("return implicit(function(x, y, z) return -math.sqrt(4 - x*x - y*y - z*z) end)",
                 centred(2, 2, 2), 0.02);
    check_bounds("return box(10) - box(20):move(0, 0, 11)", (zs_box){{-5, -5, -5}, {5, 5, 1}},
                 0.03);
    check_bounds("return half_space { 1, 1, 1 }:move(1, 1, 1) * half_space('-x') * half_space('-y')"
                 " * half_space('-z')",
                 (zs_box){{0, 0, 0}, {3, 3, 3}}, 0.03);
}

static void formulas_are_found_under_twists_and_offsets(void **state) {
    (void)state;
    check_bounds("return implicit(function(x, y, z) return math.sqrt(x^2 + y^2 + z^2) - 1 end)"
                 ":twist(50):rotate({ 1, 2, 3 }, 40):scale(3):offset(1)",
                 centred(4, 4, 4), 0.6);
    check_bounds(
        "return implicit2d(function(x, y) return x^2 + y^2 - 4 end):extrude(8, { twist = 200 })",
        centred(2, 2, 4), 0.5);
}

static void empty_and_endless_solids_are_told_apart(void **state) {
    (void)state;
    check_failure("return union {}", "empty");
    check_failure("return sphere(1) * sphere(1):move(5, 0, 0)", "empty");
    check_failure("return box(1) - sphere(3)", "empty");
    check_failure("return implicit(function(x) return x * x + 1 end)", "empty");
    check_failure("return half_space { 1, 2, 3 }", "endless");
    check_failure("return implicit(function(x, y) return x * x + y * y - 1 end)", "toward +z");
}

static void bounds_hold_random_solids(void **state) {
    (void)state;
    enum {
        SAMPLES = 3000
    };
    static double points[3 * SAMPLES];
    static double values[SAMPLES];
    int inside = 0;
    int given_up = 0;
    for (uint64_t seed = 0; seed < 120; seed++) {
        zs_tree *tree = zs_tree_create(0);
        const zs_node *shape = zs_random_tree(tree, seed, 1 + (int)seed % 12);
        zs_box box = {0};
        zs_error error;
        if (!zs_shape_bounds(shape, &box, &error) && !strstr(error.message, "empty")) {
            // A formula that reads a twisted formula is beyond the search.
            assert_non_null(strstr(error.message, "no end"));
            assert_true(++given_up <= 3);
            box = centred(2, 2, 2);
        }
        uint64_t random = seed;
        for (int i = 0; i < 3 * SAMPLES; i++) {
            points[i] = zs_random_between(&random, -1.2, 1.2);
        }
        assert_true(zs_reference_evaluate(shape, points, SAMPLES, values, NULL));
        for (int i = 0; i < 3 * SAMPLES; i++) {
            inside += values[i / 3] < 0;
            assert_true(values[i / 3] >= 0 ||
                        (points[i] >= box.low[i % 3] && points[i] <= box.high[i % 3]));
        }
        zs_tree_destroy(tree);
    }
    assert_true(inside > 5000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_are_exact_under_any_transform),
        cmocka_unit_test(seams_and_offsets_grow_the_bounds),
        cmocka_unit_test(search_bounds_what_no_rule_does),
        cmocka_unit_test(formulas_are_found_under_twists_and_offsets),
        cmocka_unit_test(empty_and_endless_solids_are_told_apart),
        cmocka_unit_test(bounds_hold_random_solids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
