#include "engine/model/evaluate/intervals.h"

#include <stdlib.h>

#include "engine/model/evaluate/call.h"

static zs_interval call(zs_function function, const zs_table *table, const zs_interval v[4]) {
    (void)table;
    switch (function) {
#define ZS_FUNCTION(ID, name, operands, reads_data)                                                \
    case ZS_FUNCTION_##ID:                                                                         \
        return zs_interval_##name(ZS_TABLE_##reads_data ZS_OPERANDS_##operands);
#include "engine/model/functions.def"
#undef ZS_FUNCTION
    default:
        return zs_interval_anything(0);
    }
}

static zs_interval term_range(const zs_formula_term *term, const zs_step *step,
                              const zs_interval *terms, const zs_step_intervals *ranges) {
    switch (term->kind) {
    case ZS_TERM_NUMBER:
        return zs_interval_constant((float)term->number);
    case ZS_TERM_COORDINATE:
        return ranges[step->point].ranges[term->index];
    case ZS_TERM_CHILD:
        return ranges[step->operands[term->index]].ranges[0];
    case ZS_TERM_ARGUMENT:
        return zs_interval_constant((float)step->node->arguments[term->index]);
    default: {
        const uint8_t *from = term->operands;
        const zs_interval operands[4] = {terms[from[0]], terms[from[1]], terms[from[2]],
                                         terms[from[3]]};
        return zs_interval_settle(call(term->index, step->node->table, operands));
    }
    }
}

static void apply_formula(const zs_formula *formula, const zs_step *step,
                          const zs_step_intervals *ranges, zs_step_intervals *result) {
    zs_interval terms[ZS_MAX_TERMS];
    terms[0] = zs_interval_constant(0); // A call's unused operands name this term.
    for (int i = 0; i < formula->term_count; i++) {
        terms[i] = term_range(&formula->terms[i], step, terms, ranges);
    }
    for (int i = 0; i < formula->result_count; i++) {
        result->ranges[i] = terms[formula->results[i]];
    }
}

static void map_inward(const zs_transform *transform, const zs_interval outer[3],
                       zs_interval inner[3]) {
    for (int row = 0; row < 3; row++) {
        double low = 0;
        double high = 0;
        for (int column = 0; column < 3; column++) {
            double entry = transform->inverse[row][column];
            double first = entry * (outer[column].low - transform->origin[column]);
            double second = entry * (outer[column].high - transform->origin[column]);
            low += first < second ? first : second;
            high += first < second ? second : first;
        }
        inner[row] = zs_interval_settle(zs_interval_make((float)low, (float)high, 0));
    }
}

// Whether a fold that keeps the lower operand gives `winner` throughout.
static bool is_out_of_reach(const zs_node *node, zs_interval loser, zs_interval winner) {
    if (loser.nan) {
        return false;
    }
    switch (zs_operations[node->op].reach) {
    case ZS_REACH_GAP:
        return loser.low >= winner.high + node->arguments[0];
    case ZS_REACH_LEVEL:
        return loser.low >= winner.high && loser.low >= node->arguments[0];
    default:
        return loser.low >= winner.high;
    }
}

static uint32_t stand_in_for(const zs_step *step, uint32_t own, const zs_step_intervals *ranges) {
    zs_choice choice = zs_operations[step->node->op].choice;
    for (int winner = 0; choice != ZS_CHOICE_NONE && winner < 2; winner++) {
        if (step->lender == 2 - winner) {
            continue;
        }
        zs_interval kept = ranges[step->operands[winner]].ranges[0];
        zs_interval lost = ranges[step->operands[1 - winner]].ranges[0];
        if (choice == ZS_CHOICE_LOWER
                ? is_out_of_reach(step->node, lost, kept)
                : is_out_of_reach(step->node, zs_interval_neg(lost), zs_interval_neg(kept))) {
            return ranges[step->operands[winner]].stand_in;
        }
    }
    return own;
}

zs_interval zs_steps_bound(const zs_steps *steps, const zs_step_list *list, const zs_box *box,
                           zs_step_intervals *ranges) {
    ranges[0].stand_in = 0;
    for (int axis = 0; axis < 3; axis++) {
        ranges[0].ranges[axis] = zs_interval_make((float)box->low[axis], (float)box->high[axis], 0);
    }
    for (uint32_t i = 1; i < list->count; i++) {
        const zs_step *step = &list->items[i];
        const zs_transform *transform = step->node->transform;
        ranges[i].stand_in = stand_in_for(step, i, ranges);
        if (ranges[i].stand_in != i) {
            ranges[i].ranges[0] = ranges[ranges[i].stand_in].ranges[0];
        } else if (!transform) {
            apply_formula(steps->formulas[step->node->op], step, ranges, &ranges[i]);
        } else if (step->kind == ZS_STEP_POINT) {
            map_inward(transform, ranges[step->point].ranges, ranges[i].ranges);
        } else {
            ranges[i].ranges[0] = zs_interval_mul(ranges[step->operands[0]].ranges[0],
                                                  zs_interval_constant((float)transform->factor));
        }
    }
    return ranges[list->count - 1].ranges[0];
}

void zs_steps_prune(const zs_step_list *list, zs_step_intervals *ranges, zs_step_list *pruned) {
    // First `place` marks the steps that are read, and then it gives their new places.
    uint32_t last = ranges[list->count - 1].stand_in;
    for (uint32_t i = 0; i <= last; i++) {
        ranges[i].place = i == last;
    }
    for (uint32_t i = last; i > 0; i--) {
        const zs_step *step = &list->items[i];
        for (int j = 0; ranges[i].place && j < ZS_MAX_OPERANDS; j++) {
            ranges[ranges[step->operands[j]].stand_in].place = 1;
        }
        ranges[step->point].place |= ranges[i].place;
    }
    ranges[0].place = 0;
    pruned->items[0] = list->items[0];
    pruned->count = 1;
    for (uint32_t i = 1; i <= last; i++) {
        if (!ranges[i].place) {
            continue;
        }
        zs_step step = list->items[i];
        step.point = ranges[step.point].place;
        for (int j = 0; j < ZS_MAX_OPERANDS; j++) {
            step.operands[j] = ranges[ranges[step.operands[j]].stand_in].place;
        }
        ranges[i].place = (uint32_t)pruned->count;
        pruned->items[pruned->count++] = step;
    }
}

double zs_lowest_value(const zs_node *node) {
    const zs_box everywhere = {{-ZS_FAR, -ZS_FAR, -ZS_FAR}, {ZS_FAR, ZS_FAR, ZS_FAR}};
    zs_steps steps;
    bool has_steps = zs_steps_create(node, &steps, NULL);
    zs_step_intervals *ranges = has_steps ? calloc(steps.list.count, sizeof *ranges) : NULL;
    double lowest =
        ranges ? zs_steps_bound(&steps, &steps.list, &everywhere, ranges).low : -INFINITY;
    free(ranges);
    zs_steps_free(&steps);
    return lowest;
}
