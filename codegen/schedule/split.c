// Cuts the statements into units that each fit one kernel.
//
// A sub-tree that fits is never cut. The cuts around it depend on what is near them alone, so an
// edit leaves the other kernels as they were.
#include <stdlib.h>

#include "codegen/schedule/passes.h"
#include "engine/model/operand_order.h"

// NVRTC's time grows faster than a kernel. This is some 40 placed primitives.
enum {
    DEFAULT_COST_LIMIT = 1600
};

// A sub-tree that fits, with the join that follows it if there is room; or one step above those.
typedef struct link {
    uint32_t begin;
    uint32_t subtree_end;
    uint32_t end;
    uint64_t structure;
} link;

typedef struct splitter {
    zs_program *program;
    uint64_t limit;
    uint64_t *weight_before; // For each step, and for the end.
    ZS_ARRAY(link) links;    // Last first.
    uint32_t open_begin;     // Where the unit that is being filled starts.
    bool failed;
} splitter;

static uint64_t weight(const splitter *state, uint32_t begin, uint32_t end) {
    return state->weight_before[end] - state->weight_before[begin];
}

static uint64_t structure_of(const zs_ssa_step *steps, uint32_t begin, uint32_t end) {
    uint64_t hash = 0;
    for (uint32_t i = begin; i < end; i++) {
        hash = zs_hash_mix(hash, steps[i].op << 8 | steps[i].flags);
        for (int j = 0; j < steps[i].operand_count; j++) {
            zs_value operand = steps[i].operands[j];
            uint32_t outer = zs_value_is_input(operand) ? operand : ZS_NONE;
            bool within = operand >= zs_value_of(begin);
            hash = zs_hash_mix(hash, within ? zs_value_of(i) - operand : outer);
        }
    }
    return hash;
}

static bool ends_fitting_subtree(const splitter *state, uint32_t end) {
    const zs_ssa_step *last = &state->program->steps.items[end - 1];
    return last->subtree_end == end && weight(state, last->subtree_begin, end) <= state->limit;
}

static link link_ending_at(const splitter *state, uint32_t end) {
    const zs_ssa_step *steps = state->program->steps.items;
    link found = {end - 1, end - 1, end, 0};
    if (ends_fitting_subtree(state, end)) {
        found.begin = steps[end - 1].subtree_begin;
        found.subtree_end = end;
    } else if ((steps[end - 1].flags & ZS_BINARY) && end > 1 &&
               ends_fitting_subtree(state, end - 1) &&
               weight(state, steps[end - 2].subtree_begin, end) <= state->limit) {
        found.begin = steps[end - 2].subtree_begin;
    }
    found.structure = structure_of(steps, found.begin, end);
    return found;
}

static void cut(splitter *state, uint32_t place) {
    if (place > state->open_begin) {
        zs_unit unit = {.begin = state->open_begin, .end = place};
        state->failed |= !zs_array_push(&state->program->units, unit);
        state->open_begin = place;
    }
}

// How many of the next links are alike.
static size_t count_repeats(const splitter *state) {
    const link *next = &state->links.items[state->links.count - 1];
    size_t count = 1;
    while (count < state->links.count && (next - count)->structure == next->structure) {
        count++;
    }
    return count;
}

static void pack(splitter *state, link next) {
    // Large sub-trees stand alone, so that they run side by side and only where they matter.
    uint64_t subtree_weight = weight(state, next.begin, next.subtree_end);
    if (subtree_weight >= state->limit / 8 && subtree_weight >= 4) {
        cut(state, next.begin);
        cut(state, next.subtree_end);
    } else if (weight(state, state->open_begin, next.end) > state->limit) {
        cut(state, next.begin);
    }
    // Cutting where the structure says lets the cuts fall back into step after an insertion.
    if (weight(state, state->open_begin, next.end) >= state->limit / 2 && next.structure % 8 == 0) {
        cut(state, next.end);
    }
}

static void cut_links(splitter *state) {
    while (state->links.count > 0) {
        size_t repeats = count_repeats(state);
        link first = state->links.items[state->links.count - 1];
        // A long row of like members becomes one small kernel, run in a loop.
        bool loops = repeats >= ZS_WIDE_NARY && first.subtree_end > first.begin &&
                     repeats * weight(state, first.begin, first.end) >= state->limit / 4;
        while (repeats-- > 0) {
            link next = state->links.items[--state->links.count];
            if (loops) {
                cut(state, next.begin);
                cut(state, next.end);
            } else {
                pack(state, next);
            }
        }
    }
}

bool zs_split(zs_program *program, uint32_t split) {
    uint32_t count = (uint32_t)program->steps.count;
    splitter state = {program, split ? split : DEFAULT_COST_LIMIT,
                      .weight_before = calloc((size_t)count + 1, sizeof(uint64_t))};
    if (!state.weight_before) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t cost = program->steps.items[i].cost;
        state.weight_before[i + 1] = state.weight_before[i] + (split ? 1 : cost);
    }
    for (uint32_t end = count; end > 0 && !state.failed;) {
        link found = link_ending_at(&state, end);
        state.failed = !zs_array_push(&state.links, found);
        end = found.begin;
    }
    cut_links(&state);
    cut(&state, count);
    free(state.weight_before);
    free(state.links.items);
    return !state.failed;
}
