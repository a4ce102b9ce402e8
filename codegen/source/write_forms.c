// Run by the build: writes every row of the operation table as C, in each of its three forms.
// The interpreters on the CPU and on the GPU are switches over the result. A second file has the
// dual form again, with arguments that are dual numbers too.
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

typedef struct form {
    const char *name;
    const char *arithmetic;
    const char *type;
    bool varies_arguments;
} form;

static const form forms[] = {
    {"real", "real", "float", false},
    {"interval", "interval", "zs_interval", false},
    {"dual", "dual", "zs_dual", false},
};

static const form seeded_form = {"seeded", "dual", "zs_dual", true};

static void print_form(zs_text *text, zs_op op, const zs_formula *formula, form own) {
    zs_formula_style style = {own.arithmetic,
                              own.type,
                              {"in[0]", "in[1]", "in[2]"},
                              {"in[3]", "in[4]", "in[5]"},
                              .varies_arguments = own.varies_arguments};
    zs_text results[3] = {0};
    zs_text_format(text,
                   "ZS_INLINE void zs_%s_%s(const %s *in, const %s *k, const float *table, "
                   "%s *out) {\n    (void)in, (void)k, (void)table;\n",
                   own.name, identifiers[op], own.type, own.varies_arguments ? own.type : "float",
                   own.type);
    zs_print_formula(formula, &style, text, results);
    bool settles = zs_operations[op].scalar && strcmp(own.name, "interval") == 0;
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
    zs_text binaries;
    zs_text carriers;
} lists;

static void print_row(lists *rows, zs_op op, const zs_formula *formula) {
    const zs_operation *operation = &zs_operations[op];
    zs_text_format(zs_formula_is_plain(formula) ? &rows->plain : &rows->heavy,
                   " \\\n    ROW(%s, %d, %d, %d, %d)", identifiers[op], op,
                   zs_operation_argument_count(op), formula->result_count, formula->reads_data);
    if (operation->choice) {
        zs_text_format(&rows->binaries, " \\\n    ROW(%s, %d, %d, %d, %d)", identifiers[op], op,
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
    zs_text_move(text, &rows->binaries);
    zs_text_add(text, "\n\n// ROW(ID, op, shifts, scales)\n#define ZS_EACH_CARRIER(ROW)");
    zs_text_move(text, &rows->carriers);
}

static char *print_forms(zs_error *error) {
    zs_text text = {0};
    lists rows = {0};
    zs_text_add(&text, "// Generated from operations.def. `in` is x, y, z, a, b, c.\n"
                       "#ifndef ZEROSET_FORMS_H\n#define ZEROSET_FORMS_H\n\n"
                       "#include \"engine/model/arithmetic.h\"\n\n");
    for (zs_op op = 0; op < ZS_OP_COUNT; op++) {
        const zs_formula *formula = &zs_formulas()[op];
        for (size_t i = 0; formula->term_count > 0 && i < ZS_COUNT_OF(forms); i++) {
            print_form(&text, op, formula, forms[i]);
        }
        if (formula->term_count > 0) {
            print_row(&rows, op, formula);
        }
    }
    print_lists(&text, &rows);
    zs_text_add(&text, "\n\n#endif\n");
    return zs_text_finish(&text, error);
}

static char *print_seeded_forms(zs_error *error) {
    zs_text text = {0};
    zs_text_add(&text, "// Generated from operations.def, as forms.h is.\n"
                       "#ifndef ZEROSET_SEEDED_FORMS_H\n#define ZEROSET_SEEDED_FORMS_H\n\n"
                       "#include \"engine/model/arithmetic.h\"\n\n");
    for (zs_op op = 0; op < ZS_OP_COUNT; op++) {
        if (zs_formulas()[op].term_count > 0) {
            print_form(&text, op, &zs_formulas()[op], seeded_form);
        }
    }
    zs_text_add(&text, "#endif\n");
    return zs_text_finish(&text, error);
}

static bool check(const zs_formula *formulas, zs_error *error) {
    for (zs_op op = 0; op < ZS_OP_COUNT; op++) {
        if (formulas[op].mistake) {
            return zs_fail(error, "a formula of %s has a mistake before \"%.24s\"",
                           zs_operations[op].name, formulas[op].mistake);
        }
    }
    return true;
}

// Takes over the text, which is NULL after a failure. Leaving an unchanged file alone spares the
// build from compiling the interpreters again.
static bool update(const char *path, char *text, zs_error *error) {
    char *old = text ? zs_file_read(path, SIZE_MAX / 2, NULL, NULL) : NULL;
    bool ok =
        text && ((old && strcmp(old, text) == 0) || zs_file_write(path, text, strlen(text), error));
    free(text);
    free(old);
    return ok;
}

int main(int count, char **arguments) {
    zs_error error = {.message = "usage: write_forms FILE SEEDED_FILE"};
    bool ok = count == 3 && check(zs_formulas(), &error) && check(zs_supports(), &error) &&
              update(arguments[1], print_forms(&error), &error) &&
              update(arguments[2], print_seeded_forms(&error), &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    return !ok;
}
