#include "checks.h"

static void the_profile_starts_upright(void **state) {
    (void)state;
    zs_test_script(
        "local tab = rect(2, 4):move(5, 2)\n"
        "near(sweep(tab, { {0,0,0}, {0,9,0} }):at(5, 4, 2), -1, 1e-3)\n"
        "near(sweep(tab, { {0,0,0}, {0,0,9} }):at(5, 2, 4), -1, 1e-3)\n"
        "near(sweep(tab, { {0,0}, {9,0}, {9,9} }):at(18, -10, 2), 5, 1e-3)\n"
        "near(sweep(tab, { {0,0,0}, {0,0,9}, {0,-9,9}, upright = true }):at(5, -8, 11), -1, 1e-3)\n"
        "local coil = sweep(rect(1, 3), helix(10, 8, 4))\n"
        "near(coil:at(11.5, 0, 9), 1, 0.02) near(coil:at(0, 10, 2), -0.5, 0.02)\n"
        "near(sweep(rect(1), helix(10, 8, 2, { hand = 'left' })):at(0, -10, 2), -0.5, 0.02)");
}

static void volumes_are_area_times_length(void **state) {
    (void)state;
    zs_check_solid("return sweep(rect(4), { {0,0,0}, {9,0,0}, {9,9,0}, {9,9,0}, {9,9,9} })",
                   16 * 27, 0.5, 2);
    zs_check_solid("return sweep(circle(3) - rect(2), { {0,0,0}, {9,0,3}, {9,9,3} })",
                   (9 * M_PI - 4) * (sqrt(90) + 9), 0.5, 0);
    zs_check_solid("return sweep(rect(3), helix(6, 5, 2))", 9 * 2 * hypot(12 * M_PI, 5), 1, 2);
    zs_check_solid("return sweep(rect(3), helix(6, 0, 1))", 9 * 12 * M_PI, 0.5, 0);
}

static void a_loop_meets_itself_without_a_twist(void **state) {
    (void)state;
    zs_check_solid("return sweep(circle(2), { {0,0,0}, {9,0,0}, {9,9,0}, {9,9,9}, {0,9,9}, "
                   "{0,0,9}, closed = true })",
                   4 * M_PI * 54, 1, 0);
    zs_check_solid("local knot = {} for i = 0, 199 do local t = i * math.pi / 100\n"
                   "  knot[i + 1] = { 9 * math.cos(t), 9 * math.sin(t), 4 * math.sin(2 * t) + 3 * "
                   "math.sin(3 * t + 1) } end\n"
                   "knot.closed = true return sweep(rect(2, 1), knot)",
                   2 * 75.47, 2, 0);
}

static void a_sweep_may_cross_itself(void **state) {
    (void)state;
    zs_check_solid("return sweep(rect(2), { {0,0}, {12,0}, {12,6}, {6,6}, {6,-6} })", 4 * 36 - 8, 1,
                   0);
    zs_check_forms("return sweep(circle(2), { {0,0}, {12,0}, {12,6}, {6,6}, {6,-6} })");
}

static void the_ends_follow_the_profile(void **state) {
    (void)state;
    zs_test_script("local word = text('B8&', { size = 10 })\n"
                   "local swept, straight = sweep(word, { {0,0,-1}, {0,0,1} }), word:extrude(2)\n"
                   "for x = -14, 14, 0.37 do for y = -6, 6, 0.9 do\n"
                   "  near(swept:at(x, y, 1.1), straight:at(x, y, 1.1), 0.02) end end");
}

static void a_spline_is_smooth_through_its_points(void **state) {
    (void)state;
    zs_test_script("local ring = {} for i = 1, 12 do ring[i] = { math.cos(i * math.pi / 6), "
                   "math.sin(i * math.pi / 6) } end\n"
                   "for _, closed in ipairs { false, true } do\n"
                   "  ring.closed = closed\n"
                   "  local path = spline(ring)\n"
                   "  assert(#path > 100 and path.closed == closed) near(path[1][1], ring[1][1])\n"
                   "  for _, p in ipairs(path) do near(p[1] ^ 2 + p[2] ^ 2, 1, 0.02) end\n"
                   "end\n"
                   "assert(#spline { {0,0,0}, {1,2,3} } == 2)");
}

static void mistakes_are_named(void **state) {
    (void)state;
    zs_test_refusal("sweep(sphere(1), { {0,0,0}, {1,0,0} })", NULL, "2D");
    zs_test_refusal("sweep(circle(1), { {0,0,0}, {0,0,0} })", NULL, "two different points");
    zs_test_refusal("sweep(circle(1), { {0,0,0}, 4 })", NULL, "point 2");
    zs_test_refusal("sweep(circle(1), { {0,0,0}, {9,0,0}, {2,0,0} })", NULL,
                    "170 degrees at {9, 0, 0}");
    zs_test_refusal("helix(1, 1, 1e9)", NULL, "limit");
    zs_check_warning("return sweep(rect(5), helix(2, 1, 0.5))", "folds");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_profile_starts_upright),
        cmocka_unit_test(volumes_are_area_times_length),
        cmocka_unit_test(a_loop_meets_itself_without_a_twist),
        cmocka_unit_test(a_sweep_may_cross_itself),
        cmocka_unit_test(the_ends_follow_the_profile),
        cmocka_unit_test(a_spline_is_smooth_through_its_points),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
