#include "checks.h"

static void hidden_faces_are_gone(void **state) {
    (void)state;
    zs_check_solid("local pair = box(10):move(-5, 0, 0) + box(10):move(5, 0, 0)\n"
                   "return pair:redistance { tolerance = 0.05 }:shell(1)",
                   848, 1, 4);
    zs_test_script("local pair = (rect(10):move(-5, 0) + rect(10):move(5, 0)):redistance()\n"
                   "near(pair:at(0, 0), -5, 2e-3) near(pair:at(13, 9), 5, 2e-3)");
}

static void a_steep_formula_becomes_a_distance(void **state) {
    (void)state;
    zs_test_script(
        "local ball = implicit(function(x, y, z) return (x*x + y*y + z*z) ^ 2 - 625 end)\n"
        "ball = ball:redistance { tolerance = 0.03 }\n"
        "for r = 0, 12 do near(ball:at(0.6 * r, 0, 0.8 * r), r - 5, 0.03 + 0.03 * math.abs(r - 5)) "
        "end\n"
        "local disc = implicit2d(function(x, y) return x * x + y * y - 25 end):redistance()\n"
        "for r = 0, 12 do near(disc:at(0.6 * r, 0.8 * r), r - 5, 2e-3) end");
}

static void slanted_edges_stay_sharp(void **state) {
    (void)state;
    zs_test_script(
        "local function turn(shape) return shape:rotate({ 1, 2, 3 }, 40) end\n"
        "local cube = turn(box(10)):redistance { tolerance = 0.04 }:rotate({ 1, 2, 3 }, -40)\n"
        "for z = -5, 5, 0.125 do near(cube:at(5, 5, z), 0, 0.04) end");
}

static void mistakes_are_named(void **state) {
    (void)state;
    zs_test_refusal("half_space('z'):redistance()", NULL, "endless");
    zs_test_refusal("(sphere(1) * sphere(1):move(5, 0, 0)):redistance()", NULL, "empty");
    zs_test_refusal("box(9, 9, 0.001):redistance { tolerance = 0.1 }", NULL, "thinner");
    zs_test_refusal("sphere(1):redistance { tolerance = 1e-9 }", NULL, "at least");
    zs_test_refusal("sphere(1):redistance { tolerance = 1e-3 }",
                    &(zs_scene_options){.limits.script_seconds = 0.05}, "time limit");
    zs_check_warning("return sphere(1):color(1, 0, 0):redistance { tolerance = 0.1 }", "colours");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hidden_faces_are_gone),
        cmocka_unit_test(a_steep_formula_becomes_a_distance),
        cmocka_unit_test(slanted_edges_stay_sharp),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
