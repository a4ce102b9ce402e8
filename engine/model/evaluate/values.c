#include "engine/model/evaluate/reference.h"

#include "engine/model/evaluate/call.h"
#include "engine/model/evaluate/double_data.h"
#include "engine/model/evaluate/double_functions.h"

static double call(zs_function function, const zs_table *table, const double v[4]) {
    (void)table;
    switch (function) {
#define ZS_FUNCTION(ID, name, operands, reads_data)                                                \
    case ZS_FUNCTION_##ID:                                                                         \
        return zs_double_##name(ZS_TABLE_##reads_data ZS_OPERANDS_##operands);
#include "engine/model/functions.def"
#undef ZS_FUNCTION
    default:
        return NAN;
    }
}

static double term_value(const zs_formula_term *term, const zs_step *step, const double *terms,
                         const zs_step_value *values) {
    switch (term->kind) {
    case ZS_TERM_NUMBER:
        return term->number;
    case ZS_TERM_COORDINATE:
        return values[step->point].numbers[term->index];
    case ZS_TERM_CHILD:
        return values[step->operands[term->index]].numbers[0];
    case ZS_TERM_ARGUMENT:
        return step->node->arguments[term->index];
    default: {
        const uint8_t *from = term->operands;
        const double operands[4] = {terms[from[0]], terms[from[1]], terms[from[2]], terms[from[3]]};
        return call(term->index, step->node->table, operands);
    }
    }
}

static void apply_formula(const zs_formula *formula, const zs_step *step,
                          const zs_step_value *values, zs_step_value *result) {
    double terms[ZS_MAX_TERMS];
    terms[0] = 0; // A call's unused operands name this term.
    for (int i = 0; i < formula->term_count; i++) {
        terms[i] = term_value(&formula->terms[i], step, terms, values);
    }
    for (int i = 0; i < formula->result_count; i++) {
        result->numbers[i] = terms[formula->results[i]];
    }
}

double zs_steps_evaluate(const zs_steps *steps, const zs_step_list *list, const double point[3],
                         zs_step_value *values) {
    values[0] = (zs_step_value){{point[0], point[1], point[2]}};
    for (size_t i = 1; i < list->count; i++) {
        const zs_step *step = &list->items[i];
        const zs_transform *transform = step->node->transform;
        if (!transform) {
            apply_formula(steps->formulas[step->node->op], step, values, &values[i]);
        } else if (step->kind == ZS_STEP_POINT) {
            zs_transform_inward(transform, values[step->point].numbers, values[i].numbers);
        } else {
            values[i].numbers[0] = values[step->operands[0]].numbers[0] * transform->factor;
        }
    }
    return values[list->count - 1].numbers[0];
}

double zs_formula_evaluate(const zs_formula *formula, const zs_node *node, const double point[3],
                           const double operands[ZS_MAX_OPERANDS]) {
    const zs_step_value values[] = {
        {{point[0], point[1], point[2]}}, {{operands[0]}}, {{operands[1]}}, {{operands[2]}}};
    zs_step_value result = {{0}};
    apply_formula(formula, &(zs_step){node, .operands = {1, 2, 3}}, values, &result);
    return result.numbers[0];
}
