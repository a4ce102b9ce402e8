#include "engine/model/evaluate/reference.h"

#include <stdlib.h>

static bool evaluate_all(const zs_steps *steps, const double *points, size_t count, double *values,
                         zs_error *error) {
    zs_step_value *scratch = malloc(steps->list.count * sizeof *scratch);
    if (!scratch) {
        return zs_fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = zs_steps_evaluate(steps, &steps->list, &points[3 * i], scratch);
    }
    free(scratch);
    return true;
}

bool zs_reference_evaluate(const zs_node *shape, const double *points, size_t count, double *values,
                           zs_error *error) {
    zs_steps steps;
    bool done =
        zs_steps_create(shape, &steps, error) && evaluate_all(&steps, points, count, values, error);
    zs_steps_free(&steps);
    return done;
}
