// Walks the tree in post-order, with a stack of its own. The child with the largest Sethi-Ullman
// number, which needs the most values alive, comes first.
#include <stdlib.h>

#include "codegen/schedule/emit.h"
#include "codegen/schedule/members.h"
#include "codegen/schedule/passes.h"
#include "engine/base/index_map.h"
#include "engine/model/operand_order.h"

enum {
    MAX_STEPS = 1 << 25,
    // A shared step of a formula that takes no more steps than this is repeated in each member of
    // a wide n-ary operation. Members that share nothing can be pruned, split off and evaluated
    // alone.
    REPEATED_STEPS = 12,
};

// A node whose children are being lowered.
typedef struct visit {
    zs_member self;
    bool remembered;
    uint32_t first_step;
    uint32_t member_floor; // The first step of the innermost wide operation's member around it.
    uint32_t frames_before;
    uint32_t first_child; // In the walk's `children`.
    uint32_t child_count;
    uint32_t largest;
    uint32_t visited; // How many children are done.
    uint32_t last_binary;
    zs_value values[ZS_MAX_OPERANDS]; // If n-ary: the accumulator, and one value held back.
} visit;

typedef struct memory {
    zs_value value;
    uint32_t steps_to_repeat;
} memory;

typedef struct walk {
    zs_emitter emitter;
    uint8_t *uses;
    ZS_ARRAY(visit) visits;
    zs_members children;
    uint32_t scope_count;
    zs_index_map memory_places;
    ZS_ARRAY(memory) memories;
    ZS_ARRAY(uint8_t) expanded_sizes; // For each step, up to REPEATED_STEPS + 1.
    zs_value result;
} walk;

static uint32_t step_count(const walk *state) {
    return (uint32_t)state->emitter.program->steps.count;
}

static uint64_t memory_key(const walk *state, zs_member member) {
    return (uint64_t)state->emitter.frames.items[member.frame].scope << 32 | member.node->id;
}

// Brings `expanded_sizes` up to date.
static bool measure_steps(walk *state) {
    while (state->expanded_sizes.count < step_count(state)) {
        const zs_ssa_step *step = &state->emitter.program->steps.items[state->expanded_sizes.count];
        uint32_t size = 1;
        for (int i = 0; i < step->operand_count; i++) {
            if (!zs_value_is_input(step->operands[i])) {
                size += state->expanded_sizes.items[zs_value_step(step->operands[i])];
            }
        }
        size = size > REPEATED_STEPS ? REPEATED_STEPS + 1 : size;
        if (!zs_array_push(&state->expanded_sizes, (uint8_t)size)) {
            return false;
        }
    }
    return true;
}

static bool remember(walk *state, zs_member member, zs_value value) {
    if (!measure_steps(state)) {
        return false;
    }
    memory fresh = {value, state->expanded_sizes.items[zs_value_step(value)]};
    uint64_t key = memory_key(state, member);
    uint32_t place = (uint32_t)state->memories.count;
    if (zs_index_map_find(&state->memory_places, key, &place)) {
        state->memories.items[place] = fresh;
        return true;
    }
    return zs_array_push(&state->memories, fresh) &&
           zs_index_map_add(&state->memory_places, key, place);
}

static bool recall(const walk *state, zs_member member, uint32_t member_floor, zs_value *value) {
    uint32_t place = 0;
    if (!zs_index_map_find(&state->memory_places, memory_key(state, member), &place)) {
        return false;
    }
    memory known = state->memories.items[place];
    *value = known.value;
    return known.steps_to_repeat > REPEATED_STEPS || zs_value_step(known.value) >= member_floor;
}

// The children in the order of their visits: the largest number, and then the rest. The last child
// of a warp always comes last, since it needs the point.
static uint32_t child_at_turn(const visit *parent, uint32_t turn) {
    if (turn == 0) {
        return parent->largest;
    }
    return turn <= parent->largest ? turn - 1 : turn;
}

static uint32_t find_largest(const zs_member *children, uint32_t count) {
    uint32_t largest = 0;
    for (uint32_t i = 1; i < count; i++) {
        largest =
            children[i].node->sethi_ullman > children[largest].node->sethi_ullman ? i : largest;
    }
    return largest;
}

// Until the n-ary operation ends, `subtree_end` links each binary operation to the one before.
static void emit_binary(walk *state, visit *nary, zs_value value) {
    zs_value pair[2] = {nary->values[0], value};
    nary->values[0] = zs_emit_node(&state->emitter, nary->self.node, nary->self.frame, pair, 2);
    if (!state->emitter.failed) {
        uint32_t step = zs_value_step(nary->values[0]);
        state->emitter.program->steps.items[step].subtree_end = nary->last_binary;
        state->emitter.program->steps.items[step].use = nary->self.use;
        nary->last_binary = step;
    }
}

static void accumulate(walk *state, visit *nary, uint32_t child, zs_value value) {
    if (child == 0) {
        nary->values[0] = value;
    } else if (child == nary->largest) {
        nary->values[1] = value;
        return;
    } else {
        emit_binary(state, nary, value);
    }
    if (child + 1 == nary->largest) {
        emit_binary(state, nary, nary->values[1]);
    }
}

// Gives a finished node's value to its parent.
static void deliver(walk *state, zs_value value) {
    if (state->visits.count == 0) {
        state->result = value;
        return;
    }
    visit *parent = &state->visits.items[state->visits.count - 1];
    uint32_t child = child_at_turn(parent, parent->visited++);
    if (zs_node_kind(parent->self.node) == ZS_KIND_NARY) {
        accumulate(state, parent, child, value);
    } else {
        bool is_warped = zs_node_kind(parent->self.node) == ZS_KIND_WARP &&
                         parent->visited == parent->child_count;
        parent->values[is_warped ? 0 : child] = value;
    }
}

static bool add_frame_at(walk *state, zs_value point, uint32_t *frame) {
    *frame = zs_emit_frame_at(&state->emitter, point, ++state->scope_count);
    return !state->emitter.failed;
}

// A formula reads its coordinates many times, so its point is placed once, beforehand.
static bool choose_child_frame(walk *state, zs_member parent, uint32_t *frame) {
    *frame = parent.frame;
    if (parent.node->op == ZS_OP_TRANSFORM) {
        *frame = zs_emit_frame_within(&state->emitter, parent, ++state->scope_count);
        return !state->emitter.failed;
    }
    if (parent.node->op == ZS_OP_IMPLICIT) {
        return add_frame_at(state, zs_emit_placement(&state->emitter, parent.node, parent.frame),
                            frame);
    }
    return true;
}

static bool list_children(walk *state, zs_member parent) {
    if (zs_node_kind(parent.node) == ZS_KIND_NARY) {
        return zs_gather_members(parent, state->uses, MAX_STEPS, &state->emitter, &state->children);
    }
    uint32_t frame = 0;
    return choose_child_frame(state, parent, &frame) &&
           zs_push_children(&state->children, parent, frame);
}

// A coordinate of a point that is already placed is just that point's register.
static bool is_plain_coordinate(const walk *state, zs_member member, zs_value *value) {
    const zs_frame *frame = &state->emitter.frames.items[member.frame];
    for (unsigned axis = 0; axis < 3; axis++) {
        if (member.node->op == zs_coordinate_operations[axis]) {
            *value = frame->point + axis;
            return !frame->placement;
        }
    }
    return false;
}

// A shape is lowered again at each use. Keeping its value would break the bound on registers.
static bool enter(walk *state, zs_member member, uint32_t member_floor, bool in_formula) {
    bool remembered = (in_formula || zs_operations[member.node->op].scalar) &&
                      state->uses[member.node->id] > 1 &&
                      !state->emitter.frames.items[member.frame].placement;
    zs_value value = 0;
    if ((state->visits.count > 0 && is_plain_coordinate(state, member, &value)) ||
        (remembered && recall(state, member, member_floor, &value))) {
        deliver(state, value);
        return true;
    }
    visit fresh = {
        .self = member,
        .remembered = remembered,
        .first_step = step_count(state),
        .member_floor = member_floor,
        .frames_before = (uint32_t)state->emitter.frames.count,
        .first_child = (uint32_t)state->children.count,
        .last_binary = ZS_NONE,
    };
    if (!list_children(state, member)) {
        return false;
    }
    fresh.child_count = (uint32_t)state->children.count - fresh.first_child;
    uint32_t free_to_order = fresh.child_count - (zs_node_kind(member.node) == ZS_KIND_WARP);
    if (free_to_order > 1) {
        fresh.largest = find_largest(state->children.items + fresh.first_child, free_to_order);
    }
    return zs_array_push(&state->visits, fresh);
}

static bool enter_next_child(walk *state, const visit *parent) {
    const zs_node *node = parent->self.node;
    zs_member child =
        state->children.items[parent->first_child + child_at_turn(parent, parent->visited)];
    bool in_formula = zs_operations[node->op].scalar;
    if (zs_node_kind(node) == ZS_KIND_WARP && parent->visited + 1 == parent->child_count) {
        zs_value point =
            zs_emit_node(&state->emitter, node, child.frame, parent->values, (int)parent->visited);
        in_formula = false;
        if (!add_frame_at(state, point, &child.frame)) {
            return false;
        }
    }
    bool wide = parent->child_count >= ZS_WIDE_NARY;
    return enter(state, child, wide ? step_count(state) : parent->member_floor, in_formula);
}

static bool is_last_step(const walk *state, zs_value value) {
    return step_count(state) > 0 && value == zs_value_of(step_count(state) - 1) &&
           zs_ssa_width(&state->emitter.program->steps.items[zs_value_step(value)]) == 1;
}

static zs_value emit_own_step(walk *state, const visit *done) {
    const zs_node *node = done->self.node;
    if (node->op == ZS_OP_TRANSFORM && node->transform->scales) {
        return zs_emit_rescale(&state->emitter, node, done->values[0]);
    }
    // Nothing above the root needs a finite value, and a NaN tells a user more.
    bool is_bare_formula = node->op == ZS_OP_IMPLICIT && state->visits.count == 0 &&
                           is_last_step(state, done->values[0]);
    if (zs_node_kind(node) != ZS_KIND_FUNCTION || is_bare_formula) {
        return done->values[0];
    }
    return zs_emit_node(&state->emitter, node, done->self.frame, done->values,
                        (int)done->child_count);
}

static void record_subtree(walk *state, const visit *done) {
    zs_ssa_step *steps = state->emitter.program->steps.items;
    uint32_t end = step_count(state);
    for (uint32_t step = done->last_binary; step != ZS_NONE;) {
        uint32_t earlier = steps[step].subtree_end;
        steps[step].subtree_begin = done->first_step;
        steps[step].subtree_end = end;
        step = earlier;
    }
    // A warp or a transform ends with its child's step. That one stands for the whole.
    if (end > done->first_step) {
        steps[end - 1].subtree_begin = done->first_step;
    }
}

static bool leave(walk *state) {
    visit done = state->visits.items[--state->visits.count];
    uint32_t steps_before = step_count(state);
    zs_value value = emit_own_step(state, &done);
    if (state->emitter.failed) {
        return false;
    }
    if (step_count(state) > steps_before) {
        state->emitter.program->steps.items[zs_value_step(value)].use = done.self.use;
    }
    record_subtree(state, &done);
    state->emitter.frames.count = done.frames_before;
    state->children.count = done.first_child;
    if (done.remembered && !zs_value_is_input(value) && !remember(state, done.self, value)) {
        return false;
    }
    deliver(state, value);
    return true;
}

static bool walk_tree(walk *state, const zs_node *shape) {
    uint32_t frame = 0;
    bool ok =
        add_frame_at(state, 0, &frame) && enter(state, (zs_member){shape, frame, 0}, 0, false);
    while (ok && state->visits.count > 0) {
        const visit *top = &state->visits.items[state->visits.count - 1];
        ok = top->visited < top->child_count ? enter_next_child(state, top) : leave(state);
        ok = ok && !state->emitter.failed && step_count(state) < MAX_STEPS;
    }
    return ok;
}

bool zs_lower(zs_program *program, zs_error *error) {
    walk state = {.emitter.program = program, .uses = zs_count_uses(program)};
    state.emitter.failed = !state.uses || !walk_tree(&state, program->shape);
    bool too_large = step_count(&state) >= MAX_STEPS || state.children.count >= MAX_STEPS;
    bool ok = zs_emit_finish(&state.emitter);
    free(state.uses);
    free(state.visits.items);
    free(state.children.items);
    free(state.memories.items);
    free(state.expanded_sizes.items);
    zs_index_map_free(&state.memory_places);
    if (too_large) {
        return zs_fail(error, "the shape expands to more than %d operations", MAX_STEPS);
    }
    return ok || zs_fail_memory(error);
}
