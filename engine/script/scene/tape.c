#include "engine/script/scene/tape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "engine/base/array.h"
#include "engine/base/index_map.h"
#include "engine/base/spelling.h"
#include "engine/model/expression.h"

static const char BLANKS[] = " \t\v\f";
static const char NO_BREAK_SPACE[] = "\xc2\xa0"; // As pasted from a web page.

// An opcode is one operation. `operands` spells what that is given: a and b are the line's own
// arguments, 0 and 1 those numbers, and B the magnitude of b.
typedef struct opcode {
    const char *name;
    zs_op op;
    const char *operands;
} opcode;

static const opcode OPCODES[] = {
    {"var-x", ZS_OP_X, ""},           {"var-y", ZS_OP_Y, ""},        {"var-z", ZS_OP_Z, ""},
    {"neg", ZS_OP_NEG, "a"},          {"abs", ZS_OP_ABS, "a"},       {"sqrt", ZS_OP_SQRT, "a"},
    {"square", ZS_OP_SQUARE, "a"},    {"floor", ZS_OP_FLOOR, "a"},   {"ceil", ZS_OP_CEIL, "a"},
    {"round", ZS_OP_ROUND, "a"},      {"sin", ZS_OP_SIN, "a"},       {"cos", ZS_OP_COS, "a"},
    {"tan", ZS_OP_TAN, "a"},          {"asin", ZS_OP_ASIN, "a"},     {"acos", ZS_OP_ACOS, "a"},
    {"atan", ZS_OP_ATAN, "a"},        {"exp", ZS_OP_EXP, "a"},       {"ln", ZS_OP_LOG, "a"},
    {"not", ZS_OP_IF_ZERO, "a10"},    {"add", ZS_OP_ADD, "ab"},      {"sub", ZS_OP_SUB, "ab"},
    {"mul", ZS_OP_MUL, "ab"},         {"div", ZS_OP_DIV, "ab"},      {"min", ZS_OP_MIN, "ab"},
    {"max", ZS_OP_MAX, "ab"},         {"atan2", ZS_OP_ATAN2, "ab"},  {"mod", ZS_OP_MOD, "aB"},
    {"compare", ZS_OP_COMPARE, "ab"}, {"and", ZS_OP_IF_ZERO, "aab"}, {"or", ZS_OP_IF_ZERO, "aba"},
};

typedef struct definition {
    const char *name;
    zs_operand value;
} definition;

typedef struct reader {
    zs_tree *tree;
    zs_source source;
    ZS_ARRAY(definition) definitions;
    zs_index_map places; // From the hash of a name to its definition.
    zs_operand newest;
    char *rest_of_line;
    zs_error *error;
} reader;

// Leaves in `key` the name's own key, or the free one that it should take.
static definition *find(reader *tape, const char *name, uint64_t *key) {
    uint32_t place = 0;
    for (*key = XXH3_64bits(name, strlen(name)); zs_index_map_find(&tape->places, *key, &place);
         ++*key) {
        if (place < tape->definitions.count &&
            strcmp(tape->definitions.items[place].name, name) == 0) {
            return &tape->definitions.items[place];
        }
    }
    return NULL;
}

static bool define(reader *tape, const char *name, zs_operand value) {
    uint64_t key = 0;
    definition *earlier = find(tape, name, &key);
    tape->newest = value;
    if (earlier) {
        earlier->value = value;
        return true;
    }
    return (zs_index_map_add(&tape->places, key, (uint32_t)tape->definitions.count) &&
            zs_array_push(&tape->definitions, (definition){name, value})) ||
           zs_fail_memory(tape->error);
}

static const char *next_word(reader *tape) {
    return strtok_r(NULL, BLANKS, &tape->rest_of_line);
}

static bool read_constant(reader *tape, zs_operand *value) {
    const char *word = next_word(tape);
    char *end = NULL;
    value->number = word ? strtof(word, &end) : NAN;
    if (!word || *end != '\0' || isnan(value->number)) {
        return zs_fail(tape->error, "const needs a number such as -1.5, not '%.40s'",
                       word ? word : "");
    }
    return true;
}

static bool read_arguments(reader *tape, const opcode *code, zs_operand arguments[2]) {
    int count = (strchr(code->operands, 'a') != NULL) + (strpbrk(code->operands, "bB") != NULL);
    for (int i = 0; i < count; i++) {
        const char *name = next_word(tape);
        if (!name) {
            return zs_fail(tape->error, "%s needs %s", code->name,
                           count == 1 ? "an argument" : "two arguments");
        }
        uint64_t key = 0;
        const definition *found = find(tape, name, &key);
        if (!found) {
            return zs_fail(tape->error, "no earlier line defines '%.40s'", name);
        }
        arguments[i] = found->value;
    }
    return true;
}

static bool apply(reader *tape, zs_op op, const zs_operand *operands, zs_operand *result) {
    result->node = zs_expression_apply(tape->tree, op, operands, tape->source);
    return result->node || zs_fail(tape->error, "the tape is over the script memory limit");
}

static bool read_operation(reader *tape, const opcode *code, zs_operand *value) {
    zs_operand arguments[2] = {{0}};
    zs_operand operands[ZS_MAX_OPERANDS] = {{0}};
    if (!read_arguments(tape, code, arguments)) {
        return false;
    }
    for (int i = 0; code->operands[i]; i++) {
        char letter = code->operands[i];
        if (letter == 'a' || letter == 'b') {
            operands[i] = arguments[letter - 'a'];
        } else if (letter != 'B') {
            operands[i].number = letter - '0';
        } else if (!apply(tape, ZS_OP_ABS, &arguments[1], &operands[i])) {
            return false;
        }
    }
    return apply(tape, code->op, operands, value);
}

static bool read_value(reader *tape, const char *word, zs_operand *value) {
    if (strcmp(word, "const") == 0) {
        return read_constant(tape, value);
    }
    for (size_t i = 0; i < ZS_COUNT_OF(OPCODES); i++) {
        if (strcmp(word, OPCODES[i].name) == 0) {
            return read_operation(tape, &OPCODES[i], value);
        }
    }
    if (strcmp(word, "rand") == 0 || strcmp(word, "mix") == 0) {
        return zs_fail(tape->error, "'%s' hashes the bits of a number, which is not supported",
                       word);
    }
    zs_spelling spelling = {.written = word};
    zs_spelling_consider(&spelling, "const");
    for (size_t i = 0; i < ZS_COUNT_OF(OPCODES); i++) {
        zs_spelling_consider(&spelling, OPCODES[i].name);
    }
    return zs_fail(tape->error, "unknown opcode '%.40s'%s", word, spelling.advice);
}

static bool read_line(reader *tape, char *line) {
    for (char *space = line; (space = strstr(space, NO_BREAK_SPACE));) {
        memset(space, ' ', strlen(NO_BREAK_SPACE));
    }
    const char *name = strtok_r(line, BLANKS, &tape->rest_of_line);
    if (!name || name[0] == '#') {
        return true;
    }
    const char *word = next_word(tape);
    if (!word) {
        return zs_fail(tape->error, "'%.40s' needs an opcode after it", name);
    }
    zs_operand value = {0};
    if (!read_value(tape, word, &value)) {
        return false;
    }
    const char *extra = next_word(tape);
    if (extra && extra[0] != '#') {
        return zs_fail(tape->error, "'%.40s' is one argument too many for %s", extra, word);
    }
    return define(tape, name, value);
}

static const zs_node *read_lines(reader *tape, char *text, const char *path) {
    while (text) {
        tape->source.line++;
        if (!read_line(tape, strsep(&text, "\n"))) {
            zs_error_set(tape->error, tape->error->status, "%s:%d: %s", path, tape->source.line,
                         tape->error->message);
            return NULL;
        }
    }
    if (tape->definitions.count == 0) {
        zs_fail(tape->error, "%s: the tape is empty", path);
        return NULL;
    }
    const zs_node *root = zs_expression_node(tape->tree, tape->newest, tape->source);
    zs_node_spec spec = {ZS_OP_IMPLICIT, &root, 1, .source = root ? root->source : tape->source};
    const zs_node *shape = zs_tree_add(tape->tree, &spec);
    if (!shape) {
        zs_fail(tape->error, "%s: the tape is over the script memory limit", path);
    }
    return shape;
}

const zs_node *zs_tape_read(zs_tree *tree, char *text, const char *path, zs_error *error) {
    zs_error unwanted;
    reader tape = {
        .tree = tree,
        .source = {zs_tree_keep_string(tree, basename(path)), 0},
        .error = error ? error : &unwanted,
    };
    const zs_node *shape = read_lines(&tape, text, path);
    free(tape.definitions.items);
    zs_index_map_free(&tape.places);
    return shape;
}
