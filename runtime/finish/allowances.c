// Looks through the wall and across the gap at each vertex. While each side keeps within less than
// half the distance to the other, the two cannot cross.
#include <stdlib.h>

#include "finish/steps.h"

enum {
    MOST_DEPTHS = 16,
    BATCH = 1 << 16,
};

static const double share_of_gap = 0.4;

// Reads at `depth` along each normal, which is inward when negative.
static bool look_along_normals(zs_workshop *shop, size_t first, size_t count, double depth,
                               zs_reading *readings, float *allowances, zs_error *error) {
    const zs_draft *draft = &shop->draft;
    for (size_t i = 0; i < count; i++) {
        zs_vector_store(readings[i].point, 0,
                        zs_vector_along(zs_draft_position(draft, first + i),
                                        zs_draft_normal(draft, first + i), depth));
    }
    if (!zs_probe_read(&shop->probe, readings, count, error)) {
        return false;
    }
    double least = 0.01 * fmin(shop->tolerance, shop->cell);
    for (size_t i = 0; i < count; i++) {
        bool crossed = (readings[i].distance < 0) != (depth < 0);
        if (crossed && !zs_draft_is(draft, first + i, ZS_VERTEX_CREASE)) {
            double gap = fabs(depth) - fabsf(readings[i].distance);
            allowances[first + i] =
                (float)fmin(allowances[first + i], fmax(share_of_gap * gap, least));
        }
    }
    return true;
}

bool zs_find_allowances(zs_workshop *shop, float *allowances, zs_error *error) {
    size_t total = shop->draft.vertex_count;
    // Steps of a cell pass over nothing that the grid found. Nothing strays beyond the last.
    double reach = fmin(shop->tolerance / share_of_gap, MOST_DEPTHS * shop->cell);
    int depths = (int)ceil(reach / shop->cell);
    for (size_t vertex = 0; vertex < total; vertex++) {
        allowances[vertex] = (float)(share_of_gap * reach);
    }
    zs_reading *readings = malloc((total < BATCH ? total + 1 : BATCH) * sizeof *readings);
    bool done = readings || zs_fail_memory(error);
    shop->probe.stage = "finding thin walls";
    for (size_t first = 0; done && first < total; first += BATCH) {
        size_t count = total - first < BATCH ? total - first : BATCH;
        shop->probe.fraction = (double)first / (double)total;
        for (int step = -depths; done && step <= depths; step++) {
            done = step == 0 || look_along_normals(shop, first, count, reach * step / depths,
                                                   readings, allowances, error);
        }
    }
    free(readings);
    return done;
}
