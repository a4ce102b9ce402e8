#include "codegen/schedule/rates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "codegen/schedule/arguments.h"
#include "engine/base/index_map.h"
#include "engine/model/evaluate/reference.h"

// The most that the two slopes may differ, as a part of their sum. For a power of the parameter,
// the derivative is then off by a few times its square.
static const double MOST_BEND = 1.0 / 256;

// Some arguments come of floats, such as the box round a table. This is a few of their last bits.
static const double ROUNDING = 4e-7;

// How far a table's surface should move between programs: little beside its facets, going by its
// size, and much beside rounding, going by its coordinates.
static const double BEST_MOTION_OF_SIZE = 5e-4;
static const double BEST_MOTION_OF_PLACE = 1e-5;

static bool have_same_statements(const zs_program *a, const zs_program *b) {
    return a->statements.count == b->statements.count && a->number_count == b->number_count &&
           memcmp(a->statements.items, b->statements.items,
                  a->statements.count * sizeof(zs_statement)) == 0;
}

static void take_differences(const zs_stencil *stencil, double *const numbers[3], size_t count,
                             zs_rates *rates) {
    double step = fabs(stencil->offsets[0]);
    double most_change = 0;
    double most_bend = 0;
    for (size_t i = 0; i < count; i++) {
        double slopes[2];
        for (int side = 0; side < 2; side++) {
            double other = numbers[side + 1][i]; // It may be infinite.
            slopes[side] =
                other == numbers[0][i] ? 0 : (other - numbers[0][i]) / stencil->offsets[side];
        }
        rates->items[i] += (float)(slopes[0] * zs_stencil_weight(stencil, 0) +
                                   slopes[1] * zs_stencil_weight(stencil, 1));
        double bend = fabs(slopes[0] - slopes[1]) * step - ROUNDING * (1 + fabs(numbers[0][i]));
        most_bend = isfinite(rates->items[i]) ? fmax(most_bend, bend) : INFINITY;
        most_change = fmax(most_change, fabs(slopes[0] + slopes[1]) * step);
    }
    rates->is_smooth = isfinite(most_bend) && most_bend <= MOST_BEND * most_change;
}

// At the corners of the node's box, and midway between them.
static double motion_between(const zs_node *node, const zs_node *other) {
    const zs_formula *formula = &zs_formulas()[node->op];
    const double *middle = node->arguments;
    const double *half = node->arguments + 3;
    const double operands[ZS_MAX_OPERANDS] = {0};
    double motion = 0;
    double best = 0;
    for (int i = 0; i < 27; i++) {
        double point[3];
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= 3) {
            point[axis] = middle[axis] + (rest % 3 - 1) * half[axis];
            best = fmax(best, BEST_MOTION_OF_SIZE * 2 * half[axis] +
                                  BEST_MOTION_OF_PLACE * fabs(point[axis]));
        }
        motion = fmax(motion, fabs(zs_formula_evaluate(formula, other, point, operands) -
                                   zs_formula_evaluate(formula, node, point, operands)));
    }
    return best > 0 ? motion / best : 0;
}

static bool table_changes(const zs_program *const programs[3], uint32_t statement,
                          zs_rates *rates) {
    const zs_table *own = zs_program_node(programs[0], statement)->table;
    bool changes = false;
    for (int i = 1; i < 3; i++) {
        const zs_table *other = zs_program_node(programs[i], statement)->table;
        rates->resizes_tables |= other->count != own->count;
        changes = changes || other->count != own->count ||
                  (other->numbers != own->numbers &&
                   memcmp(other->numbers, own->numbers, own->count * sizeof(float)) != 0);
    }
    if (changes) {
        rates->table_motion =
            fmax(rates->table_motion, motion_between(zs_program_node(programs[0], statement),
                                                     zs_program_node(programs[1], statement)));
    }
    return changes;
}

// Flags, by id, the nodes that join a table of true distances to a field, and that confine it. The
// caller frees the flags. NULL when memory runs out.
static bool *find_true_distances(const zs_program *program) {
    bool *flags = calloc((size_t)program->shape->id + 1, sizeof *flags);
    for (uint32_t id = program->shape->id + 1; flags && id-- > 0;) {
        const zs_node *node = program->nodes[id];
        for (uint32_t i = 0; node && i < node->child_count; i++) {
            bool joins = node->op == ZS_OP_TRUE_INSIDE || node->op == ZS_OP_TRUE_OUTSIDE;
            flags[node->children[i]->id] |= flags[id] || (joins && i > 0);
        }
    }
    return flags;
}

static void hold_still(double *const numbers[3], size_t begin, size_t end) {
    for (int i = 1; i < 3; i++) {
        memcpy(numbers[i] + begin, numbers[0] + begin, (end - begin) * sizeof(double));
    }
}

// Marks the nodes whose tables change, and holds still the arguments round tables that jump about
// but do not shape the surface: the box of a node that is differenced whole, and the margin and the
// regions of a true distance. False when memory runs out.
static bool mark_tables(const zs_program *const programs[3], double *const numbers[3],
                        zs_rates *rates) {
    const zs_program *centre = programs[0];
    bool *is_joined = find_true_distances(centre);
    zs_index_map compared = {0}; // A large table may have many uses.
    bool fits = is_joined != NULL;
    for (uint32_t i = 0; fits && i < centre->statements.count; i++) {
        zs_statement statement = centre->statements.items[i];
        const zs_node *node = zs_program_node(centre, i);
        size_t end = i + 1 < centre->statements.count ? centre->statements.items[i + 1].arguments
                                                      : centre->number_count;
        uint32_t changes = 0;
        if (!node->table) {
            hold_still(numbers, is_joined[node->id] ? statement.arguments : end, end);
        } else if (!zs_index_map_find(&compared, (uintptr_t)node->table, &changes)) {
            changes = table_changes(programs, i, rates);
            fits = zs_index_map_add(&compared, (uintptr_t)node->table, changes);
        }
        if (changes) {
            size_t own = end - zs_source_width(ZS_SOURCE_ARGUMENTS, node);
            size_t mark = own + (size_t)zs_formulas()[node->op].argument_count;
            hold_still(numbers, own, mark);
            rates->items[mark] = 1;
            rates->changes_tables = true;
            rates->resamples |=
                node->op == ZS_OP_SAMPLED || (node->op == ZS_OP_TRIANGLES && is_joined[node->id]);
        }
    }
    zs_index_map_free(&compared);
    free(is_joined);
    return fits;
}

static bool compare(const zs_stencil *stencil, const zs_program *const programs[3], zs_rates *rates,
                    zs_error *error) {
    if (!have_same_statements(programs[0], programs[1]) ||
        !have_same_statements(programs[0], programs[2])) {
        return true;
    }
    size_t count = programs[0]->number_count;
    double *const numbers[3] = {zs_exact_arguments(programs[0]), zs_exact_arguments(programs[1]),
                                zs_exact_arguments(programs[2])};
    rates->items = calloc(count + 1, sizeof *rates->items);
    bool fits = numbers[0] && numbers[1] && numbers[2] && rates->items &&
                (!programs[0]->has_tables || mark_tables(programs, numbers, rates));
    if (fits) {
        take_differences(stencil, numbers, count, rates);
    }
    for (int i = 0; i < 3; i++) {
        free(numbers[i]);
    }
    return fits || zs_fail_memory(error);
}

bool zs_find_rates(const zs_stencil *stencil, const zs_program *like, uint32_t split,
                   zs_rates *rates, zs_error *error) {
    *rates = (zs_rates){0};
    zs_program *made[3] = {0};
    const zs_program *programs[3] = {like};
    bool done = true;
    for (int i = like->shape == stencil->shapes[0]; done && i < 3; i++) {
        programs[i] = made[i] = zs_program_recall(stencil->shapes[i], split, like->memo, error);
        done = made[i] != NULL;
    }
    done = done && compare(stencil, programs, rates, error);
    for (int i = 0; i < 3; i++) {
        zs_program_destroy(made[i]);
    }
    return done;
}
