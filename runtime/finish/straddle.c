#include <stdlib.h>

#include "common/ranges.h"
#include "finish/crossing.h"
#include "finish/planes.h"
#include "finish/steps.h"

enum {
    ROUNDS = 2,
    READINGS_PER_TRIANGLE = 7,
    BATCH = 1 << 14,
};

// The weights of a triangle's corners. The first three points give the exact mean of any quadratic;
// the rest are where the distance is likely to be largest.
static const double reading_places[READINGS_PER_TRIANGLE][3] = {
    {4, 1, 1}, {1, 4, 1}, {1, 1, 4}, {3, 3, 0}, {0, 3, 3}, {3, 0, 3}, {2, 2, 2},
};

// How one triangle lies against the surface.
typedef struct fit {
    uint32_t triangle;
    float mean;    // Of the signed distance, over its area.
    float largest; // Of the unsigned distance.
    float allowed; // For that, after a move.
    zs_vector facing;
    unsigned folds; // Before a move.
    bool stale;
    bool untested; // For crossing.
    bool crosses;  // Another triangle, after a move.
} fit;

typedef struct straddler {
    zs_workshop *shop;
    zs_draft *draft;
    const float *allowances;
    zs_lookout lookout;
    ZS_ARRAY(fit) fits;
    uint32_t *fit_of; // For each triangle.
    ZS_ARRAY(uint32_t) movers;
    float (*elsewhere)[3]; // For each mover, the position that it does not have now.
    uint32_t *mover_of;    // For each vertex that has moved in this round, or ZS_NO_INDEX.
    zs_readings readings;
} straddler;

static bool add_readings(straddler *work, const fit *entry) {
    const uint32_t *corners = zs_draft_triangle(work->draft, entry->triangle);
    bool fits = true;
    for (int i = 0; fits && i < READINGS_PER_TRIANGLE; i++) {
        zs_vector point = {0, 0, 0};
        for (int corner = 0; corner < 3; corner++) {
            point = zs_vector_along(point, zs_draft_position(work->draft, corners[corner]),
                                    reading_places[i][corner] / 6);
        }
        fits = zs_readings_add(&work->readings, point);
    }
    return fits;
}

static void take_readings(const zs_draft *draft, fit *entry, const zs_reading *readings) {
    zs_vector facing =
        zs_vector_unit(zs_draft_facing(draft, zs_draft_triangle(draft, entry->triangle)));
    entry->mean = 0;
    for (int i = 0; i < 3; i++) {
        // Beside a crease, the nearest face may not be this triangle's.
        if (zs_vector_dot(zs_reading_normal(&readings[i]), facing) > 0.7) {
            entry->mean += readings[i].distance / 3;
        }
    }
    entry->largest = 0;
    for (int i = 0; i < READINGS_PER_TRIANGLE; i++) {
        entry->largest = fmaxf(entry->largest, fabsf(readings[i].distance));
    }
    entry->stale = false;
}

static bool measure_stale(straddler *work, zs_error *error) {
    for (size_t first = 0; first < work->fits.count; first += BATCH) {
        fit *end = work->fits.items +
                   (work->fits.count - first < BATCH ? work->fits.count : first + BATCH);
        work->readings.count = 0;
        for (fit *entry = work->fits.items + first; entry < end; entry++) {
            if (entry->stale && !add_readings(work, entry)) {
                return zs_fail_memory(error);
            }
        }
        if (!zs_probe_read(&work->shop->probe, work->readings.items, work->readings.count, error)) {
            return false;
        }
        size_t next = 0;
        for (fit *entry = work->fits.items + first; entry < end; entry++) {
            if (entry->stale) {
                take_readings(work->draft, entry,
                              work->readings.items + READINGS_PER_TRIANGLE * next++);
            }
        }
    }
    return true;
}

static void plan_move(void *context, size_t mover) {
    const straddler *work = context;
    uint32_t vertex = work->movers.items[mover];
    zs_planes planes = {0};
    zs_ring ring;
    int count = zs_draft_ring(work->draft, vertex, &ring) ? ring.count : 0;
    for (int i = 0; i < count; i++) {
        const fit *entry = &work->fits.items[work->fit_of[ring.spokes[i] / 3]];
        double weight = sqrt(zs_vector_length(entry->facing));
        zs_planes_add(&planes, zs_vector_unit(entry->facing), -entry->mean, weight);
    }
    zs_vector move = zs_planes_solve(&planes);
    double length = zs_vector_length(move);
    double most = 0.95 * work->allowances[vertex] / ROUNDS;
    double share = !(length > 0.01 * most && isfinite(length)) ? 0 : fmin(1, most / length);
    zs_vector position = zs_draft_position(work->draft, vertex);
    zs_vector_store(work->elsewhere[mover], 0,
                    share > 0 ? zs_vector_along(position, move, share) : position);
}

// Swaps the vertex's two positions.
static void swap_position(straddler *work, uint32_t mover) {
    uint32_t vertex = work->movers.items[mover];
    zs_vertex *moving = &work->draft->vertices[vertex];
    zs_vector here = zs_draft_position(work->draft, vertex);
    zs_vector there = zs_vector_load(work->elsewhere[mover], 0);
    zs_ring ring;
    if (zs_vector_distance(here, there) == 0 || !zs_draft_ring(work->draft, vertex, &ring)) {
        return;
    }
    zs_vector_store(moving->position, 0, there);
    zs_vector_store(work->elsewhere[mover], 0, here);
    moving->flags |= ZS_VERTEX_MOVED;
    work->mover_of[vertex] = work->mover_of[vertex] == mover ? ZS_NO_INDEX : mover;
    for (int i = 0; i < ring.count; i++) {
        fit *entry = &work->fits.items[work->fit_of[ring.spokes[i] / 3]];
        entry->stale = entry->untested = true;
    }
}

// Returns whether any of the triangle's corners had moved.
static bool take_back(straddler *work, uint32_t triangle) {
    const uint32_t *corners = zs_draft_triangle(work->draft, triangle);
    bool undone = false;
    for (int corner = 0; corner < 3; corner++) {
        if (work->mover_of[corners[corner]] != ZS_NO_INDEX) {
            swap_position(work, work->mover_of[corners[corner]]);
            undone = true;
        }
    }
    return undone;
}

// Returns whether any move was taken back.
static bool undo_harm(straddler *work) {
    bool undone = false;
    for (size_t i = 0; i < work->fits.count; i++) {
        const fit *entry = &work->fits.items[i];
        const uint32_t *corners = zs_draft_triangle(work->draft, entry->triangle);
        zs_vector facing = zs_vector_unit(zs_draft_facing(work->draft, corners));
        if (entry->stale || (entry->largest <= entry->allowed &&
                             !(zs_folded_sides(work->draft, entry->triangle) & ~entry->folds) &&
                             zs_vector_dot(facing, zs_vector_unit(entry->facing)) > 0.9)) {
            continue;
        }
        undone |= take_back(work, entry->triangle);
    }
    return undone;
}

static void look_for_crossing(void *context, size_t item) {
    const straddler *work = context;
    fit *entry = &work->fits.items[item];
    entry->crosses = entry->untested && zs_triangle_crosses(&work->lookout, entry->triangle);
    entry->untested = false;
}

static void retest_moved(straddler *work) {
    for (size_t i = 0; i < work->fits.count; i++) {
        fit *entry = &work->fits.items[i];
        const uint32_t *corners = zs_draft_triangle(work->draft, entry->triangle);
        for (int corner = 0; corner < 3; corner++) {
            entry->untested |= work->mover_of[corners[corner]] != ZS_NO_INDEX;
        }
    }
}

// Returns whether any triangle crossed.
static bool undo_crossings(straddler *work) {
    zs_for_each(work->shop->threads, work->fits.count, look_for_crossing, work);
    bool any = false;
    bool is_others_fault = false;
    for (size_t i = 0; i < work->fits.count; i++) {
        const fit *entry = &work->fits.items[i];
        any |= entry->crosses;
        is_others_fault |= entry->crosses && !take_back(work, entry->triangle) && !entry->untested;
    }
    // It is back where it began, and another has moved into that place.
    if (is_others_fault) {
        retest_moved(work);
    }
    return any;
}

// Taking back one move may make another harmful.
static bool keep_harmless_moves(straddler *work, zs_error *error) {
    while (measure_stale(work, error)) {
        if (undo_harm(work)) {
            continue;
        }
        if (!zs_lookout_refresh(&work->lookout)) {
            return zs_fail_memory(error);
        }
        if (!undo_crossings(work)) {
            return true;
        }
    }
    return false;
}

static bool run_round(straddler *work, zs_error *error) {
    for (size_t i = 0; i < work->fits.count; i++) {
        fit *entry = &work->fits.items[i];
        const uint32_t *corners = zs_draft_triangle(work->draft, entry->triangle);
        const float *allowances = work->allowances;
        float least =
            fminf(allowances[corners[0]], fminf(allowances[corners[1]], allowances[corners[2]]));
        entry->facing = zs_draft_facing(work->draft, corners);
        entry->folds = zs_folded_sides(work->draft, entry->triangle);
        entry->allowed = fmaxf(entry->largest, 0.8F * least);
    }
    zs_for_each(work->shop->threads, work->movers.count, plan_move, work);
    for (uint32_t mover = 0; mover < work->movers.count; mover++) {
        work->mover_of[work->movers.items[mover]] = ZS_NO_INDEX;
        swap_position(work, mover);
    }
    return keep_harmless_moves(work, error);
}

// A vertex moves only once: as the first of its triangles is written, which locks it.
static bool is_due(const straddler *work, uint32_t vertex) {
    zs_ring ring;
    if (!zs_draft_is(work->draft, vertex, ZS_VERTEX_RIPE) ||
        !zs_draft_ring(work->draft, vertex, &ring)) {
        return false;
    }
    bool due = false;
    for (int i = 0; i < ring.count; i++) {
        due |= !zs_is_held(work->shop, ring.spokes[i] / 3);
    }
    return due;
}

static bool list_survivors(straddler *work) {
    const zs_draft *draft = work->draft;
    work->fit_of = malloc((draft->triangle_count + 1) * sizeof *work->fit_of);
    work->mover_of = malloc((draft->vertex_count + 1) * sizeof *work->mover_of);
    bool fits = work->fit_of && work->mover_of;
    for (uint32_t triangle = 0; fits && triangle < draft->triangle_count; triangle++) {
        work->fit_of[triangle] = (uint32_t)work->fits.count;
        fits = zs_draft_triangle(draft, triangle)[0] == ZS_NO_INDEX ||
               zs_array_push(&work->fits, (fit){.triangle = triangle, .stale = true});
    }
    for (uint32_t vertex = 0; fits && vertex < draft->vertex_count; vertex++) {
        work->mover_of[vertex] = ZS_NO_INDEX;
        fits = !is_due(work, vertex) || zs_array_push(&work->movers, vertex);
    }
    work->elsewhere = malloc((work->movers.count + 1) * sizeof *work->elsewhere);
    return fits && work->elsewhere;
}

bool zs_straddle(zs_workshop *shop, zs_leeway leeway, double *deviation, zs_error *error) {
    straddler work = {.shop = shop,
                      .draft = &shop->draft,
                      .allowances = leeway.allowances,
                      .lookout = {.shop = shop}};
    shop->probe.stage = "fitting";
    shop->probe.fraction = 0;
    bool done = (list_survivors(&work) || zs_fail_memory(error)) && measure_stale(&work, error);
    for (int round = 0; done && round < ROUNDS; round++) {
        shop->probe.fraction = (double)round / ROUNDS;
        done = run_round(&work, error);
    }
    for (size_t i = 0; done && i < work.fits.count; i++) {
        const fit *entry = &work.fits.items[i];
        if (shop->fates[entry->triangle] & ZS_TO_WRITE && isfinite(entry->largest)) {
            *deviation = fmax(*deviation, entry->largest);
        }
    }
    zs_lookout_free(&work.lookout);
    free(work.fits.items);
    free(work.fit_of);
    free(work.movers.items);
    free(work.elsewhere);
    free(work.mover_of);
    free(work.readings.items);
    return done;
}
