#include "engine/model/evaluate/steps.h"

#include <stdlib.h>

#include "engine/base/index_map.h"

// A node whose children are still being laid out.
typedef struct visit {
    zs_step step; // Its own, with the operands that are known so far.
    uint32_t next_child;
} visit;

typedef struct layout {
    zs_step_list *list;
    ZS_ARRAY(visit) path;
    zs_index_map finished; // From a node and a point to the step that gives its value there.
} layout;

static uint64_t key_of(const zs_node *node, uint32_t point) {
    return (uint64_t)node->id << 32 | point;
}

static zs_kind kind_of(const zs_node *node) {
    return zs_operations[node->op].kind;
}

static bool append(layout *state, zs_step step, uint32_t *index) {
    *index = (uint32_t)state->list->count;
    return state->list->count < UINT32_MAX && zs_array_push(state->list, step);
}

// Gives the innermost visit the value of the child that it was waiting for.
static bool deliver(layout *state, uint32_t value) {
    visit *parent = &state->path.items[state->path.count - 1];
    zs_step *step = &parent->step;
    uint32_t place = parent->next_child++;
    if (kind_of(step->node) == ZS_KIND_NARY && place > 0) {
        step->operands[1] = value;
        return append(state, *step, &step->operands[0]);
    }
    // A warp has used its other operands by the time that its last child is done.
    bool passes_on = kind_of(step->node) == ZS_KIND_WARP && place + 1 == step->node->child_count;
    step->operands[passes_on ? 0 : place] = value;
    return true;
}

static bool enter(layout *state, const zs_node *node, uint32_t point) {
    uint32_t value;
    if (zs_index_map_find(&state->finished, key_of(node, point), &value)) {
        return deliver(state, value);
    }
    return zs_array_push(&state->path, (visit){.step = {node, point, .kind = ZS_STEP_VALUE}});
}

static bool enter_next_child(layout *state, const visit *parent) {
    const zs_node *node = parent->step.node;
    uint32_t point = parent->step.point;
    bool moves_point = kind_of(node) == ZS_KIND_WARP || kind_of(node) == ZS_KIND_TRANSFORM;
    if (moves_point && parent->next_child + 1 == node->child_count) {
        zs_step step = parent->step;
        step.kind = ZS_STEP_POINT;
        if (!append(state, step, &point)) {
            return false;
        }
    }
    return enter(state, node->children[parent->next_child], point);
}

static bool leave(layout *state) {
    zs_step step = state->path.items[--state->path.count].step;
    const zs_node *node = step.node;
    uint32_t value = step.operands[0];
    bool computes = kind_of(node) == ZS_KIND_FUNCTION ||
                    (kind_of(node) == ZS_KIND_TRANSFORM && node->transform->scales);
    return (!computes || append(state, step, &value)) &&
           zs_index_map_add(&state->finished, key_of(node, step.point), value) &&
           (state->path.count == 0 || deliver(state, value));
}

static bool lay_out(const zs_node *shape, zs_step_list *list) {
    layout state = {.list = list};
    bool fits = zs_array_push(list, (zs_step){.kind = ZS_STEP_START}) &&
                zs_array_push(&state.path, (visit){.step = {shape, .kind = ZS_STEP_VALUE}});
    while (fits && state.path.count > 0) {
        const visit *top = &state.path.items[state.path.count - 1];
        bool waits = top->next_child < top->step.node->child_count;
        fits = waits ? enter_next_child(&state, top) : leave(&state);
    }
    free(state.path.items);
    zs_index_map_free(&state.finished);
    return fits;
}

bool zs_steps_create(const zs_node *shape, zs_steps *steps, zs_error *error) {
    *steps = (zs_steps){0};
    if (!lay_out(shape, &steps->list)) {
        return zs_fail_memory(error);
    }
    for (size_t i = 1; i < steps->list.count; i++) {
        zs_op op = steps->list.items[i].node->op;
        if (steps->formulas[op]) {
            continue;
        }
        steps->formulas[op] = malloc(sizeof(zs_formula));
        if (!steps->formulas[op]) {
            return zs_fail_memory(error);
        }
        if (!zs_formula_parse(op, steps->formulas[op], error)) {
            return false;
        }
    }
    return true;
}

void zs_steps_free(zs_steps *steps) {
    free(steps->list.items);
    for (int op = 0; op < ZS_OP_COUNT; op++) {
        free(steps->formulas[op]);
    }
    *steps = (zs_steps){0};
}
