// An acute edge is thinner than a cell, so the grid finds it in scraps, whose creases may run
// through each other. This takes back the vertices of such creases, which leaves the edge blunt.
#include <stdlib.h>

#include "common/ranges.h"
#include "finish/folds.h"
#include "finish/lookout.h"
#include "finish/steps.h"

enum {
    MOST_ROUNDS = 24
};

// The cost of a collapse is its length in cells and its triangles' faults, and this if they cross.
static const float crossing_cost = 20;

// In cells. Longer edges were simplified with the slab below, and a collapse would move a whole
// face.
static const float longest_edge = 8;

typedef struct untangler {
    const zs_draft *draft;
    bool *is_crowded;
    zs_lookout lookout;
    ZS_ARRAY(bool) crosses; // For each watched triangle.
} untangler;

static void look_for_crossing(void *context, size_t item) {
    const untangler *work = context;
    work->crosses.items[item] =
        zs_triangle_crosses(&work->lookout, work->lookout.watched.items[item]);
}

static float cost_of(const untangler *work, const zs_ring *ring) {
    const zs_draft *draft = work->draft;
    if (!zs_draft_is(draft, ring->rim[0], ZS_VERTEX_RIPE) || !zs_draft_can_collapse(draft, ring) ||
        zs_folds_after_collapse(draft, ring) > zs_folds_in_ring(draft, ring)) {
        return ZS_FORBIDDEN;
    }
    float cost = zs_xyz_length(zs_draft_offset(draft, ring->centre, ring->rim[0]));
    for (int i = 1; i < ring->count - 1; i++) {
        cost += zs_fault_of(draft, ring->rim[0], ring->rim[i], ring->rim[i + 1]);
    }
    return cost + (zs_collapse_crosses(&work->lookout, ring) ? crossing_cost : 0);
}

static bool is_small(const zs_draft *draft, const zs_ring *ring) {
    bool small = true;
    for (int i = 0; i < ring->count; i++) {
        small &= zs_xyz_length(zs_draft_offset(draft, ring->centre, ring->rim[i])) <= longest_edge;
    }
    return small;
}

// Replaces `best` with any cheaper collapse of the vertex.
static void weigh_collapses(const untangler *work, uint32_t vertex, zs_ring *best, float *least) {
    zs_ring around;
    if (!zs_draft_is(work->draft, vertex, ZS_VERTEX_CREASE) ||
        !zs_draft_is(work->draft, vertex, ZS_VERTEX_RIPE) ||
        !zs_draft_ring(work->draft, vertex, &around) || !is_small(work->draft, &around)) {
        return;
    }
    for (int i = 0; i < around.count; i++) {
        zs_ring ring;
        bool has_ring = zs_draft_ring_from(work->draft, around.spokes[i], &ring);
        float cost = has_ring ? cost_of(work, &ring) : ZS_FORBIDDEN;
        if (cost < *least) {
            *best = ring;
            *least = cost;
        }
    }
}

// Returns whether the triangle still crossed another, and lost a corner.
static bool take_back_corner(const untangler *work, uint32_t triangle, float most_cost) {
    const uint32_t *corners = zs_draft_triangle(work->draft, triangle);
    if (corners[0] == ZS_NO_INDEX || !zs_triangle_crosses(&work->lookout, triangle)) {
        return false;
    }
    zs_ring best = {0};
    for (int i = 0; i < 3; i++) {
        weigh_collapses(work, corners[i], &best, &most_cost);
    }
    if (best.count > 0) {
        work->is_crowded[best.rim[0]] = true;
        zs_draft_collapse(work->draft, &best);
    }
    return best.count > 0;
}

static bool take_back_corners(const untangler *work, float most_cost) {
    bool changed = false;
    for (size_t i = 0; i < work->lookout.watched.count; i++) {
        changed |= work->crosses.items[i] &&
                   take_back_corner(work, work->lookout.watched.items[i], most_cost);
    }
    return changed;
}

bool zs_untangle(zs_workshop *shop, zs_leeway leeway, zs_error *error) {
    untangler work = {&shop->draft, leeway.is_crowded,
                      .lookout = {shop, .is_crowded = leeway.is_crowded}};
    bool done = true;
    bool changed = true;
    for (int round = 0; done && changed && round < MOST_ROUNDS; round++) {
        done = (zs_lookout_refresh(&work.lookout) &&
                zs_array_reserve(&work.crosses, work.lookout.watched.count + 1)) ||
               zs_fail_memory(error);
        if (done) {
            zs_for_each(shop->threads, work.lookout.watched.count, look_for_crossing, &work);
            changed = take_back_corners(&work, crossing_cost);
            changed |= take_back_corners(&work, ZS_FORBIDDEN);
        }
    }
    zs_lookout_free(&work.lookout);
    free(work.crosses.items);
    return done;
}
