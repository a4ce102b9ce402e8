// What the faces of an imported file mean: its bodies, cavities, surfaces and thin detail.
#include <stdio.h>
#include <stdlib.h>

#include "checks.h"
#include "engine/base/text.h"
#include "support/random_tree.h"

enum {
    INWARD = 1,
    TWO_SIDED = 2, // The backs have the other diagonal.
    GRID = 5,
};

// An OBJ file, whose points are turned about two axes, scaled and then moved along all three.
typedef struct model {
    zs_text obj;
    double angle;
    double scale;
    double shift;
} model;

static void place(const model *own, double p[3]) {
    for (int axis = 0; axis < 2; axis++) {
        double u = p[axis];
        double v = p[axis + 1];
        p[axis] = u * cos(own->angle) - v * sin(own->angle);
        p[axis + 1] = u * sin(own->angle) + v * cos(own->angle);
    }
    for (int axis = 0; axis < 3; axis++) {
        p[axis] = p[axis] * own->scale + own->shift;
    }
}

static void add_vertex(model *own, double x, double y, double z) {
    double p[3] = {x, y, z};
    place(own, p);
    zs_text_format(&own->obj, "v %.17g %.17g %.17g\n", p[0], p[1], p[2]);
}

// `box` is the low corner, then the high one.
static void add_box(model *own, const double box[6], int flags) {
    static const int faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    for (int i = 0; i < 8; i++) {
        add_vertex(own, box[i & 1 ? 3 : 0], box[i & 2 ? 4 : 1], box[i & 4 ? 5 : 2]);
    }
    for (int i = 0; i < (flags & TWO_SIDED ? 12 : 6); i++) {
        zs_text_add(&own->obj, "f");
        for (int j = 0; j < 4; j++) {
            zs_text_format(&own->obj, " %d",
                           faces[i % 6][(flags & INWARD) != i / 6 ? 3 - j : j] - 8);
        }
        zs_text_add(&own->obj, "\n");
    }
}

static zs_scene *load(model *own, const char *options) {
    char text[128];
    snprintf(text, sizeof text, "return import_mesh('a.obj', { %s })", options);
    zs_save_text("a.obj", own->obj.bytes);
    zs_text_free(&own->obj);
    return zs_test_scene(text, NULL);
}

static double value_at(const model *own, const zs_scene *scene, double x, double y, double z) {
    double p[3] = {x, y, z};
    place(own, p);
    return zs_test_value(scene->shape, p[0], p[1], p[2]) / own->scale;
}

static model posed(int pose) {
    static const double angles[] = {0, M_PI / 4, 0.7};
    return (model){.angle = angles[pose % 3],
                   .scale = pose % 5 ? 1 : 0.003,
                   .shift = pose % 4 == 3 ? 5.4e6 : 0};
}

static bool is_filled(double boxes[][6], int count, const int cell[3]) {
    bool is_in_any = false;
    for (int i = 0; i < count; i++) {
        bool is_in = true;
        for (int axis = 0; axis < 3; axis++) {
            is_in &= cell[axis] >= boxes[i][axis] && cell[axis] < boxes[i][axis + 3];
        }
        is_in_any |= is_in;
    }
    return is_in_any;
}

// From the nearest filled cell of the grid, less that from the nearest empty one.
static double distance_to_union(double boxes[][6], int count, const double p[3]) {
    double nearest[2] = {INFINITY, INFINITY};
    for (int i = 0, side = GRID + 2; i < side * side * side; i++) {
        const int cell[3] = {i % side - 1, i / side % side - 1, i / side / side - 1};
        double squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            squared += pow(fmax(fabs(p[axis] - cell[axis] - 0.5) - 0.5, 0), 2);
        }
        double *least = &nearest[is_filled(boxes, count, cell)];
        *least = fmin(*least, sqrt(squared));
    }
    return nearest[1] - nearest[0];
}

// Boxes on a small grid share corners, edges and faces. All stand on the floor, so none is
// enclosed.
static void check_random_boxes(int trial, int most_flags) {
    uint64_t seed = (uint64_t)trial;
    model own = posed(trial);
    double boxes[8][6];
    int count = 2 + trial % 7;
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            boxes[i][axis] = axis == 2 ? 0 : floor(zs_random_between(&seed, 0, GRID));
            boxes[i][axis + 3] = ceil(zs_random_between(&seed, boxes[i][axis] + 0.01, GRID));
        }
        add_box(&own, boxes[i], zs_random_between(&seed, 0, 1) < 0.4 ? most_flags : 0);
    }
    zs_scene *scene = load(&own, "");
    for (int i = 0; i < 150; i++) {
        double p[3];
        for (int axis = 0; axis < 3; axis++) {
            p[axis] = zs_random_between(&seed, 0, GRID);
        }
        p[i % 2] = i % 3 ? p[i % 2] : round(p[i % 2]); // In the plane of a joint.
        assert_near(value_at(&own, scene, p[0], p[1], p[2]), distance_to_union(boxes, count, p),
                    1e-3);
    }
    zs_scene_destroy(scene);
}

static void bodies_are_one_with_no_hidden_faces(void **state) {
    (void)state;
    for (int trial = 0; trial < 240; trial++) {
        check_random_boxes(trial, 0);
        check_random_boxes(trial, INWARD);
        check_random_boxes(trial, TWO_SIDED);
    }
}

static void only_an_enclosed_body_is_a_cavity(void **state) {
    (void)state;
    for (int pose = 0; pose < 12; pose++) {
        int mirrored = pose % 2 ? INWARD : 0;
        model own = posed(pose / 2);
        add_box(&own, (double[]){0, 0, 0, 20, 20, 20}, 0);
        add_box(&own, (double[]){15, 0, 0, 40, 20, 20}, 0);
        add_box(&own, (double[]){2, 2, 2, 10, 10, 10}, INWARD);
        add_box(&own, (double[]){5, 5, 5, 7, 7, 7}, 0);
        add_box(&own, (double[]){30, 5, 15, 34, 9, 30}, INWARD);
        add_box(&own, (double[]){50, 0, 0, 60, 10, 10}, mirrored);
        add_box(&own, (double[]){53, 3, 3, 57, 7, 7}, INWARD - mirrored);
        zs_scene *scene = load(&own, "");
        assert_near(value_at(&own, scene, 3, 6, 6), 1, 1e-3);
        assert_near(value_at(&own, scene, 6, 6, 6), -1, 1e-3);
        assert_near(value_at(&own, scene, 20, 10, 10), -10, 1e-3);
        assert_near(value_at(&own, scene, 32, 7, 16), -sqrt(20), 1e-3);
        assert_near(value_at(&own, scene, 51, 5, 5), -1, 1e-3);
        assert_near(value_at(&own, scene, 55, 5, 5), 2, 1e-3);
        zs_scene_destroy(scene);
    }
}

static void mirrored_halves_are_one(void **state) {
    (void)state;
    for (int pose = 0; pose < 4; pose++) {
        model own = posed(pose);
        add_box(&own, (double[]){0, 0, 0, 4, 4, 4}, 0);
        add_box(&own, (double[]){0, 0, 0, -4, 4, 4}, 0);
        zs_scene *scene = load(&own, "");
        assert_near(value_at(&own, scene, 0, 2, 2), -2, 1e-3);
        zs_scene_destroy(scene);
    }
}

// A prism on a pentagram, whose five walls run through the pentagon in its middle.
static void a_body_that_crosses_itself_has_no_hidden_faces(void **state) {
    (void)state;
    for (int pose = 0; pose < 6; pose++) {
        model own = posed(pose);
        for (int i = 0; i < 10; i++) {
            add_vertex(&own, 10 * cos(i * 0.8 * M_PI), 10 * sin(i * 0.8 * M_PI), i < 5 ? 0 : 40);
        }
        add_vertex(&own, 0, 0, 0);
        add_vertex(&own, 0, 0, 40);
        for (int i = 1; i <= 5; i++) {
            int next = i % 5 + 1;
            zs_text_format(&own.obj, "f %d %d %d %d\nf 11 %d %d\nf 12 %d %d\n", i, next, next + 5,
                           i + 5, next, i, i + 5, next + 5);
        }
        if (pose % 2) {
            add_box(&own, (double[]){20, 0, 0, 30, 10, 10}, 0);
        }
        zs_scene *scene = load(&own, "");
        double to_inner_corner = 10 * cos(0.4 * M_PI) / cos(0.2 * M_PI);
        assert_near(value_at(&own, scene, 0, 0, 20), -to_inner_corner, 1e-3);
        assert_near(value_at(&own, scene, 12, 0, 20), 2, 1e-3);
        zs_scene_destroy(scene);
    }
}

static void two_sided_faces_keep_their_cavity(void **state) {
    (void)state;
    model own = posed(2);
    add_box(&own, (double[]){0, 0, 0, 10, 10, 10}, TWO_SIDED);
    add_box(&own, (double[]){3, 3, 3, 7, 7, 7}, TWO_SIDED | INWARD);
    zs_scene *scene = load(&own, "");
    assert_near(value_at(&own, scene, 1, 5, 5), -1, 1e-5);
    assert_near(value_at(&own, scene, 5, 5, 5), 2, 1e-5);
    zs_scene_destroy(scene);
    zs_check_warning("return import_mesh('a.obj')", "two-sided faces were dropped (24)");
}

static void united_bodies_are_sampled_and_meshed(void **state) {
    (void)state;
    model own = posed(1);
    add_box(&own, (double[]){0, 0, 0, 4, 4, 4}, 0);
    add_box(&own, (double[]){4, 0, 0, 6, 4, 2}, 0);
    add_box(&own, (double[]){4, 0, 2, 6, 4, 4}, 0);
    zs_scene *scene = load(&own, "tolerance = 0.05");
    assert_near(value_at(&own, scene, 4, 2, 2), -2, 0.11);
    zs_scene_destroy(scene);
    zs_check_forms("return import_mesh('a.obj')");
    zs_check_solid("return import_mesh('a.obj'):shell(1)", 96 - 16, 0.5, 4);
}

static void a_surface_takes_a_thickness(void **state) {
    (void)state;
    for (int pose = 0; pose < 5; pose++) {
        model own = posed(pose + (pose == 0));
        for (int i = 0; i < 6; i++) { // A sheet that is folded square along Y.
            add_vertex(&own, i < 2 ? 10 : 0, i % 2 * 10, i >= 4 ? 10 : 0);
        }
        zs_text_add(&own.obj, "f 1 2 4 3\nf 3 4 6 5\n");
        zs_scene *scene =
            load(&own, pose == 0 ? "thickness = 2, tolerance = 0.1" : "thickness = 2");
        double margin = pose == 0 ? 0.25 : 1e-4;
        assert_int_equal(scene->warning_count, 0);
        assert_near(value_at(&own, scene, 4, 5, 4), 3, margin);
        assert_near(value_at(&own, scene, 4, 5, -0.5), -0.5, margin);
        assert_near(value_at(&own, scene, -0.5, 5, 4), -0.5, margin);
        assert_near(value_at(&own, scene, 13, 14, 0), 4, margin);
        zs_scene_destroy(scene);
    }
}

// Three quarters of a ring, 5 high, whose top and bottom are one face each.
static void concave_faces_have_any_number_of_corners(void **state) {
    (void)state;
    for (int steps = 30; steps <= 3000; steps *= 10) {
        model own = posed(steps / 100 + 1);
        int count = 2 * steps;
        for (int i = 0; i < 2 * count; i++) {
            int along = i % count;
            double angle = 1.5 * M_PI * (along < steps ? along : count - 1 - along) / (steps - 1);
            double radius = along < steps ? 20 : 14;
            add_vertex(&own, radius * cos(angle), radius * sin(angle), i < count ? 0 : 5);
        }
        for (int i = 0; i < 2 * count; i++) {
            zs_text_format(&own.obj, i % count ? " %d" : "\nf %d", i < count ? count - i : i + 1);
        }
        for (int i = 0; i < count; i++) {
            int next = (i + 1) % count;
            zs_text_format(&own.obj, "\nf %d %d %d %d", i + 1, next + 1, next + count + 1,
                           i + count + 1);
        }
        zs_scene *scene = load(&own, "tolerance = 0");
        for (int i = 1; i < 47; i++) {
            assert_near(value_at(&own, scene, 12 * cos(i * 0.1), 12 * sin(i * 0.1), 5), 2, 0.06);
            assert_near(value_at(&own, scene, 17 * cos(i * 0.1), 17 * sin(i * 0.1), 6), 1, 1e-4);
        }
        assert_true(value_at(&own, scene, 12, -12, 0) > 11);
        zs_scene_destroy(scene);
    }
}

// A disc 300 across of over 10,000 triangles, with a ring of this width and height on its top.
static zs_op op_of_disc(int pose, double width, double height) {
    enum {
        STEPS = 900,
        RINGS = 6
    };
    const double profile[RINGS][2] = {{150, 0},          {150, 20},
                                      {90 + width, 20},  {90 + width, 20 + height},
                                      {90, 20 + height}, {90, 20}};
    model own = posed(pose);
    for (int i = 0; i < STEPS * RINGS; i++) {
        const double *at = profile[i / STEPS];
        double angle = 2 * M_PI * (i % STEPS) / STEPS;
        add_vertex(&own, at[0] * cos(angle), at[0] * sin(angle), at[1]);
    }
    for (int i = 0; i < STEPS * (RINGS - 1); i++) {
        int next = i - i % STEPS + (i + 1) % STEPS;
        zs_text_format(&own.obj, "f %d %d %d %d\n", i + 1, next + 1, next + STEPS + 1,
                       i + STEPS + 1);
    }
    for (int i = 0; i < 2 * STEPS; i++) {
        zs_text_format(&own.obj, i % STEPS ? " %d" : "\nf %d",
                       i < STEPS ? STEPS - i : STEPS * (RINGS - 2) + i + 1);
    }
    zs_scene *scene = load(&own, "");
    zs_op op = scene->shape->op;
    zs_scene_destroy(scene);
    return op;
}

static void thin_detail_is_not_sampled_away(void **state) {
    (void)state;
    assert_int_equal(op_of_disc(0, 0.4, 10), ZS_OP_TRIANGLES);
    assert_int_equal(op_of_disc(1, 0.3, -2), ZS_OP_TRIANGLES);
    assert_int_equal(op_of_disc(2, 10, -0.2), ZS_OP_TRIANGLES);
    assert_int_equal(op_of_disc(6, 20, 10), ZS_OP_SAMPLED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_are_one_with_no_hidden_faces),
        cmocka_unit_test(only_an_enclosed_body_is_a_cavity),
        cmocka_unit_test(mirrored_halves_are_one),
        cmocka_unit_test(a_body_that_crosses_itself_has_no_hidden_faces),
        cmocka_unit_test(two_sided_faces_keep_their_cavity),
        cmocka_unit_test(united_bodies_are_sampled_and_meshed),
        cmocka_unit_test(a_surface_takes_a_thickness),
        cmocka_unit_test(concave_faces_have_any_number_of_corners),
        cmocka_unit_test(thin_detail_is_not_sampled_away),
    };
    return cmocka_run_group_tests(tests, zs_enter_scratch_folder, zs_leave_scratch_folder);
}
