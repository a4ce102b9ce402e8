#include "engine/model/bounds/rules.h"

#include <math.h>
#include <stdlib.h>

#include "engine/base/index_map.h"
#include "engine/model/bounds/reshaping.h"
#include "engine/model/bounds/search.h"
#include "engine/model/evaluate/intervals.h"
#include "engine/model/evaluate/reference.h"

// Transforms are carried down to the leaves, whose boxes are then exact however they are turned.
// Envelopes are in the frame of the root, or of the nearest node above that reshapes space.
typedef struct visit {
    const zs_node *node;
    uint32_t next_child;
    double level;         // Values from here up cannot make the root negative.
    zs_minorant envelope; // Of the children so far.
} visit;

typedef struct searched_formula {
    const zs_node *node;
    double level;
    zs_box box;
} searched_formula;

enum {
    MOST_SEARCHED_FORMULAS = 256,
    MOST_SEARCH_EFFORT = 1 << 24, // For all of them together.
};

typedef struct walk {
    bool searches_formulas;
    ZS_ARRAY(searched_formula) searched;
    size_t search_effort;
    zs_index_map rises; // From a DISPLACE's id to the bits of a float.
    ZS_ARRAY(visit) path;
    ZS_ARRAY(zs_transform) frames;
    zs_formula *formulas[ZS_OP_COUNT]; // A fold's own, and a leaf's support.
    zs_minorant result;
    zs_error *error;
} walk;

static const double ENDLESS_SUPPORT = 1e20;
static const double NO_OPERANDS[ZS_MAX_OPERANDS] = {0};

static const zs_transform *frame_of(const walk *state) {
    return &state->frames.items[state->frames.count - 1];
}

static bool parse_rule(walk *state, zs_op op) {
    const zs_operation *operation = &zs_operations[op];
    if (state->formulas[op] || (operation->kind != ZS_KIND_NARY && !operation->support)) {
        return true;
    }
    zs_formula *formula = state->formulas[op] = malloc(sizeof *formula);
    if (!formula) {
        return zs_fail_memory(state->error);
    }
    return operation->support ? zs_formula_parse_support(op, formula, state->error)
                              : zs_formula_parse(op, formula, state->error);
}

static zs_minorant envelope_of_support(const walk *state, const zs_node *node) {
    const zs_transform *frame = frame_of(state);
    zs_minorant envelope = {.slope = INFINITY, .is_tight = !zs_operations[node->op].loose_support};
    for (int axis = 0; axis < 3; axis++) {
        const double *row = frame->forward[axis];
        const double opposite[3] = {-row[0], -row[1], -row[2]};
        double ahead = zs_formula_evaluate(state->formulas[node->op], node, row, NO_OPERANDS);
        double behind = zs_formula_evaluate(state->formulas[node->op], node, opposite, NO_OPERANDS);
        envelope.box.high[axis] = ahead < ENDLESS_SUPPORT ? frame->origin[axis] + ahead : INFINITY;
        envelope.box.low[axis] =
            behind < ENDLESS_SUPPORT ? frame->origin[axis] - behind : -INFINITY;
        double stretch = sqrt(row[0] * row[0] + row[1] * row[1] + row[2] * row[2]);
        envelope.slope = fmin(envelope.slope, 1 / stretch);
        // A node with a table has only its box for support, whose corners are not the solid's.
        envelope.is_tight &= !node->table || (row[0] != 0) + (row[1] != 0) + (row[2] != 0) == 1;
    }
    if (node->op == ZS_OP_ELLIPSOID) {
        envelope.slope *= node->arguments[3] / node->arguments[4]; // Its field is no distance.
    }
    return envelope;
}

// Only a plane that faces along an axis bounds anything.
static zs_minorant envelope_of_half_space(const walk *state, const double plane[4]) {
    zs_minorant envelope = zs_minorant_unknown();
    for (int axis = 0; axis < 3; axis++) {
        if (plane[(axis + 1) % 3] == 0 && plane[(axis + 2) % 3] == 0) {
            double *side = plane[axis] > 0 ? envelope.box.high : envelope.box.low;
            side[axis] = plane[3] / plane[axis];
            envelope.slope = fabs(plane[axis]);
            envelope.slack = 0;
        }
    }
    return zs_minorant_outward(&envelope, frame_of(state));
}

static zs_minorant rescaled(zs_minorant envelope, double factor) {
    envelope.slope *= factor;
    envelope.slack *= factor;
    return envelope;
}

// How far a DISPLACE can lower the field. It is found once, however often the node is used.
static double greatest_rise(walk *state, const zs_node *node) {
    uint32_t bits = 0;
    if (!zs_index_map_find(&state->rises, node->id, &bits)) {
        bits = zs_float_bits((float)-zs_lowest_value(node->children[1]));
        zs_index_map_add(&state->rises, node->id, bits); // Without memory, it is found again.
    }
    return zs_bits_float(bits);
}

// A displacement that is bounded everywhere acts like an offset.
static zs_minorant displaced(zs_minorant envelope, double rise) {
    envelope.slack += rise;
    envelope.is_tight = false;
    return rise < ZS_SEARCH_HORIZON ? envelope : zs_minorant_unknown();
}

// The rule for a node whose children are done.
static zs_minorant finish(walk *state, const zs_node *node, zs_minorant inner) {
    const zs_operation *operation = &zs_operations[node->op];
    if (operation->support) {
        return envelope_of_support(state, node);
    }
    if (zs_reshapes(node->op)) {
        zs_minorant reshaped = zs_reshape_minorant(node, inner);
        return zs_minorant_outward(&reshaped, frame_of(state));
    }
    switch (node->op) {
    case ZS_OP_EMPTY:
        return zs_minorant_empty();
    case ZS_OP_HALF_SPACE:
        return envelope_of_half_space(state, node->arguments);
    case ZS_OP_TRANSFORM:
        return rescaled(inner, node->transform->factor);
    case ZS_OP_OFFSET:
        inner.slack += node->arguments[0];
        inner.is_tight = false;
        return inner;
    case ZS_OP_SHELL:
    case ZS_OP_COLOR:
    case ZS_OP_IMPLICIT:
        return inner;
    case ZS_OP_DISPLACE:
        return displaced(inner, greatest_rise(state, node));
    case ZS_OP_MORPH:
        inner.is_tight = false;
        return inner;
    default:
        return operation->kind == ZS_KIND_NARY ? inner : zs_minorant_unknown();
    }
}

static zs_minorant join(const walk *state, const zs_node *node, const zs_minorant *a,
                        const zs_minorant *b) {
    if (zs_operations[node->op].choice == ZS_CHOICE_HIGHER) {
        return zs_minorant_intersect(a, b);
    }
    if (zs_operations[node->op].choice == ZS_CHOICE_NONE) {
        return zs_minorant_unite(a, b, fmax(a->slack, b->slack));
    }
    // A union's seam rises with both operands, and at least as fast as they do.
    static const double anywhere[3] = {0};
    const zs_formula *formula = state->formulas[node->op];
    return zs_minorant_unite(
        a, b, -zs_formula_evaluate(formula, node, anywhere, (double[]){-a->slack, -b->slack, 0}));
}

// How many of the node's first children its rule reads.
static uint32_t children_to_read(const zs_node *node) {
    switch (node->op) {
    case ZS_OP_TRANSFORM:
    case ZS_OP_OFFSET:
    case ZS_OP_SHELL:
    case ZS_OP_COLOR:
    case ZS_OP_DISPLACE:
        return 1;
    case ZS_OP_MORPH:
        return 2;
    default: {
        const zs_operation *operation = &zs_operations[node->op];
        bool is_boolean = operation->kind == ZS_KIND_NARY && !operation->scalar;
        return is_boolean || zs_reshapes(node->op) ? node->child_count : 0;
    }
    }
}

// The level for a node's children, given its own.
static double level_below(walk *state, const zs_node *node, double level) {
    const double *arguments = node->arguments;
    switch (node->op) {
    case ZS_OP_TRANSFORM:
        return level / node->transform->factor;
    case ZS_OP_OFFSET:
        return level + fmax(arguments[0], 0);
    case ZS_OP_DISPLACE:
        return level + fmax(greatest_rise(state, node), 0);
    case ZS_OP_DRAFT:
        return (level + 2 * arguments[2]) / arguments[0];
    case ZS_OP_LOFT:
        return 4 * level;
    default: {
        // A seam reaches as far as its first argument, and sinks by less than twice that.
        const zs_operation *operation = &zs_operations[node->op];
        bool swells = operation->choice == ZS_CHOICE_LOWER && operation->reach != ZS_REACH_NONE;
        return swells ? level + 3 * arguments[0] : level;
    }
    }
}

static bool search_formula(walk *state, visit *formula) {
    const searched_formula *found = NULL;
    for (size_t i = 0; i < state->searched.count; i++) {
        const searched_formula *earlier = &state->searched.items[i];
        found =
            earlier->node == formula->node && earlier->level >= formula->level ? earlier : found;
    }
    if (!found && (state->searched.count == MOST_SEARCHED_FORMULAS ||
                   state->search_effort > MOST_SEARCH_EFFORT)) {
        return true;
    }
    zs_search search = {formula->level, .tolerance = 0.05, .outer = formula->envelope.box};
    if (!found) {
        if (!zs_search_run(formula->node, &search, state->error)) {
            return false;
        }
        if (!zs_array_push(&state->searched,
                           (searched_formula){formula->node, search.level, search.outer})) {
            return zs_fail_memory(state->error);
        }
    }
    state->search_effort += search.spent;
    zs_minorant own = {found ? found->box : search.outer, .slope = INFINITY};
    formula->envelope = zs_minorant_outward(&own, frame_of(state));
    return true;
}

static bool enter(walk *state, const zs_node *node) {
    visit entered = {node, .envelope = zs_minorant_unknown()};
    if (state->searches_formulas && state->path.count > 0) {
        const visit *parent = &state->path.items[state->path.count - 1];
        entered.level = level_below(state, parent->node, parent->level);
        if (node->op == ZS_OP_IMPLICIT && !search_formula(state, &entered)) {
            return false;
        }
    }
    zs_transform frame = zs_transform_identity();
    if (node->transform) {
        frame = zs_transform_compose(frame_of(state), node->transform);
    }
    bool has_frame = node->transform || zs_reshapes(node->op);
    bool fits = (!has_frame || zs_array_push(&state->frames, frame)) &&
                zs_array_push(&state->path, entered);
    return fits ? parse_rule(state, node->op) : zs_fail_memory(state->error);
}

static void leave(walk *state) {
    const visit *done = &state->path.items[--state->path.count];
    state->frames.count -= done->node->transform || zs_reshapes(done->node->op);
    zs_minorant envelope = finish(state, done->node, done->envelope);
    if (state->path.count == 0) {
        state->result = envelope;
        return;
    }
    visit *parent = &state->path.items[state->path.count - 1];
    bool is_first = parent->next_child == 1;
    parent->envelope =
        is_first ? envelope : join(state, parent->node, &parent->envelope, &envelope);
}

bool zs_rules_minorant(const zs_node *shape, bool searches_formulas, zs_minorant *envelope,
                       zs_error *error) {
    walk state = {.searches_formulas = searches_formulas, .error = error};
    bool done = zs_array_push(&state.frames, zs_transform_identity()) ? enter(&state, shape)
                                                                      : zs_fail_memory(error);
    while (done && state.path.count > 0) {
        visit *top = &state.path.items[state.path.count - 1];
        if (top->next_child < children_to_read(top->node)) {
            done = enter(&state, top->node->children[top->next_child++]);
        } else {
            leave(&state);
        }
    }
    *envelope = state.result;
    free(state.path.items);
    free(state.frames.items);
    free(state.searched.items);
    zs_index_map_free(&state.rises);
    for (int op = 0; op < ZS_OP_COUNT; op++) {
        free(state.formulas[op]);
    }
    return done;
}
