// Simplifies in rounds. In each, every vertex proposes a collapse; the cheapest that do not touch
// are chosen; and those are tested against the removed vertices and the field, and made. All but
// the choosing runs on all threads, and the result does not depend on their number.
#include <stdlib.h>
#include <string.h>

#include "common/ranges.h"
#include "finish/crossing.h"
#include "finish/folds.h"
#include "finish/proposal.h"
#include "finish/rim.h"
#include "finish/steps.h"
#include "finish/witnesses.h"

enum {
    COST_CLASSES = 64, // Two for each doubling.
    BATCH = 1 << 15,
    NO_PROPOSAL = COST_CLASSES,
    MOST_NEIGHBOURS = 24,
    FEW_LEFT = 8, // When one vertex in this many is, every collapse is tested for crossing.
};

// Shares of the allowance. The rest is left for what lies between the points that are tested.
static const double usable = 0.93;
static const double negligible = 0.005;

typedef enum vertex_state {
    STATE_STALE = 1 << 0,   // Its proposal must be made again.
    STATE_TOUCHED = 1 << 1, // A collapse of this round alters its triangles.
    STATE_CHOSEN = 1 << 2,
    STATE_ALTERED = 1 << 3, // Its ring has changed, so what was refused may be tried again.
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
    bool *is_crowded;
    zs_lookout lookout;
    uint32_t *targets; // Of the chosen vertices, and ZS_NO_INDEX for the others.
    zs_witnesses witnesses;
    zs_proposal *proposals;
    uint8_t *states;
    uint8_t *classes; // Of each vertex's cost, or NO_PROPOSAL.
    uint32_t *listed; // The vertices that are left.
    size_t listed_count;
    uint32_t *chosen;
    size_t chosen_count;
    const uint32_t *batch; // Some of the chosen, with a trial for each.
    trial *trials;
    zs_readings readings;
} simplifier;

static int cost_class(const zs_proposal *proposal, double tolerance) {
    if (proposal->spoke < 0) {
        return NO_PROPOSAL;
    }
    if (proposal->departure <= negligible * tolerance) {
        return 0;
    }
    int exponent;
    double mantissa = frexp(proposal->cost / tolerance, &exponent);
    int class = COST_CLASSES - 12 + 2 * exponent + (mantissa > 0.7);
    return class < 0 ? 0 : class < COST_CLASSES ? class : COST_CLASSES - 1;
}

// Which spoke the collapses left to a vertex depends on their timing.
static void take_lowest_spoke(const zs_draft *draft, uint32_t vertex) {
    uint32_t first = draft->vertices[vertex].spoke;
    uint32_t lowest = first;
    for (uint32_t spoke = zs_draft_next_spoke(draft, first); spoke != first;
         spoke = zs_draft_next_spoke(draft, spoke)) {
        lowest = spoke < lowest ? spoke : lowest;
    }
    draft->vertices[vertex].spoke = lowest;
}

static void refresh_proposal(void *context, size_t item) {
    simplifier *work = context;
    uint32_t vertex = work->listed[item];
    zs_proposal *proposal = &work->proposals[vertex];
    if ((work->states[vertex] & STATE_ALTERED) &&
        !zs_draft_is(work->draft, vertex, ZS_VERTEX_LOCKED)) {
        take_lowest_spoke(work->draft, vertex);
        proposal->refused = 0;
    }
    if (work->states[vertex] & (STATE_STALE | STATE_ALTERED)) {
        zs_propose(work->draft, vertex, work->shop->tolerance, proposal);
        work->classes[vertex] = (uint8_t)cost_class(proposal, work->shop->tolerance);
    }
    work->states[vertex] = 0;
    work->targets[vertex] = ZS_NO_INDEX;
}

// A chosen vertex that is not stale has gone.
static void refresh_proposals(simplifier *work) {
    size_t left = 0;
    for (size_t i = 0; i < work->listed_count; i++) {
        uint32_t vertex = work->listed[i];
        work->listed[left] = vertex;
        left += (work->states[vertex] & (STATE_CHOSEN | STATE_STALE)) != STATE_CHOSEN;
    }
    work->listed_count = left;
    zs_for_each(work->shop->threads, work->listed_count, refresh_proposal, work);
}

// A counting sort into `chosen`, which keeps neighbours in memory together. Returns how many have
// a proposal.
static size_t sort_by_cost(simplifier *work) {
    size_t starts[NO_PROPOSAL + 2] = {0};
    for (size_t i = 0; i < work->listed_count; i++) {
        starts[work->classes[work->listed[i]] + 1]++;
    }
    for (int i = 0; i < NO_PROPOSAL; i++) {
        starts[i + 1] += starts[i];
    }
    size_t count = starts[NO_PROPOSAL];
    for (size_t i = 0; i < work->listed_count; i++) {
        work->chosen[starts[work->classes[work->listed[i]]]++] = work->listed[i];
    }
    return count;
}

// Collapses on either side of one edge are each tested against the other side as it is now. Where
// the sides are close, they could fold together.
static bool may_fold_with_another(const simplifier *work, const zs_ring *ring) {
    bool may = false;
    for (int i = 0; i < ring->count; i++) {
        uint32_t from = ring->rim[i];
        uint32_t to = ring->rim[i + 1];
        may |= (work->states[from] & work->states[to] & STATE_TOUCHED) &&
               (work->is_crowded[from] || work->is_crowded[to]);
    }
    return may;
}

// Two collapses are independent if the later's two vertices are not in the earlier's ring. Taking
// only the cheaper half keeps a dear collapse from going ahead of a cheap one that had to wait.
static void choose(simplifier *work) {
    size_t count = sort_by_cost(work);
    int dearest = count > 0 ? work->classes[work->chosen[count / 2]] : 0;
    for (size_t i = 0; i < count && work->classes[work->chosen[i]] <= dearest; i++) {
        uint32_t vertex = work->chosen[i];
        zs_ring ring;
        if ((work->states[vertex] & STATE_TOUCHED) ||
            (work->states[work->proposals[vertex].target] & STATE_TOUCHED) ||
            !zs_draft_ring(work->draft, vertex, &ring) || may_fold_with_another(work, &ring)) {
            continue;
        }
        for (int spoke = 0; spoke < ring.count; spoke++) {
            work->states[ring.rim[spoke]] |= STATE_TOUCHED;
        }
        work->states[vertex] |= STATE_CHOSEN;
        work->targets[vertex] = work->proposals[vertex].target;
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
        keeps_mesh_sound(work->draft, ring) && !zs_collapse_crosses(&work->lookout, ring);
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

static bool field_allows(const simplifier *work, const trial *test) {
    const uint32_t *rim = test->ring.rim;
    bool allowed = true;
    for (int i = 0; allowed && i < test->reading_count; i++) {
        const zs_reading *reading = &work->readings.items[test->first_reading + i];
        const uint32_t corners[3] = {rim[0], rim[i / 2 + 1], rim[i / 2 + 2]};
        allowed = fabsf(reading->distance) <= test->limit &&
                  (i % 2 || zs_vector_dot(zs_reading_normal(reading),
                                          zs_draft_facing(work->draft, corners)) > 0);
    }
    return allowed;
}

static void carry_out(void *context, size_t item) {
    simplifier *work = context;
    uint32_t vertex = work->batch[item];
    const trial *test = &work->trials[item];
    const zs_ring *ring = &test->ring;
    if (!test->passed || !field_allows(work, test)) {
        work->proposals[vertex].refused |= UINT64_C(1) << work->proposals[vertex].spoke;
        work->states[vertex] |= STATE_STALE;
        return;
    }
    zs_witnesses_reassign(&work->witnesses, work->draft, ring, test->reading_count > 0);
    zs_draft_collapse(work->draft, ring);
    uint32_t kept = ring->rim[0];
    work->allowances[kept] = fminf(work->allowances[kept], work->allowances[vertex]);
    work->is_crowded[kept] |= work->is_crowded[vertex];
    for (int i = 0; i < ring->count; i++) {
        zs_atomic_put(&work->states[ring->rim[i]], STATE_ALTERED);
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
    zs_for_each(threads, count, carry_out, work);
    return true;
}

static bool run_rounds(simplifier *work, zs_error *error) {
    zs_probe *probe = &work->shop->probe;
    size_t total = work->draft->vertex_count;
    for (uint32_t vertex = 0; vertex < total; vertex++) {
        work->states[vertex] = STATE_STALE;
        work->listed[work->listed_count++] = vertex;
    }
    probe->stage = "simplifying";
    do {
        refresh_proposals(work);
        choose(work);
        // Larger triangles could pass through a wall that no allowance foresaw, and are few.
        work->lookout.is_crowded = work->listed_count > total / FEW_LEFT ? work->is_crowded : NULL;
        if (!zs_lookout_refresh(&work->lookout)) {
            return zs_fail_memory(error);
        }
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

bool zs_simplify(zs_workshop *shop, zs_leeway leeway, zs_error *error) {
    size_t room = shop->draft.vertex_count + 1;
    simplifier work = {
        .shop = shop,
        .draft = &shop->draft,
        .allowances = leeway.allowances,
        .is_crowded = leeway.is_crowded,
        .targets = malloc(room * sizeof *work.targets),
        .proposals = calloc(room, sizeof *work.proposals),
        .states = malloc(room),
        .classes = malloc(room),
        .listed = malloc(room * sizeof *work.listed),
        .chosen = malloc(room * sizeof *work.chosen),
        .trials = malloc((room < BATCH ? room : BATCH) * sizeof *work.trials),
    };
    work.lookout = (zs_lookout){shop, .targets = work.targets};
    bool fits = zs_witnesses_create(&work.witnesses, work.draft, &shop->old_witnesses) &&
                work.proposals && work.states && work.classes && work.listed && work.chosen &&
                work.trials && work.targets;
    bool done = (fits || zs_fail_memory(error)) && run_rounds(&work, error) &&
                ((zs_decide_fates(shop) && zs_witnesses_hand_on(&work.witnesses, shop)) ||
                 zs_fail_memory(error));
    zs_witnesses_free(&work.witnesses);
    zs_lookout_free(&work.lookout);
    free(work.targets);
    free(work.proposals);
    free(work.states);
    free(work.classes);
    free(work.listed);
    free(work.chosen);
    free(work.trials);
    free(work.readings.items);
    return done;
}
