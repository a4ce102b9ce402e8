#include <stdlib.h>

#include "checks.h"
#include "engine/geometry/sketch/fill.h"
#include "engine/geometry/sketch/loops.h"
#include "engine/geometry/sweep/cap.h"
#include "engine/model/arithmetic/triangles.h"
#include "support/random_tree.h"

// Measures the sweep's own triangles, which is exact where a mesh of a thin blade would not be.
static void check_volume(const char *text, double volume) {
    zs_scene *scene = zs_test_scene(text, NULL);
    const float *table = scene->shape->table->numbers;
    double sum = 0;
    for (const float *own = zs_hierarchy_items(table); own < zs_triangles_discs(table);
         own += ZS_TRIANGLE_SIZE) {
        sum += zs_vector_dot(zs_vector_load(own, 0),
                             zs_vector_cross(zs_vector_load(own, 1), zs_vector_load(own, 2)));
    }
    assert_int_equal(scene->warning_count, 0);
    assert_near(sum / 6 / volume, 1, 0.003);
    zs_scene_destroy(scene);
}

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

static void a_twist_keeps_the_area(void **state) {
    (void)state;
    check_volume("return sweep(rect(9, 0.3), helix(7, 30, 1))", 2.7 * hypot(14 * M_PI, 30));
    check_volume("return sweep(rect(9, 0.3), helix(7, 30, 1, { hand = 'left' }))",
                 2.7 * hypot(14 * M_PI, 30));
    check_volume("return sweep(regular_polygon(3, 2), { {0,0,0}, {0,15,0}, {0,15,12}, {0,3,12},"
                 "  upright = true })",
                 3 * sqrt(3) * 39);
    check_volume("return sweep(rect(3, 1), { {0,0,0}, {0,0,20}, {20,0,20}, {20,15,0},"
                 "  upright = true, closed = true })",
                 3 * 90);
    check_volume("return sweep(rect(5, 1) - rect(4, 0.5), { {0,0,0}, {30,0,0}, {30,40,0},"
                 "  {30,40,120}, closed = true })",
                 3 * 320);
    // The blade is level across, 0.3 thick, and rises by 30 in a turn.
    zs_test_script("for _, hand in ipairs { 1, -1 } do\n"
                   "  local blade = sweep(rect(9, 0.3),\n"
                   "    helix(7, 30, 1, { hand = hand > 0 and 'right' or 'left' }))\n"
                   "  for a = 1, 5, 0.31 do\n"
                   "    local x, y, z = math.cos(a), hand * math.sin(a), 15 * a / math.pi - 15\n"
                   "    near(blade:at(7 * x, 7 * y, z), -0.15, 0.01) end end");
}

static void level_legs_stay_upright(void **state) {
    (void)state;
    zs_test_script("local rail = sweep(rect(2, 4):move(0, 2),\n"
                   "  { {0,0,0}, {20,0,0}, {20,20,20}, {0,20,20}, upright = true })\n"
                   "near(rail:at(10, 0.5, 5), 1) near(rail:at(10, 20.5, 25), 1)\n"
                   "local bar = sweep(circle(2), { {0,0,0}, {9,0,0}, {9,0,20}, {0,0,20}, "
                   "upright = true })\n"
                   "for z = 3, 17 do near(bar:at(9, 0, z), -2, 0.008) end");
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

// Small squares and diamonds on a lattice make holes, islands in holes, and corners that touch.
static void caps_cover_any_outline_once(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 300; round++) {
        uint64_t seed = round;
        zs_edges edges = {0};
        for (int i = 0; i < 30; i++) {
            double reach = i == 0 ? 16 : floor(zs_random_between(&seed, 1, 4));
            double x = i == 0 ? 0 : floor(zs_random_between(&seed, -12, 12));
            double y = i == 0 ? 0 : floor(zs_random_between(&seed, -12, 12));
            zs_point2 arm = {reach, (double)((round + i) % 3) * reach / 2};
            for (int side = 0; side < 4; side++, arm = (zs_point2){-arm.y, arm.x}) {
                assert_true(zs_array_push(
                    &edges, (zs_edge){{x + arm.x, y + arm.y}, {x - arm.y, y + arm.x}}));
            }
        }
        zs_soup cap = {0};
        assert_true(zs_edges_fill(&edges, 0, ZS_FILL_EVEN_ODD, NULL, NULL));
        assert_true(zs_cap_outline(&edges, NULL, &cap, NULL));
        double area = 0;
        for (const uint32_t *own = cap.corners.items; own < cap.corners.items + cap.corners.count;
             own += 3) {
            double twice =
                zs_triangle_normal(zs_soup_position(&cap, own[0]), zs_soup_position(&cap, own[1]),
                                   zs_soup_position(&cap, own[2]))
                    .z;
            assert_true(twice > 0);
            area += twice / 2;
        }
        assert_near(area, zs_edges_area(&edges), 1e-9);
        zs_soup_free(&cap);
        free(edges.items);
    }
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
        cmocka_unit_test(a_twist_keeps_the_area),
        cmocka_unit_test(level_legs_stay_upright),
        cmocka_unit_test(a_loop_meets_itself_without_a_twist),
        cmocka_unit_test(a_sweep_may_cross_itself),
        cmocka_unit_test(the_ends_follow_the_profile),
        cmocka_unit_test(caps_cover_any_outline_once),
        cmocka_unit_test(a_spline_is_smooth_through_its_points),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
