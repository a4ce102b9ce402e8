// Every operation, on one back end, against the reference evaluator: values agree, gradients are
// finite and match differences, intervals hold the samples, and bounds hold the solid.
#include <stdlib.h>

#include "engine/base/box.h"
#include "engine/model/evaluate/intervals.h"
#include "engine/model/evaluate/reference.h"
#include "support/backends.h"
#include "support/examples.h"
#include "support/random_scene.h"
#include "support/random_tree.h"
#include "support/scenes.h"

enum {
    POINTS = 300,
    STENCIL = 7, // A point, and one on either side of it along each axis.
};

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
static void check_scene(zs_backend *backend, zs_scene *scene, const char *text, bool *was_run) {
    static samples taken;
    zs_grid grid;
    zs_steps steps;
    assert_true(zs_fitted_grid(scene->shape, 56, &grid, NULL));
    assert_true(zs_steps_create(scene->shape, &steps, NULL));
    zs_test_note_operations(scene->shape, was_run);
    taken.text = text;
    take_samples(backend, scene->shape, &grid.bounds, &taken);
    check_values_and_gradients(&taken);
    check_intervals_and_bounds(&steps, &grid.bounds, &taken);
    check_culling(backend, scene->shape, &grid);
    free(steps.items);
    zs_scene_destroy(scene);
}

static void every_operation_conforms(void **state) {
    bool was_run[ZS_OP_COUNT] = {0};
    for (size_t i = 0; zs_test_example_text(i); i++) {
        const char *text = zs_test_example_text(i);
        check_scene(*state, zs_test_example(text), text, was_run);
    }
    const char *tape = ZS_SOURCE_FOLDER "/tests/fuzz/every_opcode.vm";
    check_scene(*state, zs_scene_load(tape, NULL, NULL), tape, was_run);
    zs_test_require_every_operation(was_run);
}

int main(int count, char **arguments) {
    zs_backend *backend = zs_test_backend(count > 1 ? arguments[1] : NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_operation_conforms, backend)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_backend_close(backend);
    return failures;
}
