// Wall thickness, overhang and clearance, against known walls, slopes and gaps.
#include <math.h>

#include "support/check.h"
#include "support/solids.h"

static const zs_job JOB = {sizeof JOB, .resolution = 64};

static double figure_on(zs_solid *solid, const char *figure, float x, float y, float z) {
    zs_inspection inspection = {sizeof inspection, figure, .range = 6};
    float value = NAN;
    assert_true(
        zs_solid_inspect(solid, &JOB, &inspection, (float[]){x, y, z}, 1, &value, NULL, NULL));
    return value;
}

static double figure_of(const char *scene, const char *figure, float x, float y, float z) {
    zs_test_solid made = zs_test_solid_open(scene);
    double value = figure_on(made.solid, figure, x, y, z);
    zs_test_solid_close(&made);
    return value;
}

static void a_wall_is_measured_whatever_its_field(void **state) {
    (void)state;
    const struct {
        const char *scene;
        float point[3];
        double thickness;
    } walls[] = {
        {"return box(20, 20, 1.5)", {3, 4, 0.75F}, 1.5},
        {"return box(20, 20, 1.5)", {9.99F, 4, 0.8F}, 1.5}, // By an edge, and off the surface.
        {"return box(20, 20, 0.05)", {3, 4, 0.025F}, 0.05},
        {"return box(20, 20, 0.5):scale(1, 1, 7)", {3, 4, 1.75F}, 3.5},
        {"return box(20, 20, 2):rotate('x', 45)", {0, -0.7071F, 0.7071F}, 2},
        {"return sphere(10) - sphere(8.8)", {6, 0, 8}, 1.2},
        {"return sphere(10) - sphere(8.8)", {0, 8.8F, 0}, 1.2},
        {"return sphere(1):scale(9, 9, 2)", {0, 0, 2}, 4},
        {"return box(20, 20, 2) + box(20, 20, 2):move(0, 0, 2)", {1, 1, 3}, 4}, // A hidden face.
        {"return box(20, 20, 5) - box(30, 30, 0.1)", {1, 1, 2.5F}, 2.45},
        {"return { parts = { a = box(9, 9, 2), b = box(9, 9, 2):move(0, 0, 2) } }", {1, 1, 3}, 2},
    };
    for (size_t i = 0; i < sizeof walls / sizeof *walls; i++) {
        const float *at = walls[i].point;
        assert_near(figure_of(walls[i].scene, "thickness", at[0], at[1], at[2]), walls[i].thickness,
                    0.002);
    }
    assert_true(isinf(figure_of("return box(20, 20, 6.1)", "thickness", 0, 0, 3.05F)));
}

static void an_overhang_is_the_lean_from_upright(void **state) {
    (void)state;
    zs_test_solid ball = zs_test_solid_open("return sphere(10):move(0, 0, 10)");
    for (int degrees = -80; degrees <= 80; degrees += 20) {
        float angle = (float)(degrees * M_PI / 180);
        assert_near(figure_on(ball.solid, "overhang", 10 * cosf(angle), 0, 10 - 10 * sinf(angle)),
                    fmax(degrees, 0), 0.01);
    }
    zs_test_solid_close(&ball);
    const char *table = "return box(4, 4, 10):move(0, 0, 5) + box(20, 20, 2):move(0, 0, 10)";
    assert_near(figure_of(table, "overhang", 7, 0, 9), 90, 0.01);
    assert_near(figure_of(table, "overhang", 1, 1, 0), 0, 0); // On the bed.
}

static const char PIN[] = "return { parts = { pin = cylinder(0.47, 20):scale(10, 10, 1),"
                          "ring = cylinder(9, 6) - cylinder(5, 30),"
                          "washer = (cylinder(8, 2) - cylinder(4.5, 30)):move(0, 0, 6) } }";

static void a_clearance_is_the_gap_to_another_part(void **state) {
    (void)state;
    zs_test_solid made = zs_test_solid_open(PIN);
    assert_near(figure_on(made.solid, "clearance", 4.7F, 0, 1), 0.3, 0.002);
    assert_near(figure_on(made.solid, "clearance", 3, 4, 1), 0.3, 0.002);
    assert_near(figure_on(made.solid, "clearance", 7, 0, 3), 2, 0.002);
    assert_near(figure_on(made.solid, "clearance", 4.7F, 0, 6), 0, 0); // They overlap.
    assert_true(isinf(figure_on(made.solid, "clearance", 9, 0, 0)));
    zs_test_solid_close(&made);
}

static void an_arranged_model_keeps_the_assemblys_clearances(void **state) {
    (void)state;
    zs_model *whole = zs_model_run(
        "return { parts = { a = box(10, 10, 10), b = box(10, 10, 10):move(10.4, 0, 0) } }",
        "test.lua", NULL, NULL);
    zs_test_solid apart = zs_test_solid_of(zs_model_arrange(whole, (bool[]){false, true}, 2, NULL));
    zs_box bounds;
    assert_string_equal(zs_model_part_name(apart.model, 0), "b");
    assert_null(zs_model_part_name(apart.model, 1));
    assert_true(zs_model_bounds(apart.model, &bounds, NULL));
    assert_near(bounds.low[0], 5.4 + 2 * (20.4 / 4 - 0.4), 0.001); // A gap is a quarter of all.
    assert_near(figure_on(apart.solid, "clearance", 14.8F, 1, 1), 0.4, 0.002);
    zs_test_solid_close(&apart);
    assert_null(zs_model_arrange(whole, (bool[]){false, false}, 0, NULL));
    assert_null(zs_model_arrange(whole, NULL, -1, NULL));
    zs_model_destroy(whole);
}

static void nested_parts_come_apart(void **state) {
    (void)state;
    zs_model *whole = zs_model_run(PIN, "test.lua", NULL, NULL);
    zs_box boxes[3];
    for (int part = 0; part < 3; part++) {
        zs_model *alone =
            zs_model_arrange(whole, (bool[]){part == 0, part == 1, part == 2}, 1, NULL);
        assert_true(zs_model_bounds(alone, &boxes[part], NULL));
        zs_model_destroy(alone);
    }
    for (int part = 0; part < 3; part++) {
        const zs_box *a = &boxes[part];
        const zs_box *b = &boxes[(part + 1) % 3];
        double gap = 0;
        for (int axis = 0; axis < 3; axis++) {
            gap = fmax(gap, fmax(a->low[axis] - b->high[axis], b->low[axis] - a->high[axis]));
        }
        assert_true(gap > 4.9); // A quarter of the pin's length.
    }
    zs_model_destroy(whole);
}

static void an_exploded_part_takes_the_cut_of_the_bounds_along(void **state) {
    (void)state;
    zs_model *whole =
        zs_model_run("return { bounds = { { -8, -2, -2 }, { 8, 2, 2 } }, parts = { a = box(10, 2, "
                     "2):move(-5, 0, 0), b = box(10, 2, 2):move(5, 0, 0) } }",
                     "test.lua", NULL, NULL);
    assert_non_null(whole);
    zs_model *apart = zs_model_arrange(whole, NULL, 1, NULL);
    zs_box bounds;
    assert_true(zs_model_bounds(apart, &bounds, NULL));
    assert_near(bounds.high[0], 8 + 4, 0.05);
    zs_model_destroy(apart);
    zs_model_destroy(whole);
}

static void colours_are_those_of_the_legend(void **state) {
    (void)state;
    zs_test_solid plate = zs_test_solid_open("return box(20, 20, 3)");
    zs_inspection inspection = {sizeof inspection, .figure = "thickness"};
    zs_legend legend = {.size = sizeof legend};
    const float top[] = {0, 0, 1.5F};
    uint8_t color[4];
    assert_true(zs_inspection_legend(&inspection, &legend, NULL));
    assert_true(zs_solid_inspect(plate.solid, &JOB, &inspection, top, 1, NULL, color, NULL));
    assert_string_equal(legend.labels[3], "3");
    assert_string_equal(legend.labels[legend.mark_count - 1], "4+");
    assert_int_equal(color[0] << 16 | color[1] << 8 | color[2], legend.colors[3]);

    zs_error error;
    inspection.figure = "clearance";
    assert_false(zs_solid_inspect(plate.solid, &JOB, &inspection, top, 1, NULL, color, &error));
    assert_string_equal(error.message, "clearance is between parts, and the model has only one");
    zs_test_solid_close(&plate);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_is_measured_whatever_its_field),
        cmocka_unit_test(an_overhang_is_the_lean_from_upright),
        cmocka_unit_test(a_clearance_is_the_gap_to_another_part),
        cmocka_unit_test(an_arranged_model_keeps_the_assemblys_clearances),
        cmocka_unit_test(nested_parts_come_apart),
        cmocka_unit_test(an_exploded_part_takes_the_cut_of_the_bounds_along),
        cmocka_unit_test(colours_are_those_of_the_legend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
