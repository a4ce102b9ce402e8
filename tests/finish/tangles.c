// Where a solid is finer than the grid, no triangle folds over, and simplifying leaves none
// crossed.
#include "finish/crossing.h"
#include "finish/finished.h"
#include "support/check.h"

static const char *const lens_and_struts =
    "local lens = sphere(15):move(0, 0, 14.2) * sphere(15):move(0, 0, -14)\n"
    "local lattice = struts(4.8, 0.3, { cell = 'octet' }) * box(7.9)\n"
    "return lens:rotate({ 1, 1, 1 }, 80):move(1, -1, 0)\n"
    "  + lattice:rotate({ 3, 3, 1 }, 13):move(-2, 0, -1)";

static void acute_edges_and_thin_lattices_leave_no_folds(void **state) {
    (void)state;
    const char *const scenes[] = {
        "return polygon { { 0, 0 }, { 20, 0 }, { 19.7, 3.5 } }:extrude(15):rotate({ 3, 1, 2 }, 50)",
        "return (sphere(90):move(0, 0, 89.2) * sphere(90):move(0, 0, -89.2)):rotate('x', 31)",
        "return (gyroid(5, 0.3) * sphere(7)):rotate({ 1, 0, 2 }, 17)",
        lens_and_struts,
    };
    for (size_t i = 0; i < 2 * sizeof scenes / sizeof scenes[0]; i++) {
        zs_recipe recipe = {64, .sharp = true, .slab_layers = i % 2};
        zs_finished result = zs_test_finish_scene(scenes[i / 2], recipe);
        assert_true(result.mesh.triangle_count > 1000);
        assert_int_equal(result.folded, 0);
    }
}

// The grid finds the edge in scraps, which sharpening stretches and mending then flattens.
static void a_knife_edge_leaves_no_folded_scraps(void **state) {
    (void)state;
    const char *knife = "return polygon { { 0, 0 }, { 20, 0 }, { 19.3, 5.2 } }:extrude(15)"
                        ":rotate({ 1, 2, 3 }, 37)";
    for (int layers = 0; layers <= 4; layers += 4) {
        zs_finished result =
            zs_test_finish_scene(knife, (zs_recipe){100, true, .slab_layers = layers});
        assert_true(result.tally.crumbs > 0);
        assert_int_equal(result.folded, 0);
    }
}

// Such a sheet ends in wedges that are thinner than any cell.
static void the_rim_of_a_cut_sheet_is_not_crossed(void **state) {
    (void)state;
    zs_finished sheet = zs_test_finish_scene("return gyroid(9, 0.6) * cylinder(10, 14)",
                                             (zs_recipe){72, .tolerance = 0.55});
    assert_int_equal(sheet.crossed, 0);
}

static void the_creases_of_an_acute_edge_are_untangled(void **state) {
    (void)state;
    const char *lens = "return (sphere(21):move(0, 0, 19.4) * sphere(21):move(0, 0, "
                       "-19.4)):rotate({ 1, 2, 0.5 }, 37)";
    assert_int_equal(zs_test_finish_scene(lens, (zs_recipe){100, true, .tolerance = 0.02}).crossed,
                     0);
    const zs_box bounds = {{-8, -12, -3}, {7.3, 5, 12}};
    zs_finished clipped =
        zs_test_finish_scene("return sphere(10):shell(1.2) + torus(9, 3):rotate('x', 40)",
                             (zs_recipe){72, true, 0.03, .bounds = &bounds});
    assert_int_equal(clipped.crossed, 0);
}

static void assert_untangled(const char *scene, zs_recipe recipe) {
    zs_finished result = zs_test_finish_scene(scene, recipe);
    assert_true(result.mesh.triangle_count > 0);
    assert_int_equal(result.folded, 0);
    assert_int_equal(result.crossed, 0);
    assert_int_equal(result.tally.crossing, 0);
}

static void a_tip_and_a_lattice_are_untangled(void **state) {
    (void)state;
    assert_untangled("return cone(3.2, 0, 4.3):rotate({ 0, 2, 1 }, 77):move(-1, -1, -3)",
                     (zs_recipe){88, true, .tolerance = 0.01});
    assert_untangled(lens_and_struts, (zs_recipe){53, true, .tolerance = 0.1});
}

static void a_slab_keeps_clear_of_those_written_before(void **state) {
    (void)state;
    assert_untangled(lens_and_struts, (zs_recipe){53, true, 0.1, .slab_layers = 1});
    assert_untangled("return (gyroid(4.9, 1) * sphere(7.7)):rotate({ 3, 0, 1 }, 6):move(-3, 2, 2)",
                     (zs_recipe){48, false, 0.3, .slab_layers = 1});
}

// Of a level triangle and an upright one, whose lowest corner is at this height.
static uint64_t count_crossing(float lowest, zs_fate level_fate) {
    zs_vertex vertices[] = {
        {.position = {0, 0, 0}},      {.position = {4, 0, 0}}, {.position = {0, 4, 0}},
        {.position = {1, 1, lowest}}, {.position = {1, 1, 3}}, {.position = {2, 1, 3}},
    };
    unsigned tails[] = {0, 1, 2, 3, 4, 5};
    uint8_t fates[] = {level_fate, ZS_TO_WRITE};
    zs_grid grid;
    assert_true(
        zs_grid_plan(&(zs_grid_request){{{-2, -2, -2}, {6, 6, 6}}, .resolution = 8}, &grid, NULL));
    zs_workshop shop = {{vertices, tails, NULL, 6, 2, .per_cell = 1},
                        .fates = fates,
                        .probe.grid = &grid,
                        .cell = 1};
    uint64_t count = 0;
    assert_true(zs_count_crossing(&shop, &count));
    return count;
}

static void triangles_that_still_cross_are_counted(void **state) {
    (void)state;
    assert_int_equal(count_crossing(0.1f, ZS_TO_WRITE), 0);
    assert_int_equal(count_crossing(-1, ZS_TO_WRITE), 2);
    assert_int_equal(count_crossing(-1, ZS_WAS_WRITTEN), 1);
    assert_int_equal(count_crossing(-1, ZS_TO_HOLD), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(acute_edges_and_thin_lattices_leave_no_folds),
        cmocka_unit_test(a_knife_edge_leaves_no_folded_scraps),
        cmocka_unit_test(the_rim_of_a_cut_sheet_is_not_crossed),
        cmocka_unit_test(the_creases_of_an_acute_edge_are_untangled),
        cmocka_unit_test(a_tip_and_a_lattice_are_untangled),
        cmocka_unit_test(a_slab_keeps_clear_of_those_written_before),
        cmocka_unit_test(triangles_that_still_cross_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
