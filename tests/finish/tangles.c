// Where a solid is finer than the grid, sharpening folds no triangle over, and those that it leaves
// crossed are found. Remeshing leaves none crossed.
#include <stdlib.h>

#include "finish/finished.h"
#include "support/scenes.h"

static const char *const camera_and_struts =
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
        camera_and_struts,
    };
    for (size_t i = 0; i < 2 * sizeof scenes / sizeof scenes[0]; i++) {
        zs_finish_settings settings = {64, .sharp = true, .slab_layers = i % 2};
        zs_finished result = zs_test_finish_scene(scenes[i / 2], settings);
        assert_true(result.mesh.triangle_count > 1000);
        assert_true(result.crossed == 0 || result.crossings.triangles > 0);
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
            zs_test_finish_scene(knife, (zs_finish_settings){100, true, .slab_layers = layers});
        assert_true(result.small_components > 0);
        assert_int_equal(result.folded, 0);
    }
}

// Such a sheet ends in wedges that are thinner than any cell.
static void the_rim_of_a_cut_sheet_is_not_crossed(void **state) {
    (void)state;
    zs_finished sheet = zs_test_finish_scene("return gyroid(9, 0.6) * cylinder(10, 14)",
                                             (zs_finish_settings){72, .tolerance = 0.55});
    assert_int_equal(sheet.crossed, 0);
}

static void the_creases_of_an_acute_edge_are_untangled(void **state) {
    (void)state;
    const char *camera = "return (sphere(21):move(0, 0, 19.4) * sphere(21):move(0, 0, "
                         "-19.4)):rotate({ 1, 2, 0.5 }, 37)";
    assert_int_equal(
        zs_test_finish_scene(camera, (zs_finish_settings){100, true, .tolerance = 0.02}).crossed,
        0);
    const zs_box bounds = {{-8, -12, -3}, {7.3, 5, 12}};
    zs_finished clipped =
        zs_test_finish_scene("return sphere(10):shell(1.2) + torus(9, 3):rotate('x', 40)",
                             (zs_finish_settings){72, true, 0.03, .bounds = &bounds});
    assert_int_equal(clipped.crossed, 0);
}

static void assert_untangled(const char *scene, zs_finish_settings settings) {
    zs_finished result = zs_test_finish_scene(scene, settings);
    assert_true(result.mesh.triangle_count > 0);
    assert_int_equal(result.crossed, 0);
}

static void a_tip_and_a_lattice_are_untangled(void **state) {
    (void)state;
    assert_untangled("return cone(3.2, 0, 4.3):rotate({ 0, 2, 1 }, 77):move(-1, -1, -3)",
                     (zs_finish_settings){88, true, .tolerance = 0.01});
    assert_untangled(camera_and_struts, (zs_finish_settings){53, true, .tolerance = 0.1});
}

static void a_slab_keeps_clear_of_those_written_before(void **state) {
    (void)state;
    assert_untangled(camera_and_struts, (zs_finish_settings){53, true, 0.1, .slab_layers = 1});
    assert_untangled("return (gyroid(4.9, 1) * sphere(7.7)):rotate({ 3, 0, 1 }, 6):move(-3, 2, 2)",
                     (zs_finish_settings){48, false, 0.3, .slab_layers = 1});
}

// The first piece is a level triangle just below the seam at z = 8. The second is an upright one,
// whose lowest corner is at this height, and may have a level one that it passes through.
static zs_crossings search_two_pieces(float lowest, bool crosses_itself) {
    float positions[][9] = {{1, 1, 7.5f, 5, 1, 7.5f, 1, 5, 7.5f},
                            {2, 2, lowest, 2, 2, 10, 3, 2, 10},
                            {1, 1, 9, 5, 1, 9, 1, 5, 9}};
    uint32_t indices[] = {0, 1, 2, 3, 4, 5};
    zs_mesh lower = {positions[0], .indices = indices, 3, 1};
    zs_mesh upper = {positions[1], .indices = indices, 3 + 3 * crosses_itself, 1 + crosses_itself};
    zs_scene *scene = zs_test_scene("return sphere(1)", NULL);
    zs_backend *backend = zs_backend_open(&(zs_backend_options){0}, NULL);
    zs_field *field = zs_field_create(backend, scene->shape, NULL, NULL);
    zs_grid grid;
    zs_crossing_search search = {.probe = {field, .grid = &grid}};
    assert_true(
        zs_grid_plan(&(zs_grid_request){{{0, 0, 0}, {16, 16, 16}}, .cell = 1}, &grid, NULL) &&
        zs_crossing_search_add(&search, &lower, 1, NULL) &&
        zs_crossing_search_add(&search, &upper, 2, NULL));
    free(search.top.items);
    zs_field_destroy(field);
    zs_backend_close(backend);
    zs_scene_destroy(scene);
    return search.found;
}

static void crossings_are_found_across_a_seam(void **state) {
    (void)state;
    assert_int_equal(search_two_pieces(7.6f, false).triangles, 0);
    assert_int_equal(search_two_pieces(7.6f, true).triangles, 2);
    zs_crossings across = search_two_pieces(7, false);
    assert_int_equal(across.triangles, 2);
    assert_near(across.place[2], 7.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(acute_edges_and_thin_lattices_leave_no_folds),
        cmocka_unit_test(a_knife_edge_leaves_no_folded_scraps),
        cmocka_unit_test(the_rim_of_a_cut_sheet_is_not_crossed),
        cmocka_unit_test(the_creases_of_an_acute_edge_are_untangled),
        cmocka_unit_test(a_tip_and_a_lattice_are_untangled),
        cmocka_unit_test(a_slab_keeps_clear_of_those_written_before),
        cmocka_unit_test(crossings_are_found_across_a_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
