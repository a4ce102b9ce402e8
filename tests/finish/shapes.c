// Sharpening and remeshing, on shapes with known answers, whole and in the thinnest slabs.
#include "finish/finished.h"
#include "support/scenes.h"

static long euler_number(const zs_finished *result) {
    return (long)result->mesh.vertex_count - (long)result->mesh.triangle_count / 2;
}

static void flat_faces_meet_exactly(void **state) {
    (void)state;
    static const struct {
        const char *scene;
        double volume;
        double area;
    } cases[] = {
        {"return box(10)", 1000, 600},
        {"return box(10):rotate('z', 30)", 1000, 600},
        {"return box(10):rotate({ 1, 2, 3 }, 40)", 1000, 600},
        {"return (box(10) - box(10):move(5, 5, 5)):rotate({ 3, 1, 2 }, 25)", 875, 600},
        {"return (box(10) + box(6, 6, 2):move(0, 0, 6)) - box(6, 6, 4):move(0, 0, 7)", 1000, 600},
        {"return box(10):rotate('x', 20):move(2000, 0, 0)", 1000, 600},
    };
    for (size_t i = 0; i < 2 * sizeof cases / sizeof cases[0]; i++) {
        zs_finish_settings settings = {32, .sharp = true, .slab_layers = i % 2};
        zs_finished result = zs_test_finish_scene(cases[i / 2].scene, settings);
        assert_near(result.report.volume, cases[i / 2].volume, 0.3);
        assert_near(result.report.area, cases[i / 2].area, 0.3);
        assert_near(result.farthest, 0, 0.05 * result.cell);
        assert_int_equal(result.folded, 0);
    }
}

static void curved_creases_and_caps_are_kept(void **state) {
    (void)state;
    zs_finished pipe =
        zs_test_finish_scene("return (cylinder(5, 6) - cylinder(3, 9)):rotate({ 1, 2, 0 }, 33)",
                             (zs_finish_settings){64, .sharp = true});
    assert_near(pipe.report.area, 128 * M_PI, 0.2);
    assert_near(pipe.farthest, 0, 0.05 * pipe.cell);
    assert_int_equal(pipe.folded, 0);
    // Found bounds put samples a hair inside the flat faces, and so vertices a hair from the rims.
    pipe = zs_test_finish_scene("return cylinder(8, 5) - cylinder(4, 9)",
                                (zs_finish_settings){64, .sharp = true});
    assert_near(pipe.farthest, 0, 0.05 * pipe.cell);
    const zs_box bounds = {{-1, -2, -3}, {1, 2, 3}};
    zs_finished cut = zs_test_finish_scene(
        "return half_space { 1, 1, 1 }", (zs_finish_settings){24, true, 0.001, .bounds = &bounds});
    assert_near(cut.report.volume, 24, 0.05);
    assert_in_range(cut.mesh.triangle_count, 4, 100);
}

static void shallow_creases_are_kept(void **state) {
    (void)state;
    zs_finished prism =
        zs_test_finish_scene("return (box(20, 20, 6) - half_space({ -1, 0, 0 }, "
                             "-5):polar_array(24)):rotate({ 1, 2, 3 }, 20)",
                             (zs_finish_settings){48, .sharp = true, .tolerance = 0.01});
    assert_near(prism.report.volume, 6 * 24 * 25 * tan(M_PI / 24), 0.02);
    assert_in_range(prism.mesh.triangle_count, 92, 110);
}

static void solids_that_touch_stay_manifold(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "return box(4) + box(4):move(4, 4, 0)",
        "return box(4) + box(4):move(4, 4, 4)",
        "return box(12) - box(4):move(-2, -2, 0) - box(4):move(2, 2, 0)",
    };
    for (int i = 0; i < 12; i++) {
        zs_finish_settings settings = {24 + i % 2, true, i % 4 / 2 ? 0.01 : 0,
                                       .slab_layers = i % 2};
        assert_near(zs_test_finish_scene(scenes[i / 4], settings).report.volume, i < 8 ? 128 : 1600,
                    1);
    }
}

// Two features land on the cone's tip, a float apart.
static void a_needle_of_a_triangle_is_opened(void **state) {
    (void)state;
    const char *scene = "return cone(5, 0, 16):rotate('y', 90):move(0, 2, -1) + (struts(5, 0.32, { "
                        "cell = 'octet' }) * sphere(6)):rotate('x', 45):move(2, -1, -2)";
    assert_true(zs_test_finish_scene(scene, (zs_finish_settings){61, .sharp = true}).report.volume >
                400);
}

static void simplifying_keeps_the_tolerance_and_the_volume(void **state) {
    (void)state;
    const char *plate = "return box(40, 30, 5):rotate('x', 10) - cylinder(5, 30)";
    for (int layers = 0; layers < 2; layers++) {
        zs_finished result = zs_test_finish_scene(
            plate, (zs_finish_settings){128, true, 0.02, .slab_layers = layers});
        assert_in_range(result.mesh.triangle_count, 50, layers ? 3000 : 400);
        assert_near(result.farthest, 0, 0.02);
        assert_near(result.report.volume, 6000 - 125 * M_PI / cos(M_PI / 18), 50 * M_PI * 0.02 / 2);
        assert_int_equal(euler_number(&result), 0);
        assert_int_equal(result.folded, 0);
    }
    zs_finished ball =
        zs_test_finish_scene("return sphere(10)", (zs_finish_settings){96, .tolerance = 0.05});
    assert_in_range(ball.mesh.triangle_count, 500, 3000);
    assert_near(ball.farthest, 0, 0.05);
    assert_near(ball.deviation, ball.farthest, 0.02);
    // With every vertex on the surface, it would be three quarters of the tolerance inside.
    assert_near(ball.report.volume, 4000 * M_PI / 3, 0.05 * ball.report.area * 0.6);
}

static void slabs_keep_the_tolerance(void **state) {
    (void)state;
    const char *vase = "return regular_polygon(6, 10):extrude(30):twist(3):shell(0.8) - box(40, "
                       "40, 4):move(0, 0, 15)";
    zs_finished result =
        zs_test_finish_scene(vase, (zs_finish_settings){128, true, 0.3, .slab_layers = 1});
    assert_near(result.report.volume, 1453.2, 30);
    assert_int_equal(result.crossed, 0);
    result = zs_test_finish_scene("return sphere(10)",
                                  (zs_finish_settings){128, true, 0.05, .slab_layers = 1});
    assert_near(result.farthest, 0, 0.05);
}

static void a_small_bump_is_not_smoothed_away(void **state) {
    (void)state;
    zs_finished result =
        zs_test_finish_scene("return box(20, 20, 2) + sphere(0.6):move(3, 4, 1)",
                             (zs_finish_settings){128, .sharp = true, .tolerance = 0.05});
    assert_near(result.report.volume, 800 + 2 * M_PI / 3 * 0.216, 0.15);
}

static void a_wall_thinner_than_the_tolerance_is_not_crossed(void **state) {
    (void)state;
    zs_finished shell = zs_test_finish_scene("return sphere(5):shell(0.3)",
                                             (zs_finish_settings){80, .tolerance = 1});
    assert_near(shell.farthest, 0, 1);
    assert_int_equal(shell.crossed, 0);
    assert_int_equal(euler_number(&shell), 4);
    assert_in_range(shell.mesh.triangle_count, 8, 4000);
}

static void crumbs_are_dropped_and_counted(void **state) {
    (void)state;
    const zs_box bounds = {{-8, -8, -8}, {8, 8, 8}};
    const char *scene =
        "return sphere(3) + sphere(0.45):move(-6, 6, -6):array(5, { 2.7, 0.2, 2.9 })";
    for (int layers = 0; layers < 2; layers++) {
        zs_finished result = zs_test_finish_scene(
            scene, (zs_finish_settings){16, false, 0.1, layers, .bounds = &bounds});
        assert_in_range(result.small_components, 1, 5); // Those that hold a sample.
        assert_int_equal(euler_number(&result), 2);
    }
}

static void a_scrap_longer_than_a_cell_is_dropped(void **state) {
    (void)state;
    const zs_box bounds = {{-8, -8, -8}, {8, 8, 8}};
    const char *scene =
        "return sphere(3) + capsule({ 5, 5, -1 }, { 5, 5, 1 }, 0.2) + sphere(1.2):move(-5, 5, 3)";
    for (int i = 0; i < 4; i++) {
        zs_finished result = zs_test_finish_scene(
            scene, (zs_finish_settings){16, i / 2, 0.1, i % 2, .bounds = &bounds});
        assert_int_equal(result.small_components, 1);
        assert_int_equal(euler_number(&result), 4);
    }
}

static void normals_split_at_creases(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene("return box(2):rotate('z', 90)", NULL);
    zs_backend *backend = zs_backend_open(&(zs_backend_options){0}, NULL);
    zs_field *field = zs_field_create(backend, scene->shape, NULL, NULL);
    zs_grid grid;
    zs_remesh_summary summary;
    zs_mesh whole = {0};
    zs_remesh_options options = {0.01, .normals = true};
    assert_true(
        zs_grid_plan(&(zs_grid_request){{{-1.3, -1.2, -1.4}, {1.2, 1.4, 1.3}}, .resolution = 16},
                     &grid, NULL) &&
        zs_field_remesh(field, &grid, &options, &summary, NULL) &&
        zs_backend_take_mesh(backend, &whole, NULL));
    zs_piece piece = zs_piece_whole(&whole);
    assert_true(zs_piece_split_normals(&(zs_probe){field, .grid = &grid}, &piece, NULL));
    zs_mesh mesh = piece.shaded;
    assert_int_equal(mesh.triangle_count, 12);
    assert_int_equal(mesh.vertex_count, 24);
    for (size_t i = 0; i < 3 * mesh.vertex_count; i++) {
        assert_near(mesh.normals[i] * (mesh.normals[i] - mesh.positions[i]), 0, 1e-3);
    }
    zs_piece_free(&piece);
    zs_field_destroy(field);
    zs_backend_close(backend);
    zs_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_faces_meet_exactly),
        cmocka_unit_test(curved_creases_and_caps_are_kept),
        cmocka_unit_test(shallow_creases_are_kept),
        cmocka_unit_test(solids_that_touch_stay_manifold),
        cmocka_unit_test(a_needle_of_a_triangle_is_opened),
        cmocka_unit_test(simplifying_keeps_the_tolerance_and_the_volume),
        cmocka_unit_test(slabs_keep_the_tolerance),
        cmocka_unit_test(a_small_bump_is_not_smoothed_away),
        cmocka_unit_test(a_wall_thinner_than_the_tolerance_is_not_crossed),
        cmocka_unit_test(crumbs_are_dropped_and_counted),
        cmocka_unit_test(a_scrap_longer_than_a_cell_is_dropped),
        cmocka_unit_test(normals_split_at_creases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
