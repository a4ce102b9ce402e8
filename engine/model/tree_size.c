#include "engine/model/tree_size.h"

#include <stdlib.h>

#include "engine/base/array.h"
#include "engine/base/index_map.h"

typedef struct tally {
    const zs_node *node;
    uint64_t nodes;
    uint32_t height;
    uint32_t next_child;
    const zs_node *counted_in; // The last formula that counted this node.
} tally;

typedef struct counter {
    ZS_ARRAY(tally) tallies;
    zs_index_map places; // From a node's id to its tally.
    ZS_ARRAY(uint32_t) path;
    ZS_ARRAY(const zs_node *) pending; // Of the formula being counted.
} counter;

static uint64_t add_saturating(uint64_t a, uint64_t b) {
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static tally *tally_of(counter *state, const zs_node *node) {
    uint32_t place = 0;
    zs_index_map_find(&state->places, node->id, &place);
    return &state->tallies.items[place];
}

static bool is_formula_step(const zs_node *node) {
    return zs_operations[node->op].scalar || node->op == ZS_OP_AT;
}

// Counts the node itself, each shape among its children, and each step of its formula once.
static bool count_nodes(counter *state, tally *owner) {
    if (!zs_array_push(&state->pending, owner->node)) {
        return false;
    }
    while (state->pending.count > 0) {
        const zs_node *node = state->pending.items[--state->pending.count];
        owner->nodes = add_saturating(owner->nodes, 1);
        for (uint32_t i = 0; i < node->child_count; i++) {
            tally *child = tally_of(state, node->children[i]);
            if (!is_formula_step(child->node)) {
                owner->nodes = add_saturating(owner->nodes, child->nodes);
            } else if (child->counted_in != owner->node) {
                child->counted_in = owner->node;
                if (!zs_array_push(&state->pending, child->node)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool finish(counter *state, tally *done, zs_tree_size *size) {
    const zs_node *node = done->node;
    for (uint32_t i = 0; i < node->child_count; i++) {
        uint32_t through_child = tally_of(state, node->children[i])->height + 1;
        done->height = through_child > done->height ? through_child : done->height;
    }
    size->arity = node->child_count > size->arity ? node->child_count : size->arity;
    bool is_root = --state->path.count == 0;
    return (is_formula_step(node) && !is_root) || count_nodes(state, done);
}

static bool enter(counter *state, const zs_node *node) {
    uint32_t place = (uint32_t)state->tallies.count;
    return zs_index_map_find(&state->places, node->id, &place) ||
           (zs_index_map_add(&state->places, node->id, place) &&
            zs_array_push(&state->tallies, (tally){.node = node}) &&
            zs_array_push(&state->path, place));
}

bool zs_tree_measure(const zs_node *shape, zs_tree_size *size, zs_error *error) {
    *size = (zs_tree_size){0};
    counter state = {0};
    bool fits = enter(&state, shape);
    while (fits && state.path.count > 0) {
        tally *top = &state.tallies.items[state.path.items[state.path.count - 1]];
        if (top->next_child < top->node->child_count) {
            fits = enter(&state, top->node->children[top->next_child++]);
        } else {
            fits = finish(&state, top, size);
        }
    }
    if (fits && state.tallies.count > 0) {
        size->nodes = state.tallies.items[0].nodes;
        size->height = state.tallies.items[0].height;
        size->distinct_nodes = state.tallies.count;
    }
    free(state.tallies.items);
    free(state.path.items);
    free(state.pending.items);
    zs_index_map_free(&state.places);
    return fits || zs_fail_memory(error);
}
