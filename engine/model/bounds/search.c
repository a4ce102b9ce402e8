// Each side is a branch and bound: the region that reaches farthest is dropped if it is empty, and
// otherwise halved. A point found inside makes everything behind it irrelevant.
//
// Intervals cannot empty a region on a face that a flush cut took away. So a search that lingers
// tries the farthest region by its faces, and if it is on such a face, starts again with every
// region tried so. Nor do they close in on a tip that is curved or turned: an exact search climbs
// to it.
#include "engine/model/bounds/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/box.h"
#include "engine/model/bounds/climb.h"
#include "engine/model/bounds/faces.h"

// Efforts are counted in steps.
enum {
    PASSES_PER_SIDE = 6,           // Of the whole list, on top of the search's effort.
    PASSES_PER_ENDLESS_SIDE = 400, // Giving up there is a failure, not just a loose box.
    EFFORT_PER_ENDLESS_SIDE = 1 << 20,
    MOST_EFFORT_PER_SIDE = 1 << 24,
    MOST_KEPT_STEPS = 1 << 23, // 256 MiB.
    BISECTIONS = 30,           // More than a float has bits.
    FINER_THAN_TOLERANCE = 16, // So that a point on the surface uses little of the tolerance.
    LEAST_PRUNED = 8,          // A list is worth its memory if it lost one step in so many.
    NEAR_PARTS = 32,           // Effort counts once the margin is under this part of the solid.
    FAR_EFFORTS = 4,           // Before that, a side may take so many times its effort.
};

// For searching by faces.
enum {
    FIRST_REVIEW = 4000, // By then a search for a flat side has ended.
    REVIEW_GROWTH = 4,
    LOOSE_TOLERANCES = 4, // A smaller margin is not worth a trial.
    TRIAL_PARTS = 32,     // A trial looks at a box that is this part of the solid.
    TRIAL_PASSES = 100,   // Of that box's list: about what a trial costs.
    POINT_PARTS = 4096,   // A region that is this part of its margin has shrunk to a point.
    MOST_UNFOUND = 16,    // The solid is taken to be at most so many times what is found of it.
    NEAR_PARTS_BY_FACES = 64,
    EFFORT_BY_FACES = 1 << 22, // A region takes about a thousand steps.
};

// For an exact search.
enum {
    SURE_PARTS = 2000, // With a wider margin than this part of the solid, it may have missed a tip,
    UNSURE_EFFORTS = 4,  // and may take so many times its effort,
    UNSURE_PASSES = 128, // and so many passes of the whole list.
    SURVEY_GREED = 8,    // How far a survey trusts the field as a distance, which it may overstate.
    CLIMB_PARTS = 16,    // A climb first looks this part of the solid far.
    MOST_EFFORT_FOR_CLIMBS = 1 << 22, // For each side.
};

// As parts of a coordinate. Intervals are in floats, and cannot tell apart what is finer.
static const double FLOAT_GRAIN = 1e-7;
static const double THINNEST_SLICE = 1e-5;
// As a part of the solid. Tables hold floats, so faces that are meant to be flush may be a few
// roundings apart.
static const double THINNEST_SOLID = 1e-6;

typedef enum search_stage {
    BY_INTERVALS,
    BY_FACES,
    SURVEY, // Large regions first, wherever they are. It looks for solid, and proves nothing.
} search_stage;

typedef struct region {
    zs_box box;
    double reach; // How far it goes toward the side, with the sign that makes farther greater.
    double rank;  // The highest comes first.
    double centre_value; // Of regions of one rank, the lowest comes first.
    size_t first_step; // Its pruned list in `kept`, unless step_count is 0: then it has the whole.
    size_t step_count;
} region;

typedef struct searcher {
    zs_search *search;
    zs_probe probe; // It counts the steps of one side.
    zs_box given;   // The outer box, before the search.
    zs_steps kept;
    ZS_ARRAY(region) queue; // A binary heap.
    int axis;
    double sign;
    size_t spent_far_off;  // Before the search came near the solid.
    size_t spent_climbing; // Counted apart, so that it takes nothing from the search.
    search_stage stage;
    // For each side, a point well inside, under the farthest that was found since the last climb.
    zs_vector footholds[6];
    bool has_foothold[6];
} searcher;

static double *far_side(const searcher *state, zs_box *box) {
    return &(state->sign > 0 ? box->high : box->low)[state->axis];
}

static double *near_side(const searcher *state, zs_box *box) {
    return &(state->sign > 0 ? box->low : box->high)[state->axis];
}

static bool comes_first(const region *a, const region *b) {
    return a->rank != b->rank ? a->rank > b->rank : a->centre_value < b->centre_value;
}

// A region is the likelier to hold solid the larger it is, and the nearer that the field says it
// is.
static double promise(const region *part) {
    double side = zs_box_longest_side(&part->box);
    return side * side / (side + SURVEY_GREED * fmax(part->centre_value, 0));
}

static bool enqueue(searcher *state, region added) {
    added.reach = state->sign * *far_side(state, &added.box);
    added.rank = state->stage == SURVEY ? promise(&added) : added.reach;
    if (!zs_array_push(&state->queue, added)) {
        return false;
    }
    region *heap = state->queue.items;
    size_t place = state->queue.count - 1;
    for (; place > 0 && comes_first(&added, &heap[(place - 1) / 2]); place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = added;
    return true;
}

static region dequeue(searcher *state) {
    region *heap = state->queue.items;
    region first = heap[0];
    size_t count = --state->queue.count;
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && comes_first(&heap[child + 1], &heap[child]);
        if (!comes_first(&heap[child], &heap[count])) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = heap[count];
    return first;
}

static double size_found(const searcher *state) {
    return fmax(zs_box_longest_side(&state->search->inner), 0);
}

// How far a region must reach to be worth a look.
static double threshold(const searcher *state) {
    double found = state->sign * *far_side(state, &state->search->inner);
    double float_noise = isfinite(found) ? fabs(found) * (2 * FLOAT_GRAIN) : 0;
    return found + fmax(state->search->tolerance * size_found(state), float_noise);
}

// The size of the solid, for judging what is small at a point. The outer box may be far too large,
// and until much is found the inner one is too small.
static double size_at(const searcher *state, zs_vector point) {
    double size = zs_box_longest_side(&state->search->outer);
    return size < ZS_SEARCH_HORIZON / 2
               ? fmin(size, MOST_UNFOUND * (size_found(state) + zs_vector_length(point)))
               : size_found(state);
}

// The thinnest solid that counts, at a point.
static double grain_at(const searcher *state, zs_vector point) {
    return THINNEST_SOLID * size_at(state, point) + 2 * FLOAT_GRAIN * zs_vector_length(point);
}

static double *side_of(zs_box *box, int side) {
    return &(side % 2 ? box->low : box->high)[side / 2];
}

// Notes a point of the solid, which was reached from `foothold`.
static void record(searcher *state, zs_vector point, zs_vector foothold) {
    for (int side = 0; side < 6; side++) {
        double place = zs_vector_dot(point, zs_vector_axis(side / 2));
        double *found = side_of(&state->search->inner, side);
        if (side % 2 ? place < *found : place > *found) {
            *found = place;
            state->footholds[side] = foothold;
            state->has_foothold[side] = true;
        }
    }
}

static bool is_inside(searcher *state, zs_vector point, double value) {
    return state->search->tries_faces
               ? zs_probe_is_solid(&state->probe, point, value, grain_at(state, point))
               : value < state->search->level;
}

static zs_vector upward(const searcher *state) {
    return zs_vector_scale(zs_vector_axis(state->axis), state->sign);
}

// Goes from a point inside toward the box's far side, which fixes a flat side of the solid at once.
static void go_to_surface(searcher *state, zs_box *box, zs_vector start) {
    record(state, start, start);
    double inside = 0;
    double outside = state->sign * *far_side(state, box) - zs_vector_dot(start, upward(state));
    double precision =
        state->search->tolerance / FINER_THAN_TOLERANCE * fmax(size_found(state), outside);
    for (int i = 0; i < BISECTIONS && outside - inside > precision; i++) {
        double middle = (inside + outside) / 2;
        zs_vector point = zs_vector_along(start, upward(state), middle);
        if (is_inside(state, point, zs_probe_field(&state->probe, point))) {
            record(state, point, start);
            inside = middle;
        } else {
            outside = middle;
        }
    }
}

static zs_vector centre_of(const zs_box *box) {
    return (zs_vector){(box->low[0] + box->high[0]) / 2, (box->low[1] + box->high[1]) / 2,
                       (box->low[2] + box->high[2]) / 2};
}

static zs_faces_finding try_faces(searcher *state, zs_box *box) {
    double grain = grain_at(state, centre_of(box));
    zs_vector inside;
    zs_faces_finding finding =
        zs_faces_inspect(&state->probe, box, size_at(state, centre_of(box)), grain, &inside);
    if (finding == ZS_FACES_SOLID && (state->stage == BY_FACES || state->search->is_exact)) {
        go_to_surface(state, box, inside);
    }
    return finding;
}

static bool keep_pruned(searcher *state, region *owner, size_t former_count) {
    size_t count = state->probe.pruned.count;
    if (count > former_count - former_count / LEAST_PRUNED ||
        state->kept.count + count > MOST_KEPT_STEPS) {
        return true;
    }
    if (!zs_array_reserve(&state->kept, state->kept.count + count)) {
        return false;
    }
    memcpy(state->kept.items + state->kept.count, state->probe.pruned.items,
           count * sizeof(zs_step));
    owner->first_step = state->kept.count;
    owner->step_count = count;
    state->kept.count += count;
    return true;
}

// Far from the solid, the longest side is a poor guide: under a twist, a vast slab is empty as soon
// as it is thin. So prefer a side whose shrinking to nothing would show the box to be empty.
static int axis_to_halve(searcher *state, const zs_box *box) {
    int best = zs_box_longest_axis(box);
    if (state->stage != BY_INTERVALS) {
        return best; // Points are best spread over cubes.
    }
    double best_side = state->search->tolerance * size_found(state);
    double margin = zs_box_side(box, state->axis);
    if (4 * margin > zs_box_side(box, best)) {
        best = state->axis; // The tip of a curved solid is wider than it is deep.
    }
    for (int axis = 0; margin > size_found(state) && axis < 3; axis++) {
        double side = zs_box_side(box, axis);
        if (side <= best_side || side <= THINNEST_SLICE * fmax(fabs(box->high[axis]), 1e-9)) {
            continue;
        }
        zs_box slice = *box;
        slice.low[axis] = slice.high[axis] = box->low[axis] + side / 2;
        state->probe.spent += state->probe.pruned.count;
        if (zs_steps_bound(&state->probe.pruned, &slice, state->probe.intervals).low >=
            state->search->level) {
            best = axis;
            best_side = side;
        }
    }
    return best;
}

static bool examine(searcher *state, region part) {
    double *near = near_side(state, &part.box);
    *near = state->sign * fmax(state->sign * *near, threshold(state));
    zs_steps list = state->probe.whole;
    if (part.step_count > 0) {
        list = (zs_steps){state->kept.items + part.first_step, .count = part.step_count};
    }
    state->probe.spent += list.count + 4;
    if (zs_steps_bound(&list, &part.box, state->probe.intervals).low >= state->search->level) {
        return true;
    }
    zs_steps_prune(&list, state->probe.intervals, &state->probe.pruned);
    zs_box probed = part.box;
    if (state->stage == SURVEY) { // A bump is widest at its foot.
        *far_side(state, &probed) = *near;
    }
    zs_vector centre = centre_of(&probed);
    part.centre_value = zs_probe_field(&state->probe, centre);
    zs_faces_finding finding = ZS_FACES_UNKNOWN;
    if (is_inside(state, centre, part.centre_value)) {
        go_to_surface(state, &part.box, centre);
    } else if (state->stage == BY_FACES) {
        finding = try_faces(state, &part.box);
    }
    if (finding == ZS_FACES_CLEAR || finding == ZS_FACES_FLUSH) {
        return true;
    }
    if (!keep_pruned(state, &part, list.count)) {
        return false;
    }
    int axis = axis_to_halve(state, &part.box);
    region upper = part;
    part.box.high[axis] = upper.box.low[axis] = (part.box.low[axis] + part.box.high[axis]) / 2;
    return enqueue(state, part) && enqueue(state, upper);
}

// A region that has shrunk to the grain of a float can be neither emptied nor halved.
static bool is_indivisible(const zs_box *box) {
    int axis = zs_box_longest_axis(box);
    double size = zs_box_side(box, axis);
    return size <= FLOAT_GRAIN * fmax(fabs(box->high[axis]), 1e-15);
}

static size_t effort_when_unsure(const searcher *state) {
    return UNSURE_EFFORTS * state->search->effort + UNSURE_PASSES * state->probe.whole.count;
}

static bool is_worth_more(searcher *state, bool is_endless) {
    const region *next = &state->queue.items[0];
    double margin = next->reach - threshold(state);
    if (margin <= 0 || is_indivisible(&next->box) || state->probe.spent > MOST_EFFORT_PER_SIDE) {
        return false;
    }
    size_t count = state->probe.whole.count;
    // The longest side sets the size of a cell; a loose short one costs a sparse mesher little.
    const zs_box *outer = &state->search->outer;
    bool is_short = zs_box_side(outer, state->axis) < 0.9 * size_found(state);
    bool by_faces = state->stage == BY_FACES;
    size_t effort =
        state->search->effort / (is_short || by_faces ? 4 : 1) + PASSES_PER_SIDE * count;
    if (state->search->is_exact && !by_faces && margin > size_found(state) / SURE_PARTS) {
        effort = effort_when_unsure(state);
    }
    if (margin <= size_found(state) / (by_faces ? NEAR_PARTS_BY_FACES : NEAR_PARTS)) {
        return state->probe.spent - state->spent_far_off < effort;
    }
    state->spent_far_off = state->probe.spent;
    if (by_faces) {
        return state->probe.spent < EFFORT_BY_FACES + FAR_EFFORTS * effort;
    }
    bool is_lost = is_endless || (margin > size_found(state) && size_found(state) > 0);
    return state->probe.spent < (is_lost ? EFFORT_PER_ENDLESS_SIDE + PASSES_PER_ENDLESS_SIDE * count
                                         : FAR_EFFORTS * effort);
}

// How far the solid may still reach. The first region must be the farthest.
static double reach_left(const searcher *state) {
    return fmax(threshold(state), state->queue.count ? state->queue.items[0].reach : -INFINITY);
}

static bool is_loose(const searcher *state, double part) {
    return reach_left(state) - threshold(state) > part * size_found(state);
}

// From the farthest point found, unless that is where the last climb ended, or the given box does.
static void climb(searcher *state) {
    int side = 2 * state->axis + (state->sign < 0);
    bool is_at_limit = threshold(state) >= state->sign * *far_side(state, &state->given);
    if (!state->search->is_exact || !state->has_foothold[side] || is_at_limit ||
        state->spent_climbing > MOST_EFFORT_FOR_CLIMBS) {
        return;
    }
    size_t spent = state->probe.spent;
    zs_vector start = state->footholds[side];
    double size = size_found(state) + fmin(reach_left(state) - threshold(state), size_found(state));
    zs_vector top =
        zs_climb(&state->probe, start, upward(state), size / CLIMB_PARTS, grain_at(state, start));
    record(state, top, start);
    state->has_foothold[side] = false;
    state->spent_climbing += state->probe.spent - spent;
    state->probe.spent = spent;
}

static bool restart(searcher *state, search_stage stage) {
    state->search->spent += state->probe.spent;
    state->probe.spent = state->spent_far_off = state->queue.count = state->kept.count = 0;
    state->stage = stage;
    return enqueue(state, (region){.box = state->search->outer});
}

// Whether the farthest region lies on flush faces, or has shrunk to a point with no solid near.
// It is free of charge, so that it does not change a search that intervals can finish.
static bool needs_faces(searcher *state) {
    if (!is_loose(state, LOOSE_TOLERANCES * state->search->tolerance)) {
        return false;
    }
    size_t spent = state->probe.spent;
    const zs_box *farthest = &state->queue.items[0].box;
    double size = size_at(state, centre_of(farthest));
    double margin = fmin(reach_left(state) - threshold(state), size);
    zs_box box =
        zs_probe_focus(&state->probe, centre_of(farthest), fmin(size / TRIAL_PARTS, margin) / 2);
    bool is_affordable = TRIAL_PASSES * state->probe.pruned.count <= spent + FIRST_REVIEW;
    zs_faces_finding finding = is_affordable ? try_faces(state, &box) : ZS_FACES_UNKNOWN;
    state->probe.spent = spent;
    bool is_point = zs_box_longest_side(farthest) < margin / POINT_PARTS;
    return finding == ZS_FACES_FLUSH || (finding == ZS_FACES_CLEAR && is_point);
}

// Takes stock of a search that lingers, or has ended.
static void review(searcher *state) {
    if (state->stage == BY_INTERVALS && state->search->tries_faces && needs_faces(state)) {
        state->stage = BY_FACES;
    }
    climb(state);
}

// Ends early if a review calls for another stage.
static bool run_stage(searcher *state, search_stage stage, bool is_endless) {
    bool fits = restart(state, stage);
    size_t next_review = FIRST_REVIEW;
    while (fits && state->stage == stage && state->queue.count > 0 &&
           is_worth_more(state, is_endless)) {
        fits = examine(state, dequeue(state));
        if (state->probe.spent > next_review) {
            next_review = REVIEW_GROWTH * state->probe.spent;
            review(state);
        }
    }
    review(state);
    double *side = far_side(state, &state->search->outer);
    *side = state->sign * fmin(state->sign * *side, reach_left(state));
    return fits;
}

// The farthest regions took all the effort, so look among the others for more of the solid.
static bool survey(searcher *state) {
    size_t effort = state->stage == BY_FACES ? state->search->effort : effort_when_unsure(state);
    bool fits = restart(state, SURVEY);
    while (fits && state->queue.count > 0 && state->probe.spent < effort) {
        region next = dequeue(state);
        if (next.reach > threshold(state) && !is_indivisible(&next.box)) {
            fits = examine(state, next);
            climb(state);
        }
    }
    return fits;
}

static bool search_side(searcher *state, bool is_endless) {
    state->spent_climbing = 0;
    if (!run_stage(state, BY_INTERVALS, is_endless) ||
        (state->stage == BY_FACES && !run_stage(state, BY_FACES, is_endless))) {
        return false;
    }
    bool has_end = reach_left(state) < ZS_SEARCH_HORIZON / 2;
    return !state->search->is_exact || !has_end || !is_loose(state, 1.0 / SURE_PARTS) ||
           survey(state);
}

// Whether the field may change along the axis. That of a 2D shape does not along Z.
static bool reads_axis(const zs_steps *steps, int axis) {
    for (size_t i = 1; i < steps->count; i++) {
        const zs_step *step = &steps->items[i];
        const zs_formula *formula = &zs_formulas()[step->node->op];
        bool reads = step->node->transform != NULL;
        for (int j = 0; j < formula->term_count; j++) {
            reads |=
                formula->terms[j].kind == ZS_TERM_COORDINATE && formula->terms[j].index == axis;
        }
        if (reads && step->point == 0) {
            return true;
        }
    }
    return false;
}

static bool search_sides(searcher *state, zs_error *error) {
    zs_box *outer = &state->search->outer;
    bool is_endless[6];
    bool is_prism[6]; // One thin slice then stands for the whole.
    for (int side = 0; side < 6; side++) {
        double *place = side_of(outer, side);
        is_endless[side] = isinf(*place);
        is_prism[side] = is_endless[side] && !reads_axis(&state->probe.whole, side / 2);
        double start = is_prism[side] ? 1e-20 : ZS_SEARCH_HORIZON;
        *place = is_endless[side] ? copysign(start, *place) : *place;
    }
    state->search->first_side = 2 * zs_box_longest_axis(outer);
    for (int turn = 0; turn < 6; turn++) {
        int side = (state->search->first_side + turn) % 6;
        if (is_prism[side] || (state->search->is_flat && side / 2 == 2)) {
            continue;
        }
        state->axis = side / 2;
        state->sign = side % 2 ? -1 : 1;
        if (!search_side(state, is_endless[side])) {
            return zs_fail_memory(error);
        }
        if (!zs_progress_report(state->search->progress, "bounds", turn / 6.0, error)) {
            return false;
        }
        if (outer->low[state->axis] >= outer->high[state->axis]) {
            return true;
        }
        is_endless[side] &= state->sign * *side_of(outer, side) > ZS_SEARCH_HORIZON / 2;
        if (is_endless[side] && state->search->stops_when_endless) {
            break;
        }
    }
    for (int side = 0; side < 6; side++) {
        double *place = side_of(outer, side);
        *place = is_endless[side] ? copysign(INFINITY, *place) : *place;
        if (is_prism[side] && isfinite(*side_of(&state->search->inner, side))) {
            *side_of(&state->search->inner, side) = *place;
        }
    }
    return true;
}

bool zs_search_run(const zs_node *shape, zs_search *search, zs_error *error) {
    searcher state = {.search = search, .given = search->outer};
    bool done = zs_probe_create(shape, &state.probe, error);
    state.probe.room = &search->outer;
    done = done && search_sides(&state, error);
    search->spent += state.probe.spent;
    zs_probe_free(&state.probe);
    free(state.kept.items);
    free(state.queue.items);
    return done;
}
