// Run by the build: writes every row of the operation table as C, in each of its three forms.
// The interpreters on the CPU and on the GPU are switches over the result.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "codegen/source/formula_text.h"
#include "engine/base/array.h"
#include "engine/base/file.h"

static const char *const identifiers[] = {
#define ZS_OPERATION(ID, ...) #ID,
#include "engine/model/operations.def"
#undef ZS_OPERATION
};

static const char *const forms[][2] = {
    {"real", "float"},
    {"interval", "zs_interval"},
    {"dual", "zs_dual"},
};

static void print_form(zs_text *text, zs_op op, const zs_formula *formula, const char *form,
                       const char *type) {
    zs_formula_style style = {
        form, type, {"in[0]", "in[1]", "in[2]"}, {"in[3]", "in[4]", "in[5]"}, .first_argument = 0};
    zs_text results[3] = {0};
    zs_text_format(text,
                   "ZS_INLINE void zs_%s_%s(const %s *in, const float *k, const float *table, "
                   "%s *out) {\n    (void)in, (void)k, (void)table;\n",
                   form, identifiers[op], type, type);
    zs_print_formula(formula, &style, text, results);
    bool settles = zs_operations[op].scalar && strcmp(form, "interval") == 0;
    for (int i = 0; i < formula->result_count; i++) {
        zs_text_format(text, "    out[%d] = %s(", i, settles ? "zs_interval_settle" : "");
        zs_text_move(text, &results[i]);
        zs_text_add(text, ");\n");
    }
    zs_text_add(text, "}\n\n");
}

// The bodies of the macros that list operations.
typedef struct lists {
    zs_text plain;
    zs_text heavy;
    zs_text joins;
    zs_text carriers;
} lists;

static void print_row(lists *rows, zs_op op, const zs_formula *formula) {
    const zs_operation *operation = &zs_operations[op];
    zs_text_format(zs_formula_is_plain(formula) ? &rows->plain : &rows->heavy,
                   " \\\n    ROW(%s, %d, %d, %d, %d)", identifiers[op], op,
                   zs_operation_argument_count(op), formula->result_count, formula->reads_data);
    if (operation->choice) {
        zs_text_format(&rows->joins, " \\\n    ROW(%s, %d, %d, %d, %d)", identifiers[op], op,
                       operation->choice == ZS_CHOICE_HIGHER, operation->reach == ZS_REACH_GAP,
                       operation->reach == ZS_REACH_LEVEL);
    }
    if (operation->carry) {
        zs_text_format(&rows->carriers, " \\\n    ROW(%s, %d, %d, %d)", identifiers[op], op,
                       operation->carry == ZS_CARRY_SHIFTED, operation->carry == ZS_CARRY_SCALED);
    }
}

static void print_lists(zs_text *text, lists *rows) {
    zs_text_add(text, "// ROW(ID, op, arguments, results, reads_table)\n"
                      "#define ZS_EACH_PLAIN_OPERATION(ROW)");
    zs_text_move(text, &rows->plain);
    zs_text_add(text, "\n\n#define ZS_EACH_OPERATION(ROW) ZS_EACH_PLAIN_OPERATION(ROW)");
    zs_text_move(text, &rows->heavy);
    zs_text_add(text, "\n\n// ROW(ID, op, keeps_higher, reaches_gap, reaches_level)\n"
                      "#define ZS_EACH_BINARY(ROW)");
    zs_text_move(text, &rows->joins);
    zs_text_add(text, "\n\n// ROW(ID, op, shifts, scales)\n#define ZS_EACH_CARRIER(ROW)");
    zs_text_move(text, &rows->carriers);
}

static char *print_forms(zs_error *error) {
    zs_text text = {0};
    lists rows = {0};
    zs_text_add(&text, "// Generated from operations.def. `in` is x, y, z, a, b, c.\n"
                       "#ifndef ZEROSET_FORMS_H\n#define ZEROSET_FORMS_H\n\n"
                       "#include \"engine/model/arithmetic.h\"\n\n");
    bool ok = true;
    for (zs_op op = 0; ok && op < ZS_OP_COUNT; op++) {
        zs_formula formula;
        ok = zs_formula_parse(op, &formula, error);
        for (size_t i = 0; ok && formula.term_count > 0 && i < ZS_COUNT_OF(forms); i++) {
            print_form(&text, op, &formula, forms[i][0], forms[i][1]);
        }
        if (ok && formula.term_count > 0) {
            print_row(&rows, op, &formula);
        }
    }
    print_lists(&text, &rows);
    zs_text_add(&text, "\n\n#endif\n");
    text.failed |= !ok;
    return zs_text_finish(&text, ok ? error : NULL);
}

int main(int count, char **arguments) {
    zs_error error = {.message = "usage: write_forms FILE"};
    char *text = count == 2 ? print_forms(&error) : NULL;
    // Leaving an unchanged file alone spares the build from compiling the interpreters again.
    char *old = text ? zs_file_read(arguments[1], SIZE_MAX / 2, NULL, NULL) : NULL;
    bool ok = text && ((old && strcmp(old, text) == 0) ||
                       zs_file_write(arguments[1], text, strlen(text), &error));
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    free(text);
    free(old);
    return !ok;
}
