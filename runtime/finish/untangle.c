// Where the grid does not resolve the solid, sharpening and mending can push triangles through each
// other. This edits them in rounds until they come apart, which leaves the place blunt.
#include <stdlib.h>

#include "common/ranges.h"
#include "draft/offers.h"
#include "finish/loosen.h"
#include "finish/steps.h"

enum {
    MOST_ROUNDS = 72,
    CREASE_ROUNDS = 2,
    CYCLE = 6, // Of rounds.
};

typedef struct untangler {
    const zs_draft *draft;
    bool *is_crowded;
    uint8_t *due; // For each vertex, how many rounds have to look at its triangles.
    zs_lookout lookout;
    ZS_ARRAY(bool) crosses; // For each watched triangle.
    int round;
    size_t crossing; // How many triangles were, when last looked for.
} untangler;

static void look_for_crossing(void *context, size_t item) {
    const untangler *work = context;
    uint32_t triangle = work->lookout.watched.items[item];
    const uint32_t *corners = zs_draft_triangle(work->draft, triangle);
    bool is_due = false;
    for (int i = 0; i < 3; i++) {
        is_due |= work->due[corners[i]] > work->round;
    }
    work->crosses.items[item] = is_due &&
                                !(zs_draft_flags(work->draft, corners, 3) & ZS_VERTEX_UNMENDABLE) &&
                                zs_triangle_crosses(&work->lookout, triangle);
}

static void look_again(const untangler *work, const uint32_t *vertices, int count) {
    for (int i = 0; i < count; i++) {
        work->is_crowded[vertices[i]] = true;
        work->due[vertices[i]] = (uint8_t)(work->round + 2);
    }
}

// Shrinking takes out most crossings. After that it only shakes up what counting is stuck on.
static zs_tactic tactic_of_round(int round) {
    if (round < CREASE_ROUNDS) {
        return ZS_SHRINK_CREASES;
    }
    return round < CYCLE || round % CYCLE == 0 ? ZS_SHRINK_ANY : ZS_COUNT_CROSSINGS;
}

// An earlier edit of this round may have removed the triangle, or freed it.
static void loosen(const untangler *work, uint32_t triangle) {
    const uint32_t *corners = zs_draft_triangle(work->draft, triangle);
    if (corners[0] == ZS_NO_INDEX) {
        return;
    }
    look_again(work, corners, 3);
    if (!zs_triangle_crosses(&work->lookout, triangle)) {
        return;
    }
    zs_edit edit = zs_loosening_edit(&work->lookout, triangle, tactic_of_round(work->round));
    zs_ring ring;
    if (edit.kind != ZS_NO_EDIT && zs_draft_ring_from(work->draft, edit.spoke, &ring)) {
        look_again(work, &ring.centre, 1);
        look_again(work, ring.rim, ring.count);
        zs_apply_edit(work->draft, &edit, &ring);
    }
}

static bool find_crossings(untangler *work) {
    const zs_lookout *lookout = &work->lookout;
    if (!zs_lookout_refresh(&work->lookout) ||
        !zs_array_reserve(&work->crosses, lookout->watched.count + 1)) {
        return false;
    }
    zs_for_each(lookout->shop->threads, lookout->watched.count, look_for_crossing, work);
    work->crossing = 0;
    for (size_t i = 0; i < lookout->watched.count; i++) {
        work->crossing += work->crosses.items[i];
    }
    return true;
}

static bool run_rounds(untangler *work, zs_error *error) {
    const zs_lookout *lookout = &work->lookout;
    for (;; work->round++) {
        if (!zs_progress_report(lookout->shop->probe.progress, "untangling",
                                (double)work->round / MOST_ROUNDS, error)) {
            return false;
        }
        if (!find_crossings(work)) {
            return zs_fail_memory(error);
        }
        if (work->crossing == 0 || work->round == MOST_ROUNDS) {
            return true;
        }
        for (size_t i = 0; i < lookout->watched.count; i++) {
            if (work->crosses.items[i]) {
                loosen(work, lookout->watched.items[i]);
            }
        }
    }
}

// Of two triangles that cross, one is at a vertex that is crowded or off its grid edge.
static bool mark_suspects(const untangler *work) {
    bool any = false;
    for (uint32_t vertex = 0; vertex < work->draft->vertex_count; vertex++) {
        work->due[vertex] =
            work->is_crowded[vertex] || zs_draft_is(work->draft, vertex, ZS_VERTEX_MOVED);
        any |= work->due[vertex];
    }
    return any;
}

bool zs_untangle(zs_workshop *shop, zs_leeway leeway, zs_error *error) {
    untangler work = {&shop->draft, leeway.is_crowded, calloc(shop->draft.vertex_count + 1, 1),
                      .lookout = {.shop = shop}};
    bool done =
        (work.due || zs_fail_memory(error)) && (!mark_suspects(&work) || run_rounds(&work, error));
    zs_lookout_free(&work.lookout);
    free(work.crosses.items);
    free(work.due);
    return done;
}
