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

static void check_extent(const char *text, zs_box exact, double error) {
    zs_scene *scene = zs_test_scene(text, NULL);
    zs_box found;
    assert_true(zs_shape_extent(scene->shape, false, NULL, &found, NULL));
    for (int axis = 0; axis < 3; axis++) {
        assert_near(found.low[axis], exact.low[axis], error);
        assert_near(found.high[axis], exact.high[axis], error);
    }
    zs_scene_destroy(scene);
}

static void flush_cuts_leave_no_margin(void **state) {
    (void)state;
    const char *disc = "return cylinder(4, 12) - cylinder(4, 9):move(0, 0, 1.5)";
    check_bounds(disc, (zs_box){{-4, -4, -6}, {4, 4, -3}}, 0.2);
    check_extent(disc, (zs_box){{-4, -4, -6}, {4, 4, -3}}, 0);
    check_bounds("return box(8) - box(8, 8, 2):move(0, 0, 3) - box(8, 8, 2):move(0, 0, 1)",
                 (zs_box){{-4, -4, -4}, {4, 4, 0}}, 0.2);
    // What is left is 8 by 8 by 2, and its middle is 3 from the origin.
    check_extent("return (box(8) - box(8):move(0, 0, 2)):rotate('x', 45)",
                 (zs_box){{-4, -2 * M_SQRT1_2, -8 * M_SQRT1_2}, {4, 8 * M_SQRT1_2, 2 * M_SQRT1_2}},
                 1e-6);
    // As a float, 4.1 is a little less, so the cut leaves slivers that meet at the corners.
    check_extent(
        "return box(8.2) - hull { { -4.1, -4.1 }, { 4.1, -4.1 }, { 4.1, 4.1 }, { -4.1, 4.1 } }"
        ":extrude(8.2):move(0, 0, 7.1)",
        (zs_box){{-4.1, -4.1, -4.1}, {4.1, 4.1, 3}}, 1e-9);
    check_failure("return sphere(3) - sphere(3)", "empty");
    zs_test_script("local half = (circle(3) - circle(3) * rect(9):move(4.5, 0)):bounds()\n"
                   "near(half.high.x, 0, 0) near(half.low.x, -3, 0) near(half.size.z, 0, 0)");
}

static void what_a_flush_cut_leaves_is_kept_however_thin(void **state) {
    (void)state;
    check_bounds("return cylinder(4, 12) - cylinder(3.999, 9):move(0, 0, 1.5)", centred(4, 4, 6),
                 0);
    // A pin, 0.01 square, stands between four cutters.
    check_extent("local cutters = box(4.005, 3.995, 6):move(1.9975, 2.0025, 1):polar_array(4)\n"
                 "return (box(8) - cutters):rotate('z', 90)",
                 centred(4, 4, 4), 0);
}

static void extents_reach_turned_and_curved_tips(void **state) {
    (void)state;
    // Half a ball, whose flat face leans by 30 degrees.
    check_extent("return (sphere(2) * half_space('z')):rotate('x', 30)",
                 (zs_box){{-2, -sqrt(3), -2}, {2, 2, 1}}, 4e-6);
    check_extent("return polygon { { 0, 0 }, { 4, 0 }, { 0, 3 } }:extrude(2):rotate('z', 45)",
                 (zs_box){{-3 * M_SQRT1_2, 0, -1}, {4 * M_SQRT1_2, 4 * M_SQRT1_2, 1}}, 4e-6);
}

static void a_bend_is_bounded_by_its_sector(void **state) {
    (void)state;
    double x = 301 * sin(0.1);
    double y = 300 - 299 * cos(0.1);
    check_bounds("return box(60, 2, 4):bend(300)", (zs_box){{-x, -1, -2}, {x, y, 2}}, 0);
    check_bounds("return box(60, 2, 4):bend(-300)", (zs_box){{-x, -y, -2}, {x, 1, 2}}, 0);
}

static void a_crowd_of_formulas_is_bounded_tightly(void **state) {
    (void)state;
    check_bounds("local balls = {} for i = 1, 600 do balls[i] = implicit(function(x, y, z)"
                 "  return (x - i // 30) ^ 2 + (y - i % 30) ^ 2 + z ^ 2 - 0.25 end) end "
                 "return union(balls)",
                 (zs_box){{-0.5, -0.5, -0.5}, {20.5, 29.5, 0.5}}, 0.2);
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
        cmocka_unit_test(flush_cuts_leave_no_margin),
        cmocka_unit_test(what_a_flush_cut_leaves_is_kept_however_thin),
        cmocka_unit_test(extents_reach_turned_and_curved_tips),
        cmocka_unit_test(a_bend_is_bounded_by_its_sector),
        cmocka_unit_test(a_crowd_of_formulas_is_bounded_tightly),
        cmocka_unit_test(bounds_hold_random_solids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
