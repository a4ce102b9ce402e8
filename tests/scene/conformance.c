// Every operation, on one back end, against the reference evaluator: values agree, gradients are
// finite and match differences, intervals hold the samples, and bounds hold the solid.
#include <stdlib.h>

#include "engine/base/box.h"
#include "engine/model/evaluate/intervals.h"
#include "engine/model/evaluate/reference.h"
#include "engine/script/call.h"
#include "support/backends.h"
#include "support/random_scene.h"
#include "support/random_tree.h"
#include "support/scenes.h"

enum {
    POINTS = 300,
    STENCIL = 7, // A point, and one on either side of it along each axis.
};

// For the operations that no example in the reference uses, and a taper whose scale falls to 0.
static const char *const MORE_SCENES[] = {
    "return loft(circle(9), circle(6) - circle(2), 9)",
    "return intersection { box(9), sphere(6), fillet = 1 } + union {}",
    "return union { box(9), sphere(5):move(4, 0, 0), chamfer = 1 }",
    "return union { cylinder(6, 2), cylinder(6, 9) * box(20, 2, 9), fillet = 2 }",
    "return (rect(9, 3) + rect(3, 9)):shell(1):extrude(4)",
    "return struts(6, 1.5) * box(13) + struts(6, 1, { cell = 'bcc' }) * sphere(6)",
    "return box(10, 8, 12):taper(0, 1, 12)",
    ("return sphere(6):displace(function(x, y, z)"
     "  return (math.tanh(x) + math.fmod(y, 3) + math.abs(z) ^ 0.7 + math.asin(math.sin(x) / 2)"
     "    + math.acos(y / 99) + (2 - x) * y / 99) / 9 end)"),
};

typedef struct suite {
    zs_backend *backend;
    bool was_run[ZS_OP_COUNT];
} suite;

typedef struct samples {
    const char *text;
    double step;
    float points[POINTS][3];
    float values[POINTS];
    float gradients[POINTS][3];
    double exact[POINTS][STENCIL];
} samples;

static void take_samples(zs_backend *backend, const zs_node *shape, const zs_box *box,
                         samples *taken) {
    static double stencils[POINTS][STENCIL][3];
    int longest = zs_box_longest_axis(box);
    double size = box->high[longest] - box->low[longest];
    uint64_t seed = 0;
    taken->step = 1e-4 * size;
    for (int i = 0; i < POINTS; i++) {
        for (int axis = 0; axis < 3; axis++) {
            float place = (float)zs_random_between(&seed, box->low[axis] - size / 9,
                                                   box->high[axis] + size / 9);
            taken->points[i][axis] =
                i == 0 ? 0 : place; // Many formulas are singular at the origin.
            for (int j = 0; j < STENCIL; j++) {
                int side = (j == 2 * axis + 1) - (j == 2 * axis + 2);
                stencils[i][j][axis] = taken->points[i][axis] + side * taken->step;
            }
        }
    }
    zs_field *field = zs_field_create(
        backend, shape, &(zs_field_options){.evaluator = ZS_EVALUATOR_COMPILED}, NULL);
    assert_true(field && zs_field_evaluate(field, taken->points[0], POINTS, taken->values,
                                           taken->gradients[0], NULL));
    assert_true(zs_reference_evaluate(shape, stencils[0][0], (size_t)POINTS * STENCIL,
                                      taken->exact[0], NULL));
    zs_field_destroy(field);
}

// Rounding moves a point a little, so allow a tenth of what the field does across the stencil.
static double tolerance_at(const samples *taken, int point) {
    const double *exact = taken->exact[point];
    double change = taken->step;
    for (int j = 1; j < STENCIL; j++) {
        change = fmax(change, fabs(exact[j] - exact[0]));
    }
    return change / 10 + 1e-5 * fabs(exact[0]);
}

static void check_values_and_gradients(const samples *taken) {
    int smooth_places = 0;
    for (int i = 0; i < POINTS; i++) {
        const double *exact = taken->exact[i];
        if (i > 0 && !(fabs(taken->values[i] - exact[0]) <= tolerance_at(taken, i))) {
            fail_msg("value %g, not %g, in: %s", taken->values[i], exact[0], taken->text);
        }
        for (int axis = 0; axis < 3; axis++) {
            double ahead = (exact[2 * axis + 1] - exact[0]) / taken->step;
            double behind = (exact[0] - exact[2 * axis + 2]) / taken->step;
            double slope = taken->gradients[i][axis];
            bool is_smooth = i > 0 && fabs(ahead - behind) < 0.01 * (1 + fabs(ahead));
            if (!isfinite(slope) || (is_smooth && fabs(slope - ahead) > 0.03 * (1 + fabs(ahead)))) {
                fail_msg("slope %g, not %g, in: %s", slope, ahead, taken->text);
            }
            smooth_places += is_smooth;
        }
    }
    assert_true(smooth_places > 2 * POINTS);
}

static void check_intervals_and_bounds(const zs_steps *steps, const zs_box *bounds,
                                       const samples *taken) {
    zs_step_intervals *intervals = calloc(steps->count, sizeof *intervals);
    uint64_t seed = 0;
    for (int i = 0; i < POINTS; i++) {
        zs_box box;
        double reach = taken->step * pow(10, zs_random_between(&seed, 0, 4));
        for (int axis = 0; axis < 3; axis++) {
            double place = taken->points[i][axis];
            box.low[axis] = place - zs_random_between(&seed, 0, reach);
            box.high[axis] = place + zs_random_between(&seed, 0, reach);
            assert_true(taken->exact[i][0] >= 0 ||
                        (place >= bounds->low[axis] && place <= bounds->high[axis]));
        }
        zs_interval interval = zs_steps_bound(steps, &box, intervals);
        double slack = tolerance_at(taken, i);
        if (!(interval.low - slack <= taken->values[i] &&
              taken->values[i] <= interval.high + slack)) {
            fail_msg("%g is outside %g to %g in: %s", taken->values[i], interval.low, interval.high,
                     taken->text);
        }
    }
    free(intervals);
}

// The back end's own intervals are right if dropping bricks and branches by them changes nothing.
static void check_culling(zs_backend *backend, const zs_node *shape, const zs_grid *grid) {
    zs_field_options plain = {
        .evaluator = ZS_EVALUATOR_INTERPRETED, .no_culling = true, .no_pruning = true};
    zs_field_options tuned = {.evaluator = ZS_EVALUATOR_COMPILED};
    zs_mesh dense = zs_test_mesh(backend, shape, grid, &plain, NULL);
    assert_true(zs_test_valid(&dense) > 0);
    zs_test_same_mesh(zs_test_mesh(backend, shape, grid, &tuned, NULL), &dense);
    zs_mesh_free(&dense);
}

// Destroys the scene.
static void check_scene(suite *shared, zs_scene *scene, const char *text) {
    static samples taken;
    zs_grid grid;
    zs_steps steps;
    assert_true(zs_fitted_grid(scene->shape, 56, &grid, NULL));
    assert_true(zs_steps_create(scene->shape, &steps, NULL));
    for (size_t i = 1; i < steps.count; i++) {
        shared->was_run[steps.items[i].node->op] = true;
    }
    taken.text = text;
    take_samples(shared->backend, scene->shape, &grid.bounds, &taken);
    check_values_and_gradients(&taken);
    check_intervals_and_bounds(&steps, &grid.bounds, &taken);
    check_culling(shared->backend, scene->shape, &grid);
    free(steps.items);
    zs_scene_destroy(scene);
}

static void every_operation_conforms(void **state) {
    suite shared = {.backend = *state};
    for (size_t i = 0; i < zs_chapter_count; i++) {
        for (size_t j = 0; j < zs_chapters[i]->call_count; j++) {
            const char *text = zs_chapters[i]->calls[j].example;
            check_scene(&shared, zs_test_example(text), text);
        }
    }
    for (size_t i = 0; i < ZS_COUNT_OF(MORE_SCENES); i++) {
        check_scene(&shared, zs_test_example(MORE_SCENES[i]), MORE_SCENES[i]);
    }
    const char *tape = ZS_SOURCE_FOLDER "/tests/fuzz/every_opcode.vm";
    check_scene(&shared, zs_scene_load(tape, NULL, NULL), tape);
    for (int op = 0; op < ZS_OP_COUNT; op++) {
        bool is_lowered_transform = op == ZS_OP_MOVE || op == ZS_OP_PLACE || op == ZS_OP_RESCALE;
        if (!shared.was_run[op] && !is_lowered_transform) {
            fail_msg("no scene uses the operation %s", zs_operations[op].name);
        }
    }
}

int main(int count, char **arguments) {
    zs_backend *backend = zs_test_backend(count > 1 ? arguments[1] : NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_operation_conforms, backend)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_backend_close(backend);
    return failures;
}
