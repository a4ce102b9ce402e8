#include "engine/geometry/tables/discs.h"

#include <stdlib.h>

#include "engine/base/parallel.h"
#include "engine/base/vector.h"
#include "engine/model/arithmetic/triangles.h"

enum {
    LEAST_FOR_THREADS = 8192, // Triangles.
    TASKS_IN_LEVEL = 8,
};

static zs_vector mean_normal(const float *first, const float *end) {
    zs_vector sum = {0};
    for (const float *triangle = first; triangle < end; triangle += ZS_TRIANGLE_SIZE) {
        sum = zs_vector_add(sum, zs_vector_load(triangle, 3));
    }
    return zs_vector_unit(sum);
}

// It is a little too large, for the rounding in zs_disc_gap.
static void fit_disc(const float *box, const float *first, const float *end, float *disc) {
    zs_vector axis = mean_normal(first, end);
    zs_vector middle =
        zs_vector_scale(zs_vector_add(zs_vector_load(box, 0), zs_vector_load(box, 1)), 0.5);
    double low = INFINITY;
    double high = -INFINITY;
    double widest = 0;
    for (const float *triangle = first; triangle < end; triangle += ZS_TRIANGLE_SIZE) {
        for (int i = 0; i < 3; i++) {
            zs_vector offset = zs_vector_subtract(zs_vector_load(triangle, i), middle);
            double height = zs_vector_dot(offset, axis);
            double out = zs_vector_dot(offset, offset) - height * height;
            low = height < low ? height : low;
            high = height > high ? height : high;
            widest = out > widest ? out : widest;
        }
    }
    zs_vector_store(disc, 0, zs_vector_add(middle, zs_vector_scale(axis, (low + high) / 2)));
    zs_vector_store(disc + ZS_DISC_AXIS, 0, axis);
    double squared_size = widest + (high - low) * (high - low);
    disc[ZS_DISC_RADIUS] = (float)sqrt(widest + ZS_ROUNDING * squared_size);
    disc[ZS_DISC_HALF_HEIGHT] = (float)((high - low) / 2 + ZS_ROUNDING * sqrt(squared_size));
}

static bool fit_task(void *table, size_t task, int worker) {
    (void)worker;
    size_t level = task / TASKS_IN_LEVEL;
    size_t part =
        TASKS_IN_LEVEL + task % TASKS_IN_LEVEL; // Level n runs from node 2^n to twice that.
    size_t end = ((part + 1) << level) / TASKS_IN_LEVEL;
    const float *items = zs_hierarchy_items(table);
    int height = (int)((const float *)table)[ZS_HIERARCHY_DEPTH] - (int)level;
    for (unsigned node = (part << level) / TASKS_IN_LEVEL; node < end; node++) {
        fit_disc(zs_hierarchy_box(table, node),
                 items + ZS_TRIANGLE_SIZE * zs_hierarchy_first(table, node << height),
                 items + ZS_TRIANGLE_SIZE * zs_hierarchy_first(table, (node + 1) << height),
                 (float *)zs_triangles_discs(table) + ZS_DISC_SIZE * node);
    }
    return true;
}

bool zs_add_discs(zs_table_builder *table, zs_error *error) {
    size_t count = table->count + (size_t)zs_hierarchy_leaves(table->numbers) * 2 * ZS_DISC_SIZE;
    float *numbers = realloc(table->numbers, count * sizeof *numbers);
    if (!numbers) {
        return zs_fail_memory(error);
    }
    memset(numbers + table->count, 0, ZS_DISC_SIZE * sizeof *numbers); // There is no node 0.
    table->numbers = numbers;
    table->count = count;
    int threads = numbers[ZS_HIERARCHY_COUNT] < LEAST_FOR_THREADS ? 1 : 0;
    size_t levels = (size_t)numbers[ZS_HIERARCHY_DEPTH] + 1;
    return zs_parallel_for(threads, levels * TASKS_IN_LEVEL, fit_task, numbers);
}
