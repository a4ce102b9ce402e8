#include "codegen/schedule/members.h"

#include <stdlib.h>
#include <string.h>

#include "engine/model/operand_order.h"

// A sub-tree up to this size stays one member of a fold that is several times larger. Opened, its
// parts would be sorted in among those of others, and it could not be split off and pruned whole.
enum {
    SMALL_SUBTREE = 96,
    LARGE_FOLD = 4 * SMALL_SUBTREE,
};

zs_node_usage *zs_find_usage(const zs_node *shape) {
    size_t count = (size_t)shape->id + 1;
    zs_node_usage *census = calloc(count, sizeof *census);
    const zs_node **nodes = calloc(count, sizeof *nodes);
    if (!census || !nodes) {
        free(census);
        free(nodes);
        return NULL;
    }
    // Children have lower ids than their parents.
    nodes[shape->id] = shape;
    for (size_t id = count; id-- > 0;) {
        for (uint32_t i = 0; nodes[id] && i < nodes[id]->child_count; i++) {
            const zs_node *child = nodes[id]->children[i];
            census[child->id].is_shared = nodes[child->id] != NULL;
            nodes[child->id] = child;
        }
    }
    for (size_t id = 0; id < count; id++) {
        uint32_t size = 1;
        for (uint32_t i = 0; nodes[id] && i < nodes[id]->child_count && size < LARGE_FOLD; i++) {
            size += census[nodes[id]->children[i]->id].size;
        }
        census[id].size = (uint16_t)size;
    }
    free(nodes);
    return census;
}

static bool push_children_reversed(zs_members *waiting, zs_member parent) {
    for (uint32_t i = parent.node->child_count; i-- > 0;) {
        if (!zs_array_push(waiting, (zs_member){parent.node->children[i], parent.frame})) {
            return false;
        }
    }
    return true;
}

// In an intersection, a member with no colour takes that of those before it: see
// engine/model/evaluate/color.h.
static bool paints_in_order(const zs_node *fold) {
    int colored = 0;
    for (uint32_t i = 0; fold->has_color && i < fold->child_count; i++) {
        const zs_node *child = fold->children[i];
        colored += child->has_color ? 1 + (child->op == ZS_OP_COMPLEMENT) : 0;
    }
    return colored > 1 && zs_operations[fold->op].choice == ZS_CHOICE_HIGHER;
}

// A shared step of a formula stays whole, so that it is evaluated once.
static bool can_open(const zs_node *node, zs_op op, const zs_node_usage *census) {
    return node->op == op && !paints_in_order(node) &&
           (!zs_operations[op].scalar || !census[node->id].is_shared);
}

static bool can_open_within(const zs_node *node, zs_op op) {
    return node->op == ZS_OP_TRANSFORM && !node->transform->scales && node->children[0]->op == op &&
           !zs_operations[op].scalar && !paints_in_order(node->children[0]);
}

static bool flatten(zs_member fold, const zs_node_usage *census, size_t limit, zs_frames *frames,
                    zs_members *members) {
    zs_op op = fold.node->op;
    zs_members waiting = {0};
    bool ok = push_children_reversed(&waiting, fold);
    while (ok && waiting.count > 0) {
        zs_member next = waiting.items[--waiting.count];
        bool stays_whole = census[fold.node->id].size >= LARGE_FOLD &&
                           census[next.node->id].size <= SMALL_SUBTREE && !zs_operations[op].scalar;
        if (!stays_whole && can_open(next.node, op, census)) {
            ok = push_children_reversed(&waiting, next);
        } else if (!stays_whole && can_open_within(next.node, op)) {
            zs_frame inner = zs_frame_within(&frames->items[next.frame], next.node);
            zs_member child = {next.node->children[0], (uint32_t)frames->count};
            ok = zs_array_push(frames, inner) && push_children_reversed(&waiting, child);
        } else {
            ok = members->count < limit && zs_array_push(members, next);
        }
    }
    free(waiting.items);
    return ok;
}

static uint64_t member_structure(zs_member member, const zs_frames *frames) {
    zs_frame frame = frames->items[member.frame];
    const zs_node *node = member.node;
    if (node->op == ZS_OP_TRANSFORM && !node->transform->scales) {
        frame = zs_frame_within(&frame, node);
        node = node->children[0];
    }
    return zs_hash_mix(node->structure, zs_frame_placement(&frame));
}

static bool sort_members(zs_member *members, size_t count, const zs_frames *frames) {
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

static bool joins_in_any_order(zs_op op) {
    return zs_operations[op].choice != ZS_CHOICE_NONE && zs_operations[op].reach == ZS_REACH_NONE;
}

bool zs_gather_members(zs_member fold, const zs_node_usage *census, size_t limit, zs_frames *frames,
                       zs_members *members) {
    size_t first = members->count;
    if (joins_in_any_order(fold.node->op) && !paints_in_order(fold.node)) {
        return flatten(fold, census, limit, frames, members) &&
               sort_members(members->items + first, members->count - first, frames);
    }
    for (uint32_t i = 0; i < fold.node->child_count; i++) {
        if (!zs_array_push(members, (zs_member){fold.node->children[i], fold.frame})) {
            return false;
        }
    }
    // One join is the same either way round, and the side that needs more values makes the better
    // accumulator.
    zs_member *pair = members->items + first;
    if (zs_operations[fold.node->op].choice &&
        pair[1].node->sethi_ullman > pair[0].node->sethi_ullman) {
        zs_member larger = pair[1];
        pair[1] = pair[0];
        pair[0] = larger;
    }
    return true;
}
