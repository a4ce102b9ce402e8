// Looks through the wall and across the gap at each vertex. While each side keeps within less than
// half the distance to the other, the two cannot cross.
#include <stdlib.h>

#include "finish/steps.h"

enum {
    MOST_DEPTHS = 16,
    BATCH = 1 << 16,
};

static const double share_of_gap = 0.4;
static const double bent_cosine = 0.85; // Between a triangle and the normal at a corner.

// In cells. The grid may bend sides this near toward each other.
static const double least_reach = 1.5;

// Reads at `depth` along each normal, which is inward when negative.
static bool look_along_normals(zs_workshop *shop, size_t first, size_t count, double depth,
                               zs_reading *readings, zs_leeway leeway, zs_error *error) {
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
            float *allowance = &leeway.allowances[first + i];
            *allowance = (float)fmin(*allowance, fmax(share_of_gap * gap, least));
            leeway.is_crowded[first + i] = true;
        }
    }
    return true;
}

// Where the mesh turns within one triangle, its sides are close with no gap to be seen between
// them. That includes creases, whose normals are zero.
static void mark_bends(const zs_draft *draft, bool *is_crowded) {
    for (uint32_t triangle = 0; triangle < draft->triangle_count; triangle++) {
        const uint32_t *corners = zs_draft_triangle(draft, triangle);
        if (corners[0] == ZS_NO_INDEX) {
            continue;
        }
        zs_vector facing = zs_vector_unit(zs_draft_facing(draft, corners));
        bool is_bent = false;
        for (int i = 0; i < 3; i++) {
            is_bent |= !(zs_vector_dot(facing, zs_draft_normal(draft, corners[i])) > bent_cosine);
        }
        for (int i = 0; i < 3; i++) {
            is_crowded[corners[i]] |= is_bent;
        }
    }
}

bool zs_find_leeway(zs_workshop *shop, zs_leeway leeway, zs_error *error) {
    size_t total = shop->draft.vertex_count;
    // Steps of a cell pass over nothing that the grid found. Nothing strays beyond the last.
    double reach = fmin(shop->tolerance / share_of_gap, MOST_DEPTHS * shop->cell);
    for (size_t vertex = 0; vertex < total; vertex++) {
        leeway.allowances[vertex] = (float)(share_of_gap * reach);
        // One from the slab below may have taken the place of a crowded one.
        leeway.is_crowded[vertex] = zs_draft_is(&shop->draft, vertex, ZS_VERTEX_RIPE);
    }
    mark_bends(&shop->draft, leeway.is_crowded);
    reach = fmax(reach, least_reach * shop->cell);
    int depths = (int)ceil(reach / shop->cell);
    zs_reading *readings = malloc((total < BATCH ? total + 1 : BATCH) * sizeof *readings);
    bool done = readings || zs_fail_memory(error);
    shop->probe.stage = "finding thin walls";
    for (size_t first = 0; done && first < total; first += BATCH) {
        size_t count = total - first < BATCH ? total - first : BATCH;
        shop->probe.fraction = (double)first / (double)total;
        for (int step = -depths; done && step <= depths; step++) {
            done = step == 0 || look_along_normals(shop, first, count, reach * step / depths,
                                                   readings, leeway, error);
        }
    }
    free(readings);
    return done;
}
