// The small language in which the operation table writes its formulas, and its parser.
//
//     ring = length2(x, y) - major; length2(ring, z) - minor
//
// A formula is any number of named steps and then its result; a warp's is three, with commas
// between. It reads the point as x, y and z, its children's values as a, b and c, and its
// arguments by name. It has + - * /, brackets, numbers and the functions of functions.def. A
// function that reads the node's table is passed it unseen.
#ifndef ZEROSET_MODEL_FORMULA_H
#define ZEROSET_MODEL_FORMULA_H

#include <stdint.h>

#include "engine/base/error.h"
#include "engine/model/operations.h"

typedef enum zs_function {
#define ZS_FUNCTION(ID, name, operands, reads_data) ZS_FUNCTION_##ID,
#include "engine/model/functions.def"
#undef ZS_FUNCTION
    ZS_FUNCTION_COUNT
} zs_function;

typedef struct zs_function_info {
    const char *name;
    int operands;
    bool reads_data;
} zs_function_info;

extern const zs_function_info zs_functions[ZS_FUNCTION_COUNT];

// The sign with which C writes it, or 0 if it is written as a call.
char zs_function_operator(zs_function function);

// Whether it is a series, or about as long as one. A search of a table does not count.
bool zs_function_is_long(zs_function function);

typedef enum zs_term_kind {
    ZS_TERM_NUMBER,
    ZS_TERM_COORDINATE, // index: the axis
    ZS_TERM_CHILD,      // index: 0 for a, 1 for b, 2 for c
    ZS_TERM_ARGUMENT,   // index: the place in the node's arguments
    ZS_TERM_CALL,       // index: a zs_function
} zs_term_kind;

// A piece of the operation table's own text, not NUL-terminated.
typedef struct zs_word {
    const char *start;
    int length;
} zs_word;

typedef struct zs_formula_term {
    zs_term_kind kind;
    int index;
    double number;
    uint8_t operands[4]; // Of a call: earlier terms.
    zs_word spelling;    // Of a number or an argument; of a call, its name if it is a named step.
} zs_formula_term;

enum {
    ZS_MAX_TERMS = 128
};

// Terms come after their operands, so one pass in order evaluates a formula.
typedef struct zs_formula {
    zs_formula_term terms[ZS_MAX_TERMS];
    int term_count;
    uint8_t results[3];
    int result_count;
    bool reads_point;
    bool reads_data;
} zs_formula;

// Fails only on a mistake in the table. An operation without a formula gives no terms.
bool zs_formula_parse(zs_op op, zs_formula *formula, zs_error *error);

// The same for the operation's `support`.
bool zs_formula_parse_support(zs_op op, zs_formula *formula, zs_error *error);

// Whether it is short, and calls only the cheap functions and a sine or two. Most scenes need no
// other kind.
bool zs_formula_is_plain(const zs_formula *formula);

#endif
