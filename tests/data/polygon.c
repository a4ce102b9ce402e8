#include <stdlib.h>

#include "checks.h"
#include "codegen/source/listing.h"
#include "engine/geometry/sketch/fill.h"
#include "support/random_tree.h"

#define STAR(points)                                                                               \
    "local star = {} for i = 1, " #points " do local r, a = 8 + i % 2, 2 * math.pi * i / " #points \
    " star[i] = { r * math.cos(a), r * math.sin(a) } end return polygon(star):extrude(1)"

static void a_polygon_is_its_distance(void **state) {
    (void)state;
    zs_test_script(
        "local ell = polygon { {0, 0}, {0, 4}, {2, 4}, {2, 4}, {2, 2}, {4, 2}, {4, 0} }\n"
        "near(ell:at(7, -4), 5) near(ell:at(1, 0.5), -0.5) near(ell:at(2.5, 3), 0.5)\n"
        "near(ell:at(1.5, 1.5), -math.sqrt(0.5)) near(ell:at(2, -1), 1)\n"
        "near(ell:extrude(2):bounds().high.x, 4)");
}

static void sides_curve(void **state) {
    (void)state;
    zs_test_script(
        "local disc = polygon { {5, 0, radius = 5}, {-5, 0, through = {3, 4}} }\n"
        "for a = 0, 6 do near(disc:at(7 * math.cos(a), 7 * math.sin(a)), 2, 3e-4) end\n"
        "near(polygon { {0, 0}, {8, 0}, {8, 8}, {0, 8, radius = -5} }:at(4, 11), 5, 3e-4)\n"
        "near(polygon { {0, 0}, {8, 0, through = {4, 0}}, {4, 4} }:at(4, -1), 1)\n"
        "near(polygon { {0, 0}, {8, 0, control = {4, 8}} }:at(4, 5), 1, 2e-3)\n"
        "near(polygon { {0, 0}, {8, 0, control = {0, 8}, control2 = {8, 8}} }:at(4, 7), 1, 3e-3)");
}

static void crossings_and_holes_leave_no_edges_inside(void **state) {
    (void)state;
    zs_test_script("local loops = { {0,0}, {6,0}, {6,6}, {2,6}, {2,2}, {4,2}, {4,8}, {0,8} }\n"
                   "near(polygon(loops):at(3, 3), -3)\n"
                   "loops.fill = 'evenodd' near(polygon(loops):at(3, 3), 1)");
    zs_check_solid("return polygon { {0,0}, {10,0}, {10,10}, {0,10}, holes = {"
                   "  { {2,2}, {5,2}, {5,5}, {2,5} }, { {4,4}, {4,7}, {7,7}, {7,4} },"
                   "  { {9,1}, {12,1}, {12,3}, {9,3} } } }:extrude(2)",
                   2 * (100 - 17 - 2), 1, 0);
}

static void an_edge_on_the_axis_is_no_surface(void **state) {
    (void)state;
    zs_check_solid("return polygon { {0,-3}, {3,-3}, {3,3}, {0,3} }:revolve():shell(1)",
                   M_PI * (54 - 16), 1, 4);
}

static int winding_at(const zs_edges *edges, double x, double y) {
    double angle = 0;
    for (size_t i = 0; i < edges->count; i++) {
        zs_point2 a = {edges->items[i].from.x - x, edges->items[i].from.y - y};
        zs_point2 b = {edges->items[i].to.x - x, edges->items[i].to.y - y};
        angle += atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y);
    }
    assert_near(remainder(angle, 2 * M_PI), 0, 1e-9);
    return (int)lround(angle / (2 * M_PI));
}

// Corners lie on a coarse grid or a few bits off it, so edges often coincide or nearly do.
static void tangles_keep_their_fill(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 400; round++) {
        uint64_t seed = round;
        double noise = round % 4 ? pow(10, -8.0 + (double)(round % 4)) : 0;
        zs_edge tangle[40];
        zs_edges drawn = {tangle, ZS_COUNT_OF(tangle), 0};
        for (size_t i = 0; i < drawn.count; i++) {
            zs_point2 *corner = &tangle[(i + 1) % drawn.count].from;
            corner->x = floor(zs_random_between(&seed, -3, 4)) + zs_random_between(&seed, 0, noise);
            corner->y = floor(zs_random_between(&seed, -3, 4)) + zs_random_between(&seed, 0, noise);
            tangle[i].to = *corner;
        }
        zs_edges filled = {0};
        for (size_t i = 0; i < drawn.count; i++) {
            assert_true(zs_array_push(&filled, tangle[i]));
        }
        zs_fill_rule rule = round % 3 ? ZS_FILL_NONZERO : ZS_FILL_EVEN_ODD;
        assert_true(zs_edges_fill(&filled, 0, rule, NULL, NULL));
        for (int i = 0; i < 20; i++) {
            double x = -3 + (i + 0.37) * 0.291;
            double y = 3 * sin(i + 1);
            int winding = winding_at(&drawn, x, y);
            assert_int_equal(winding_at(&filled, x, y),
                             (rule == ZS_FILL_NONZERO ? winding : winding % 2) != 0);
        }
        free(filled.items);
    }
}

static void the_forms_are_sound(void **state) {
    (void)state;
    zs_check_forms(STAR(600));
    zs_check_forms("return polygon { {0,0}, {9,0}, {9,1e-6}, {4,1e-6}, {4,4}, {0,4} }:extrude(1)");
}

static void source_does_not_grow(void **state) {
    (void)state;
    const char *const texts[] = {STAR(4), STAR(20000)};
    char *sources[2];
    for (int i = 0; i < 2; i++) {
        zs_scene *scene = zs_test_scene(texts[i], NULL);
        zs_program *program = zs_program_create(scene->shape, 0, NULL);
        sources[i] = zs_listing_kernel(program, 0, NULL);
        zs_program_destroy(program);
        zs_scene_destroy(scene);
    }
    assert_string_equal(sources[0], sources[1]);
    free(sources[0]);
    free(sources[1]);
}

static void mistakes_are_named(void **state) {
    (void)state;
    zs_test_refusal("polygon {}", NULL, "no area");
    zs_test_refusal("polygon { {0,0}, {1,1}, {2,2} }", NULL, "no area");
    zs_test_refusal("polygon { {0,0}, {1,0}, 5 }", NULL, "point 3 must be a table");
    zs_test_refusal("polygon { {0,0}, {4,0, radius = 1} }", NULL, "at least 2");
    zs_test_refusal("polygon { {0,0}, {4,0, radios = 3} }", NULL, "radius");
    zs_test_refusal("polygon { {0,0}, {4,0, through = {9,0}} }", NULL, "no arc");
    zs_test_refusal("polygon { {0,0}, {4,0, control2 = {9,0}} }", NULL, "control and control2");
    zs_test_refusal("polygon { {0,0}, {4,0}, {0,4}, holes = { {1,1} } }", NULL, "of hole 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_polygon_is_its_distance),
        cmocka_unit_test(sides_curve),
        cmocka_unit_test(crossings_and_holes_leave_no_edges_inside),
        cmocka_unit_test(an_edge_on_the_axis_is_no_surface),
        cmocka_unit_test(tangles_keep_their_fill),
        cmocka_unit_test(the_forms_are_sound),
        cmocka_unit_test(source_does_not_grow),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
