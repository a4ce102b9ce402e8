// Hulls, metaballs and height maps.
#include <png.h>
#include <stdlib.h>

#include "checks.h"
#include "engine/base/file.h"
#include "engine/io/png_file.h"

#define CLOUD                                                                                      \
    "local cloud = {} for i = 1, 300 do cloud[i] = { math.random() * 30, math.random() * 20, "     \
    "math.random() * 20, 0.5 + math.random() } end\n"

static void a_hull_is_its_distance(void **state) {
    (void)state;
    zs_test_script(
        "local grid = {} for i = 0, 63 do grid[i + 1] = { i % 4, i // 4 % 4, i // 16 } end\n"
        "grid[65] = grid[1]\n"
        "near(hull(grid):at(6, 7, 1), 5) near(hull(grid):at(1, 1.5, 1.5), -1)\n"
        "local flat = hull { {0,0}, {4,0}, {2,0}, {1,1}, {4,4}, {0,4} }\n"
        "near(flat:at(7, 8), 5) near(flat:at(1, 2), -1)");
    zs_check_solid("return hull { {-3,-3,0}, {3,-3,0}, {3,3,0}, {-3,3,0}, {0,0,3}, {0,0,1} }", 36,
                   0.5, 2);
    zs_check_forms(CLOUD "for _, p in ipairs(cloud) do p[4] = nil end return hull(cloud)");
    zs_test_refusal("hull { {0,0,0}, {1,0,0}, {0,1,0}, {1,1,0}, {2,2,0} }", NULL, "one plane");
    zs_test_refusal("hull { {0,0}, {1,1}, {2,2} }", NULL, "one line");
    zs_test_refusal("hull {}", NULL, "enclose nothing");
}

static void metaballs_add_their_densities(void **state) {
    (void)state;
    zs_test_script(
        CLOUD
        "near(metaballs { {1,2,3,4} }:at(4, 6, 3), 1)\n"
        "near(metaballs { {-5,0,0,4}, {5,0,0,4}, blend = 6 }:at(0, 0, 0), 1 - 6 / 4, 1e-6)\n"
        "local softness, sum = 2 / (4 * math.log(2)), 0\n"
        "for _, b in ipairs(cloud) do\n"
        "  sum = sum + math.exp((b[4] - math.sqrt((b[1] - 9)^2 + (b[2] - 8)^2 + (b[3] - 7)^2)) / "
        "softness)\n"
        "end\n"
        "cloud.blend = 2 near(metaballs(cloud):at(9, 8, 7), -softness * math.log(sum), 1e-5)");
    zs_check_forms(CLOUD "return metaballs(cloud)");
    zs_test_refusal("metaballs { {0,0,0} }", NULL, "ball 1");
    zs_test_refusal("metaballs { {0,0,0,-1} }", NULL, "radius");
}

static void check_picture(const char *options, double top_left, double bottom_right) {
    char text[256];
    snprintf(text, sizeof text, "return heightmap('a.png', { size = { 8, 6 }, base = 1, %s })",
             options);
    zs_scene *scene = zs_test_scene(text, NULL);
    assert_near(zs_test_value(scene->shape, -4, 3, 20), 20 - top_left, 1e-3);
    assert_near(zs_test_value(scene->shape, 4, -3, 20), 20 - bottom_right, 1e-3);
    zs_scene_destroy(scene);
}

static void pictures_of_every_kind_give_their_own_levels(void **state) {
    (void)state;
    assert_true(zs_png_write("a.png", (uint8_t[]){51, 0, 0, 255}, 2, 2, 1, NULL));
    check_picture("", 3, 11);
    check_picture("invert = true, height = 5", 5, 1);
    assert_true(zs_png_write("a.png", (uint8_t[16]){51, 51, 51, 255, [12] = 255, 255, 255, 102}, 2,
                             2, 4, NULL));
    check_picture("", 3, 5);
    png_image deep = {
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = PNG_FORMAT_LINEAR_Y};
    assert_true(
        png_image_write_to_file(&deep, "a.png", 0, (uint16_t[]){100, 0, 0, 40000}, 0, NULL));
    check_picture("", 1 + 1000.0 / 65535, 1 + 400000.0 / 65535);
    png_image indexed = {.version = PNG_IMAGE_VERSION,
                         .width = 2,
                         .height = 2,
                         .format = PNG_FORMAT_RGB_COLORMAP,
                         .colormap_entries = 2};
    assert_true(png_image_write_to_file(&indexed, "a.png", 0, (uint8_t[]){1, 0, 0, 0}, 0,
                                        (uint8_t[]){0, 255, 0, 102, 102, 102}));
    check_picture("", 5, 1 + 1820.0 / 255);

    size_t size = 0;
    char *bytes = zs_file_read("a.png", SIZE_MAX, &size, NULL);
    assert_true(zs_file_write("a.png", bytes, size - 24, NULL));
    free(bytes);
    zs_test_refusal("heightmap('a.png')", NULL, "cut short");
    zs_save_text("a.png", "this is no picture");
    zs_test_refusal("heightmap('a.png')", NULL, "cannot be read as PNG");
}

static void rows_of_numbers_are_heights(void **state) {
    (void)state;
    zs_check_solid("return heightmap({ {0, 1}, {0, 0} }, { size = 10, height = 8, base = 2 })", 400,
                   0.5, 2);
    zs_check_forms("local rows = {} for y = 1, 37 do rows[y] = {}\n"
                   "  for x = 1, 50 do rows[y][x] = math.sin(x / 5) * math.cos(y / 7) + "
                   "math.random() / 9 end end\n"
                   "return heightmap(rows, { height = 5, base = 6 })");
    zs_check_warning("return heightmap { {1, 1}, {1, 1} }", "is flat");
    zs_check_warning("return heightmap { {1, 1}, {1, 0} }", NULL);
    zs_test_refusal("heightmap { {0, 1} }", NULL, "at least 2 by 2");
    zs_test_refusal("heightmap { {0, 1}, {0} }", NULL, "row 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hull_is_its_distance),
        cmocka_unit_test(metaballs_add_their_densities),
        cmocka_unit_test(pictures_of_every_kind_give_their_own_levels),
        cmocka_unit_test(rows_of_numbers_are_heights),
    };
    return cmocka_run_group_tests(tests, zs_enter_scratch_folder, zs_leave_scratch_folder);
}
