// Prints the operations that a printer has used, as templates that work for every number type.
#include "codegen/source/prelude.h"
#include "codegen/source/printer.h"

static const char *const forms[][2] = {
    {"real", "float"},
    {"interval", "zs_range"},
    {"dual", "zs_slope"},
};

static void print_overload(zs_text *text, zs_function function, const char *form,
                           const char *type) {
    const zs_function_info *info = &zs_functions[function];
    char sign = zs_function_operator(function);
    if (sign) {
        zs_text_format(text, "ZS_INLINE %s operator%c(", type, sign);
    } else {
        zs_text_format(text, "ZS_INLINE %s zs_%s(%s", type, info->name,
                       info->reads_data ? "const float *table, " : "");
    }
    for (int i = 0; i < info->operands; i++) {
        zs_text_format(text, "%s%s %c", i ? ", " : "", type, 'a' + i);
    }
    zs_text_format(text, ") { return zs_%s_%s(%s", form, info->name,
                   info->reads_data ? "table, " : "");
    for (int i = 0; i < info->operands; i++) {
        zs_text_format(text, "%s%c", i ? ", " : "", 'a' + i);
    }
    zs_text_add(text, "); }\n");
}

static bool is_called(const zs_printer *printer, zs_function function) {
    for (int op = 0; op < ZS_OP_COUNT; op++) {
        const zs_formula *formula = &zs_formulas()[op];
        for (int i = 0; printer->is_used[op] && i < formula->term_count; i++) {
            if (formula->terms[i].kind == ZS_TERM_CALL &&
                formula->terms[i].index == (int)function) {
                return true;
            }
        }
    }
    return false;
}

static void print_overloads(const zs_printer *printer, zs_text *text, bool floats_only) {
    size_t form_count = floats_only ? 1 : ZS_COUNT_OF(forms);
    for (zs_function function = 0; function < ZS_FUNCTION_COUNT; function++) {
        size_t first_form = zs_function_operator(function) ? 1 : 0; // Floats have their operators.
        if (first_form < form_count && is_called(printer, function)) {
            for (size_t i = first_form; i < form_count; i++) {
                print_overload(text, function, forms[i][0], forms[i][1]);
            }
            zs_text_add(text, "\n");
        }
    }
}

static void print_signature(zs_text *text, zs_op op, const zs_formula *formula) {
    const zs_operation *operation = &zs_operations[op];
    zs_text_format(text, "template <class T>\nZS_INLINE %s zs_%s(%s",
                   formula->result_count == 3 ? "zs_point<T>" : "T", operation->name,
                   formula->reads_point ? "zs_point<T> p" : "");
    const char *separator = formula->reads_point ? ", " : "";
    for (int i = 0; i < zs_operation_operand_count(op); i++) {
        zs_text_format(text, "%sT %c", separator, 'a' + i);
        separator = ", ";
    }
    if (zs_operation_argument_count(op) > 0 || formula->reads_data) {
        zs_text_format(text, "%sconst float *k", separator);
    }
    zs_text_add(text, ") {\n");
}

static void print_arguments(zs_text *text, zs_op op, const zs_formula *formula) {
    for (int argument = 0; argument < zs_operation_argument_count(op); argument++) {
        for (int i = 0; i < formula->term_count; i++) {
            const zs_formula_term *term = &formula->terms[i];
            if (term->kind == ZS_TERM_ARGUMENT && term->index == argument) {
                zs_text_format(text, "    float %.*s = k[%d];\n", term->spelling.length,
                               term->spelling.start, argument);
            }
        }
    }
    if (formula->reads_data) {
        zs_text_format(text, "    const float *table = zs_table_after(k, %d);\n",
                       zs_operation_argument_count(op));
    }
}

static void print_operation(zs_text *text, zs_op op, const zs_formula *formula) {
    zs_formula_style style = {
        NULL, "T", {"p.x", "p.y", "p.z"}, {"a", "b", "c"}, .first_argument = -1};
    zs_text results[3] = {0};
    print_signature(text, op, formula);
    print_arguments(text, op, formula);
    zs_print_formula(formula, &style, text, results);
    bool is_point = formula->result_count == 3;
    zs_text_add(text, is_point ? "    return {" : "    return ");
    for (int i = 0; i < formula->result_count; i++) {
        zs_text_add(text, i ? ", " : "");
        zs_text_move(text, &results[i]);
    }
    zs_text_add(text, is_point ? "};\n}\n\n" : ";\n}\n\n");
}

void zs_print_definitions(const zs_printer *printer, zs_text *text, bool floats_only,
                          const char *users) {
    zs_text own = {.failed = printer->failed};
    if (!own.failed) {
        zs_text_add(&own, "// One name for each function, whatever the type of number.\n\n");
        print_overloads(printer, &own, floats_only);
        zs_text_add(&own, "// The operations. `k` points at a node's own arguments.\n\n");
    }
    for (zs_op op = 0; !own.failed && op < ZS_OP_COUNT; op++) {
        if (printer->is_used[op] && !zs_prints_inline(op)) {
            print_operation(&own, op, &zs_formulas()[op]);
        }
    }
    if (!own.failed) {
        zs_print_prelude(text, (const char *[]){own.bytes, users, NULL});
    }
    zs_text_move(text, &own);
}
