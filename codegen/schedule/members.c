#include "codegen/schedule/members.h"

#include <stdlib.h>
#include <string.h>

#include "engine/model/operand_order.h"

// A sub-tree up to this size stays one member of an n-ary operation that is several times larger.
// Opened, its parts would be sorted in among those of others, and it could not be split off and
// pruned whole.
enum {
    SMALL_SUBTREE = 96,
    LARGE_NARY = 4 * SMALL_SUBTREE,
};

uint8_t *zs_count_uses(const zs_program *program) {
    const zs_node *shape = program->shape;
    const zs_node *const *nodes = program->nodes;
    uint8_t *uses = calloc((size_t)shape->id + 1, sizeof *uses);
    for (uint32_t id = 0; uses && id <= shape->id; id++) {
        for (uint32_t i = 0; nodes[id] && i < nodes[id]->child_count; i++) {
            uint8_t *count = &uses[nodes[id]->children[i]->id];
            *count += *count < 2;
        }
    }
    return uses;
}

static bool push_children_reversed(zs_members *waiting, zs_member parent) {
    uint32_t use = parent.use + parent.node->expanded_size;
    for (uint32_t i = parent.node->child_count; i-- > 0;) {
        use -= parent.node->children[i]->expanded_size;
        if (!zs_array_push(waiting, (zs_member){parent.node->children[i], parent.frame, use})) {
            return false;
        }
    }
    return true;
}

// In an intersection, a member with no colour takes that of those before it: see
// engine/model/evaluate/color.h.
static bool paints_in_order(const zs_node *nary) {
    int colored = 0;
    for (uint32_t i = 0; nary->has_color && i < nary->child_count; i++) {
        const zs_node *child = nary->children[i];
        colored += child->has_color ? 1 + (child->op == ZS_OP_COMPLEMENT) : 0;
    }
    return colored > 1 && zs_operations[nary->op].choice == ZS_CHOICE_HIGHER;
}

// A shared step of a formula stays whole, so that it is evaluated once.
static bool can_open(const zs_node *node, zs_op op, const uint8_t *uses) {
    return node->op == op && !paints_in_order(node) &&
           (!zs_operations[op].scalar || uses[node->id] < 2);
}

static bool can_open_within(const zs_node *node, zs_op op) {
    return node->op == ZS_OP_TRANSFORM && !node->transform->scales && node->children[0]->op == op &&
           !zs_operations[op].scalar && !paints_in_order(node->children[0]);
}

static bool flatten(zs_member nary, const uint8_t *uses, size_t limit, zs_emitter *emitter,
                    zs_members *members) {
    zs_op op = nary.node->op;
    zs_members waiting = {0};
    bool ok = push_children_reversed(&waiting, nary);
    while (ok && waiting.count > 0) {
        zs_member next = waiting.items[--waiting.count];
        bool stays_whole = nary.node->expanded_size >= LARGE_NARY &&
                           next.node->expanded_size <= SMALL_SUBTREE && !zs_operations[op].scalar;
        if (!stays_whole && can_open(next.node, op, uses)) {
            ok = push_children_reversed(&waiting, next);
        } else if (!stays_whole && can_open_within(next.node, op)) {
            uint32_t scope = emitter->frames.items[next.frame].scope;
            zs_member child = {next.node->children[0], zs_emit_frame_within(emitter, next, scope),
                               next.use + 1};
            ok = !emitter->failed && push_children_reversed(&waiting, child);
        } else {
            ok = members->count < limit && zs_array_push(members, next);
        }
    }
    free(waiting.items);
    return ok;
}

static uint64_t member_structure(zs_member member, const zs_frame *frames) {
    uint8_t placement = frames[member.frame].placement;
    const zs_node *node = member.node;
    if (node->op == ZS_OP_TRANSFORM && !node->transform->scales) {
        placement = zs_placement_within(placement, node);
        node = node->children[0];
    }
    return zs_hash_mix(node->structure, placement);
}

static bool sort_members(zs_member *members, size_t count, const zs_frame *frames) {
    if (count < 2) {
        return true;
    }
    zs_operand_key *keys = malloc(count * sizeof *keys);
    zs_member *given = malloc(count * sizeof *given);
    bool ok = keys && given;
    for (size_t i = 0; ok && i < count; i++) {
        given[i] = members[i];
        keys[i] = (zs_operand_key){member_structure(members[i], frames),
                                   members[i].node->sethi_ullman, (uint32_t)i};
    }
    ok = ok && zs_order_operands(keys, count);
    for (size_t i = 0; ok && i < count; i++) {
        members[i] = given[keys[i].place];
    }
    free(keys);
    free(given);
    return ok;
}

static bool is_order_free(zs_op op) {
    return zs_operations[op].choice != ZS_CHOICE_NONE && zs_operations[op].reach == ZS_REACH_NONE;
}

bool zs_gather_members(zs_member nary, const uint8_t *uses, size_t limit, zs_emitter *emitter,
                       zs_members *members) {
    size_t first = members->count;
    if (is_order_free(nary.node->op) && !paints_in_order(nary.node)) {
        return flatten(nary, uses, limit, emitter, members) &&
               sort_members(members->items + first, members->count - first, emitter->frames.items);
    }
    if (!zs_push_children(members, nary, nary.frame)) {
        return false;
    }
    // One binary operation is the same either way round, and the side that needs more values makes
    // the better accumulator.
    zs_member *pair = members->items + first;
    if (zs_operations[nary.node->op].choice &&
        pair[1].node->sethi_ullman > pair[0].node->sethi_ullman) {
        zs_member larger = pair[1];
        pair[1] = pair[0];
        pair[0] = larger;
    }
    return true;
}
