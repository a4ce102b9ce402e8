#include "engine/model/evaluate/color.h"

#include <stdlib.h>

#include "support/random_tree.h"
#include "support/scenes.h"

enum {
    PLAIN = 0xc8c8c8
};

static unsigned packed(const uint8_t *color) {
    assert_int_equal(color[3], 255);
    return color[0] << 16 | color[1] << 8 | color[2];
}

static unsigned color_at(const char *text, float x, float y, float z) {
    zs_scene *scene = zs_test_scene(text, NULL);
    uint8_t color[4];
    assert_true(zs_shape_colors(scene->shape, (float[]){x, y, z}, 1, 1, color, NULL));
    zs_scene_destroy(scene);
    return packed(color);
}

static void the_nearest_shape_gives_its_colour(void **state) {
    (void)state;
    const char *pair = "return sphere(1):color('#12ab9F'):move(5, 0, 0):scale(2) + box(2)";
    assert_int_equal(color_at(pair, 12, 0, 0), 0x12ab9f);
    assert_int_equal(color_at(pair, 1, 0, 0), PLAIN);
    assert_int_equal(color_at("return box(2)", 1, 0, 0), PLAIN);
    assert_int_equal(color_at("return box(2):color('#f00'):color(0, 0.2, 1)", 1, 0, 0), 0x0033ff);
    assert_int_equal(color_at("return circle(2):color('#f80'):extrude(2)", 0, 0, 1), 0xff8800);
}

static void a_cut_face_takes_the_tool_or_the_body(void **state) {
    (void)state;
    assert_int_equal(color_at("return box(9):color('#f00') - sphere(1)", 1, 0, 0), 0xff0000);
    assert_int_equal(color_at("return box(9) - sphere(1):color('#00f')", 1, 0, 0), 0x0000ff);
    assert_int_equal(color_at("return box(9) - sphere(1):color('#00f')", 4.5F, 0, 0), PLAIN);
    assert_int_equal(color_at("return gyroid(5, 1) * box(9):color('#f00')", 0, 0, 0), 0xff0000);
    assert_int_equal(color_at("return box(9):color('#f00') - sphere(1):color('#00f')", 1, 0, 0),
                     0x0000ff);
}

// Half of full light is 0xbc in sRGB.
static void blends_mix_light(void **state) {
    (void)state;
    const char *blend =
        "return union { half_space('x'):color('#f00'), half_space('y'):color('#00f'), blend = 4 }";
    assert_int_equal(color_at(blend, 1, 1, 0), 0xbc00bc);
    assert_int_equal(color_at(blend, 0, 5, 0), 0xff0000);
    assert_int_equal(
        color_at("return morph(box(1):color('#000'), box(2):color('#fff'), 0.5)", 1, 0, 0),
        0xbcbcbc);
}

static void a_point_has_one_colour_in_any_company(void **state) {
    (void)state;
    enum {
        COUNT = 9000
    };
    zs_scene *scene = zs_test_scene(
        "local random, balls = math.random, { blend = 0.1 }\n"
        "for i = 1, 60 do balls[i] = sphere(0.2):move(random(), random(), random())\n"
        "  if i % 4 > 0 then balls[i] = balls[i]:color(random(), random(), random()) end end\n"
        "return difference { union(balls), struts(0.3, 0.1), fillet = 0.02 }",
        NULL);
    static float points[3 * COUNT];
    static uint8_t colors[4 * COUNT];
    uint64_t seed = 0;
    for (int i = 0; i < 3 * COUNT; i++) {
        points[i] = (float)zs_random_between(&seed, 0, 1);
    }
    assert_true(zs_shape_colors(scene->shape, points, COUNT, 2, colors, NULL));
    for (int i = 0; i < COUNT; i += 30) {
        uint8_t alone[4];
        assert_true(zs_shape_colors(scene->shape, &points[3 * i], 1, 1, alone, NULL));
        assert_int_equal(packed(alone), packed(&colors[4 * i]));
    }
    zs_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_shape_gives_its_colour),
        cmocka_unit_test(a_cut_face_takes_the_tool_or_the_body),
        cmocka_unit_test(blends_mix_light),
        cmocka_unit_test(a_point_has_one_colour_in_any_company),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
