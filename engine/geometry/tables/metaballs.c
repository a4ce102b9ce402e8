#include "engine/geometry/tables/metaballs.h"

#include "engine/geometry/tables/bvh.h"
#include "engine/model/arithmetic/metaballs.h"

static void write_ball(const void *balls, size_t index, float *item) {
    memcpy(item, (const float *)balls + ZS_METABALL_SIZE * index, ZS_METABALL_SIZE * sizeof *item);
}

static void bound_ball(const float *ball, float box[6]) {
    for (int axis = 0; axis < 3; axis++) {
        box[axis] = ball[axis] - ball[3];
        box[axis + 3] = ball[axis] + ball[3];
    }
}

bool zs_metaballs_table(const float *balls, size_t count, double softness, zs_table_builder *table,
                        zs_error *error) {
    zs_items items = {balls, count, ZS_METABALL_SIZE, write_ball, bound_ball, "balls"};
    if (!zs_table_build_bvh(&items, table, error)) {
        return false;
    }
    // Each ball may be left out of the sum, or round it.
    double sum_error = ((double)count + 16) * 2 * exp(-ZS_METABALL_REACH);
    table->numbers[ZS_HIERARCHY_SLACK] += (float)(softness * sum_error);
    table->numbers[ZS_HIERARCHY_SETTING] = (float)softness;
    for (int axis = 0; axis < 3; axis++) {
        table->box.low[axis] -= softness * log((double)count);
        table->box.high[axis] += softness * log((double)count);
    }
    return true;
}
