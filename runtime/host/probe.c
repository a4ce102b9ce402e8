#include "runtime/host/probe.h"

#include <stdlib.h>

#include "runtime/host/backend.h"

enum {
    BATCH = 1 << 16
};

bool zs_readings_add(zs_readings *readings, zs_vector point) {
    return zs_array_push(readings,
                         (zs_reading){.point = {(float)point.x, (float)point.y, (float)point.z}});
}

static void interpret(zs_reading *reading, float value, zs_vector gradient) {
    double length = zs_vector_length(gradient);
    if (length > 0 && isfinite(length) && !isnan(value)) {
        reading->distance = (float)(value / length);
        reading->slope = (float)length;
        zs_vector_store(reading->normal, 0, zs_vector_scale(gradient, 1 / length));
    } else {
        reading->distance = value < 0 ? -INFINITY : INFINITY;
        reading->slope = 0;
        zs_vector_store(reading->normal, 0, (zs_vector){0, 0, 0});
    }
}

static void cut_off(zs_reading *reading, const zs_box *caps) {
    for (int axis = 0; axis < 3; axis++) {
        double below = caps->low[axis] - reading->point[axis];
        double above = reading->point[axis] - caps->high[axis];
        double beyond = below > above ? below : above;
        if (beyond > reading->distance) {
            reading->distance = (float)beyond;
            reading->slope = 0;
            zs_vector_store(reading->normal, 0, (zs_vector){0, 0, 0});
            reading->normal[axis] = below > above ? -1 : 1;
        }
    }
}

// A probe's few points never repay a compile, and are not the work that a caller asks about.
static bool evaluate_aside(zs_field *field, const float *points, size_t count, float *values,
                           float *gradients, zs_error *error) {
    zs_evaluator chosen = field->options.evaluator;
    zs_evaluator last_ran = field->info.last_ran;
    field->options.evaluator = ZS_EVALUATOR_INTERPRETED;
    bool done = zs_field_evaluate(field, points, count, values, gradients, error);
    field->options.evaluator = chosen;
    field->info.last_ran = last_ran;
    return done;
}

// `scratch` has room for seven numbers a reading.
static bool read_batch(const zs_probe *probe, zs_reading *readings, size_t count, float *scratch,
                       zs_error *error) {
    float *points = scratch;
    float *gradients = scratch + 3 * count;
    float *values = scratch + 6 * count;
    for (size_t i = 0; i < count; i++) {
        zs_vector_store(points, i, zs_reading_point(&readings[i]));
    }
    if (!zs_progress_report(probe->progress, probe->stage, probe->fraction, error) ||
        !evaluate_aside(probe->field, points, count, values, gradients, error)) {
        return false;
    }
    zs_box caps = zs_grid_caps(probe->grid);
    for (size_t i = 0; i < count; i++) {
        interpret(&readings[i], values[i], zs_vector_load(gradients, i));
        cut_off(&readings[i], &caps);
    }
    return true;
}

bool zs_probe_read(const zs_probe *probe, zs_reading *readings, size_t count, zs_error *error) {
    float *scratch = malloc((7 * (count < BATCH ? count : BATCH) + 1) * sizeof *scratch);
    bool done = scratch || zs_fail_memory(error);
    for (size_t first = 0; done && first < count; first += BATCH) {
        size_t size = count - first < BATCH ? count - first : BATCH;
        done = read_batch(probe, readings + first, size, scratch, error);
    }
    free(scratch);
    return done;
}
