// Each side is a branch and bound: the region that reaches farthest is dropped if it is empty, and
// otherwise halved. A point found inside makes everything behind it irrelevant.
#include "engine/model/bounds/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/box.h"
#include "engine/model/evaluate/intervals.h"
#include "engine/model/evaluate/reference.h"

enum {
    PASSES_PER_SIDE = 6,           // Of the whole list, on top of the search's effort.
    PASSES_PER_ENDLESS_SIDE = 400, // Giving up there is a failure, not just a loose box.
    EFFORT_PER_ENDLESS_SIDE = 1 << 20,
    MOST_EFFORT_PER_SIDE = 1 << 24,
    MOST_KEPT_STEPS = 1 << 23,
    BISECTIONS = 30,
};

typedef struct region {
    zs_box box;
    double reach;      // How far it goes toward the side, with the sign that makes farther greater.
    double hope;       // Of regions that reach as far, the lowest comes first.
    size_t first_step; // Its pruned list in `kept`, unless step_count is 0: then it has the whole.
    size_t step_count;
} region;

typedef struct searcher {
    zs_search *search;
    zs_steps steps;
    zs_step_intervals *ranges;
    zs_step_value *values;
    zs_step_list pruned;
    zs_step_list kept;
    ZS_ARRAY(region) queue; // A binary heap.
    int axis;
    double sign;
    size_t spent;         // Steps evaluated for this side.
    size_t spent_far_off; // Of those, before the search came near the solid.
} searcher;

static double *far_side(const searcher *state, zs_box *box) {
    return &(state->sign > 0 ? box->high : box->low)[state->axis];
}

static double *near_side(const searcher *state, zs_box *box) {
    return &(state->sign > 0 ? box->low : box->high)[state->axis];
}

static bool comes_first(const region *a, const region *b) {
    return a->reach != b->reach ? a->reach > b->reach : a->hope < b->hope;
}

static bool enqueue(searcher *state, region added) {
    added.reach = state->sign * *far_side(state, &added.box);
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
    double float_noise = isfinite(found) ? fabs(found) * 2e-7 : 0;
    return found + fmax(state->search->tolerance * size_found(state), float_noise);
}

// Also records a point that is inside.
static double probe(searcher *state, const double point[3]) {
    state->spent += state->pruned.count / 2;
    double value = zs_steps_evaluate(&state->steps, &state->pruned, point, state->values);
    zs_box *inner = &state->search->inner;
    for (int axis = 0; value < state->search->level && axis < 3; axis++) {
        inner->low[axis] = fmin(inner->low[axis], point[axis]);
        inner->high[axis] = fmax(inner->high[axis], point[axis]);
    }
    return value;
}

// Tries the box's centre, and from inside goes on to the surface, which settles a flat side at
// once.
static double explore(searcher *state, zs_box *box) {
    double point[3];
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = (box->low[axis] + box->high[axis]) / 2;
    }
    double level = state->search->level;
    double at_centre = probe(state, point);
    double inside = point[state->axis];
    double outside = *far_side(state, box);
    double precision =
        state->search->tolerance / 16 * fmax(size_found(state), fabs(outside - inside));
    for (int i = 0; at_centre < level && i < BISECTIONS && fabs(outside - inside) > precision;
         i++) {
        point[state->axis] = (inside + outside) / 2;
        *(probe(state, point) < level ? &inside : &outside) = point[state->axis];
    }
    return at_centre;
}

static bool keep_pruned(searcher *state, region *owner, size_t former_count) {
    size_t count = state->pruned.count;
    if (count > former_count - former_count / 8 || state->kept.count + count > MOST_KEPT_STEPS) {
        return true;
    }
    if (!zs_array_reserve(&state->kept, state->kept.count + count)) {
        return false;
    }
    memcpy(state->kept.items + state->kept.count, state->pruned.items, count * sizeof(zs_step));
    owner->first_step = state->kept.count;
    owner->step_count = count;
    state->kept.count += count;
    return true;
}

// Far from the solid, the longest side is a poor guide: under a twist, a vast slab is empty as soon
// as it is thin. So prefer a side whose shrinking to nothing would show the box to be empty.
static int axis_to_halve(searcher *state, const zs_box *box) {
    int best = zs_box_longest_axis(box);
    double best_side = state->search->tolerance * size_found(state);
    double margin = zs_box_side(box, state->axis);
    if (4 * margin > zs_box_side(box, best)) {
        best = state->axis; // The tip of a curved solid is wider than it is deep.
    }
    for (int axis = 0; margin > size_found(state) && axis < 3; axis++) {
        double side = zs_box_side(box, axis);
        if (side <= best_side || side <= 1e-5 * fmax(fabs(box->high[axis]), 1e-9)) {
            continue;
        }
        zs_box slice = *box;
        slice.low[axis] = slice.high[axis] = box->low[axis] + side / 2;
        state->spent += state->pruned.count;
        if (zs_steps_bound(&state->steps, &state->pruned, &slice, state->ranges).low >=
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
    zs_step_list list = state->steps.list;
    if (part.step_count > 0) {
        list = (zs_step_list){state->kept.items + part.first_step, .count = part.step_count};
    }
    state->spent += list.count + 4;
    if (zs_steps_bound(&state->steps, &list, &part.box, state->ranges).low >=
        state->search->level) {
        return true;
    }
    zs_steps_prune(&list, state->ranges, &state->pruned);
    part.hope = explore(state, &part.box);
    if (!keep_pruned(state, &part, list.count)) {
        return false;
    }
    int axis = axis_to_halve(state, &part.box);
    region upper = part;
    part.box.high[axis] = upper.box.low[axis] = (part.box.low[axis] + part.box.high[axis]) / 2;
    return enqueue(state, part) && enqueue(state, upper);
}

// A region that has shrunk to the grain of a float can be neither emptied nor halved.
static bool is_speck(const zs_box *box) {
    int axis = zs_box_longest_axis(box);
    double size = zs_box_side(box, axis);
    return size <= 1e-7 * fmax(fabs(box->high[axis]), 1e-15);
}

static bool is_worth_more(searcher *state, bool is_endless) {
    const region *next = &state->queue.items[0];
    double margin = next->reach - threshold(state);
    if (margin <= 0 || is_speck(&next->box) || state->spent > MOST_EFFORT_PER_SIDE) {
        return false;
    }
    size_t count = state->steps.list.count;
    // The longest side sets the size of a cell; a loose short one costs a sparse mesher little.
    const zs_box *outer = &state->search->outer;
    bool is_short = zs_box_side(outer, state->axis) < 0.9 * size_found(state);
    size_t effort = state->search->effort / (is_short ? 4 : 1) + PASSES_PER_SIDE * count;
    if (margin <= size_found(state) / 32) {
        return state->spent - state->spent_far_off < effort;
    }
    state->spent_far_off = state->spent;
    bool is_lost = is_endless || (margin > size_found(state) && size_found(state) > 0);
    return state->spent <
           (is_lost ? EFFORT_PER_ENDLESS_SIDE + PASSES_PER_ENDLESS_SIDE * count : 4 * effort);
}

static bool search_side(searcher *state, bool is_endless) {
    state->spent = state->spent_far_off = state->queue.count = state->kept.count = 0;
    bool fits = enqueue(state, (region){.box = state->search->outer});
    while (fits && state->queue.count > 0 && is_worth_more(state, is_endless)) {
        fits = examine(state, dequeue(state));
    }
    double reach =
        fmax(threshold(state), state->queue.count ? state->queue.items[0].reach : -INFINITY);
    double *side = far_side(state, &state->search->outer);
    *side = state->sign * fmin(state->sign * *side, reach);
    return fits;
}

static double *side_of(zs_box *box, int side) {
    return &(side % 2 ? box->low : box->high)[side / 2];
}

// Whether the field may change along the axis. That of a 2D shape does not along Z.
static bool reads_axis(const zs_steps *steps, int axis) {
    for (size_t i = 1; i < steps->list.count; i++) {
        const zs_step *step = &steps->list.items[i];
        const zs_formula *formula = steps->formulas[step->node->op];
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
        is_prism[side] = is_endless[side] && !reads_axis(&state->steps, side / 2);
        double start = is_prism[side] ? 1e-20 : ZS_SEARCH_HORIZON;
        *place = is_endless[side] ? copysign(start, *place) : *place;
    }
    state->search->first_side = 2 * zs_box_longest_axis(outer);
    for (int turn = 0; turn < 6; turn++) {
        int side = (state->search->first_side + turn) % 6;
        if (is_prism[side]) {
            continue;
        }
        state->axis = side / 2;
        state->sign = side % 2 ? -1 : 1;
        if (!search_side(state, is_endless[side])) {
            return zs_fail_memory(error);
        }
        state->search->spent += state->spent;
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
    searcher state = {.search = search};
    search->inner = zs_box_empty();
    bool done = zs_steps_create(shape, &state.steps, error);
    if (done) {
        size_t count = state.steps.list.count;
        state.ranges = malloc(count * sizeof *state.ranges);
        state.values = malloc(count * sizeof *state.values);
        bool fits = state.ranges && state.values && zs_array_reserve(&state.pruned, count);
        done = fits ? search_sides(&state, error) : zs_fail_memory(error);
    }
    zs_steps_free(&state.steps);
    free(state.ranges);
    free(state.values);
    free(state.pruned.items);
    free(state.kept.items);
    free(state.queue.items);
    return done;
}
