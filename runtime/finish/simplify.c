// Simplifies in rounds. In each, every vertex proposes a collapse; the cheapest that do not touch
// are chosen; and those are tested, on all threads, against the removed vertices and the field.
// The result does not depend on the number of threads.
#include <stdlib.h>
#include <string.h>

#include "common/ranges.h"
#include "finish/proposal.h"
#include "finish/steps.h"
#include "finish/witnesses.h"

enum {
    COST_CLASSES = 64, // Two for each doubling.
    BATCH = 1 << 13,
    MOST_NEIGHBOURS = 24,
};

// Shares of the allowance. The rest is left for what lies between the points that are tested.
static const double usable = 0.93;
static const double negligible = 0.005;

typedef enum vertex_state {
    STATE_STALE = 1 << 0,   // Its proposal must be made again.
    STATE_TOUCHED = 1 << 1, // A collapse of this round alters its triangles.
    STATE_LISTED = 1 << 2,
    STATE_CHOSEN = 1 << 3,
} vertex_state;

typedef struct trial {
    zs_ring ring; // Turned so that it collapses as proposed.
    uint32_t first_reading;
    int reading_count; // 0 when the surface does not change.
    float limit;
    bool passed;
} trial;

typedef struct simplifier {
    zs_workshop *shop;
    zs_draft *draft;
    float *allowances;
    zs_witnesses witnesses;
    zs_proposal *proposals;
    uint8_t *states;
    uint32_t *listed; // The vertices that may have a proposal.
    size_t listed_count;
    uint32_t *chosen;
    size_t chosen_count;
    const uint32_t *batch; // Some of the chosen, with a trial for each.
    trial *trials;
    zs_readings readings;
} simplifier;

static void refresh_proposal(void *context, size_t item) {
    simplifier *work = context;
    uint32_t vertex = work->listed[item];
    if (work->states[vertex] & STATE_STALE) {
        zs_propose(work->draft, vertex, work->shop->tolerance, &work->proposals[vertex]);
    }
    work->states[vertex] = work->proposals[vertex].spoke >= 0 ? STATE_LISTED : 0;
}

static void refresh_proposals(simplifier *work) {
    work->listed_count = 0;
    for (uint32_t vertex = 0; vertex < work->draft->vertex_count; vertex++) {
        if (work->states[vertex]) {
            work->listed[work->listed_count++] = vertex;
        }
    }
    zs_for_each(work->shop->threads, work->listed_count, refresh_proposal, work);
}

static int cost_class(const simplifier *work, uint32_t vertex) {
    if (work->proposals[vertex].departure <= negligible * work->shop->tolerance) {
        return 0;
    }
    int exponent;
    double mantissa = frexp(work->proposals[vertex].cost / work->shop->tolerance, &exponent);
    int class = COST_CLASSES - 12 + 2 * exponent + (mantissa > 0.7);
    return class < 0 ? 0 : class < COST_CLASSES ? class : COST_CLASSES - 1;
}

// A counting sort into `chosen`, which keeps neighbours in memory together.
static size_t sort_by_cost(simplifier *work) {
    size_t starts[COST_CLASSES + 1] = {0};
    for (size_t i = 0; i < work->listed_count; i++) {
        if (work->states[work->listed[i]]) {
            starts[cost_class(work, work->listed[i]) + 1]++;
        }
    }
    for (int class = 0; class < COST_CLASSES; class ++) {
        starts[class + 1] += starts[class];
    }
    for (size_t i = 0; i < work->listed_count; i++) {
        if (work->states[work->listed[i]]) {
            work->chosen[starts[cost_class(work, work->listed[i])]++] = work->listed[i];
        }
    }
    return starts[COST_CLASSES];
}

// Two collapses are independent if the later's two vertices are not in the earlier's ring. Taking
// only the cheaper half keeps a dear collapse from going ahead of a cheap one that had to wait.
static void choose(simplifier *work) {
    size_t count = sort_by_cost(work);
    int dearest = count > 0 ? cost_class(work, work->chosen[count / 2]) : 0;
    for (size_t i = 0;
         i < count && (i <= count / 2 || cost_class(work, work->chosen[i]) == dearest); i++) {
        uint32_t vertex = work->chosen[i];
        zs_ring ring;
        if ((work->states[vertex] & STATE_TOUCHED) || !zs_draft_ring(work->draft, vertex, &ring) ||
            (work->states[ring.rim[work->proposals[vertex].spoke]] & STATE_TOUCHED)) {
            continue;
        }
        for (int spoke = 0; spoke < ring.count; spoke++) {
            work->states[ring.rim[spoke]] |= STATE_TOUCHED;
        }
        work->states[vertex] |= STATE_CHOSEN;
    }
    // Back into the order of memory, since the time goes in waiting for it.
    work->chosen_count = 0;
    for (size_t i = 0; i < work->listed_count; i++) {
        if (work->states[work->listed[i]] & STATE_CHOSEN) {
            work->chosen[work->chosen_count++] = work->listed[i];
        }
    }
}

static bool keeps_mesh_sound(const zs_draft *draft, const zs_ring *ring) {
    zs_ring kept;
    bool crowds = ring->count > 4 && zs_draft_ring(draft, ring->rim[0], &kept) &&
                  kept.count + ring->count - 4 > MOST_NEIGHBOURS;
    return !crowds && zs_draft_can_collapse(draft, ring) &&
           zs_folds_after_collapse(draft, ring) == 0;
}

static void ask_witnesses(void *context, size_t item) {
    const simplifier *work = context;
    uint32_t vertex = work->batch[item];
    trial *test = &work->trials[item];
    const zs_ring *ring = &test->ring;
    zs_ring unturned;
    test->passed = false;
    test->reading_count = 0;
    if (!zs_draft_ring(work->draft, vertex, &unturned)) {
        return;
    }
    zs_draft_ring_from(work->draft, unturned.spokes[work->proposals[vertex].spoke], &test->ring);
    float allowance = work->allowances[vertex];
    for (int i = 0; i < ring->count; i++) {
        allowance = fminf(allowance, work->allowances[ring->rim[i]]);
    }
    test->limit = (float)(usable * allowance);
    bool is_flat = work->proposals[vertex].departure <= negligible * allowance;
    test->passed =
        (is_flat || zs_witnesses_allow(&work->witnesses, work->draft, ring, test->limit)) &&
        keeps_mesh_sound(work->draft, ring);
    test->reading_count = is_flat || !test->passed ? 0 : 2 * ring->count - 5;
}

// The middle of each new triangle, with the middle of each new edge between them.
static void place_readings(void *context, size_t item) {
    const simplifier *work = context;
    const trial *test = &work->trials[item];
    const uint32_t *rim = test->ring.rim;
    for (int i = 0; i < test->reading_count; i++) {
        const uint32_t corners[3] = {rim[0], rim[i / 2 + 1], rim[i / 2 + 2]};
        zs_vector_store(work->readings.items[test->first_reading + i].point, 0,
                        i % 2 ? zs_draft_midpoint(work->draft, corners[0], corners[2])
                              : zs_draft_centroid(work->draft, corners));
    }
}

static void judge(void *context, size_t item) {
    simplifier *work = context;
    trial *test = &work->trials[item];
    const uint32_t *rim = test->ring.rim;
    for (int i = 0; test->passed && i < test->reading_count; i++) {
        const zs_reading *reading = &work->readings.items[test->first_reading + i];
        const uint32_t corners[3] = {rim[0], rim[i / 2 + 1], rim[i / 2 + 2]};
        test->passed = fabsf(reading->distance) <= test->limit &&
                       (i % 2 || zs_vector_dot(zs_reading_normal(reading),
                                               zs_draft_facing(work->draft, corners)) > 0);
    }
    if (test->passed) {
        zs_witnesses_reassign(&work->witnesses, work->draft, &test->ring, test->reading_count > 0);
    }
}

static void carry_out(simplifier *work, uint32_t vertex, const trial *test) {
    const zs_ring *ring = &test->ring;
    work->states[vertex] |= STATE_STALE;
    if (!test->passed) {
        work->proposals[vertex].refused |= UINT64_C(1) << work->proposals[vertex].spoke;
        return;
    }
    zs_draft_collapse(work->draft, ring);
    uint32_t kept = ring->rim[0];
    work->allowances[kept] = fminf(work->allowances[kept], work->allowances[vertex]);
    for (int i = 0; i < ring->count; i++) {
        work->states[ring->rim[i]] |= STATE_STALE;
        work->proposals[ring->rim[i]].refused = 0;
    }
}

static bool try_batch(simplifier *work, const uint32_t *vertices, size_t count, zs_error *error) {
    int threads = work->shop->threads;
    work->batch = vertices;
    zs_for_each(threads, count, ask_witnesses, work);
    size_t reading_count = 0;
    for (size_t i = 0; i < count; i++) {
        work->trials[i].first_reading = (uint32_t)reading_count;
        reading_count += (size_t)work->trials[i].reading_count;
    }
    if (!zs_array_reserve(&work->readings, reading_count + 1)) {
        return zs_fail_memory(error);
    }
    zs_for_each(threads, count, place_readings, work);
    if (!zs_probe_read(&work->shop->probe, work->readings.items, reading_count, error)) {
        return false;
    }
    zs_for_each(threads, count, judge, work);
    for (size_t i = 0; i < count; i++) {
        carry_out(work, vertices[i], &work->trials[i]);
    }
    return true;
}

static bool run_rounds(simplifier *work, zs_error *error) {
    zs_probe *probe = &work->shop->probe;
    size_t total = work->draft->vertex_count;
    memset(work->states, STATE_STALE, total);
    probe->stage = "simplifying";
    do {
        refresh_proposals(work);
        choose(work);
        probe->fraction = 1 - sqrt((double)work->listed_count / (double)(total + 1));
        for (size_t first = 0; first < work->chosen_count; first += BATCH) {
            size_t count = work->chosen_count - first < BATCH ? work->chosen_count - first : BATCH;
            if (!zs_progress_report(probe->progress, probe->stage, probe->fraction, error) ||
                !try_batch(work, work->chosen + first, count, error)) {
                return false;
            }
        }
    } while (work->chosen_count > 0);
    return true;
}

bool zs_simplify(zs_workshop *shop, float *allowances, zs_error *error) {
    size_t room = shop->draft.vertex_count + 1;
    simplifier work = {
        .shop = shop,
        .draft = &shop->draft,
        .allowances = allowances,
        .proposals = calloc(room, sizeof *work.proposals),
        .states = malloc(room),
        .listed = malloc(room * sizeof *work.listed),
        .chosen = malloc(room * sizeof *work.chosen),
        .trials = malloc((room < BATCH ? room : BATCH) * sizeof *work.trials),
    };
    bool fits = zs_witnesses_create(&work.witnesses, work.draft) && work.proposals && work.states &&
                work.listed && work.chosen && work.trials;
    bool done = (fits || zs_fail_memory(error)) && run_rounds(&work, error);
    zs_witnesses_free(&work.witnesses);
    free(work.proposals);
    free(work.states);
    free(work.listed);
    free(work.chosen);
    free(work.trials);
    free(work.readings.items);
    return done;
}
