// A selector is read from the left, and each part narrows or moves the set of all that match so
// far. So nothing is ever tried twice, however the elements nest.
#include "engine/io/import/svg/selector.h"

#include <string.h>

// Specificity counts ids, then classes and their like, then names.
enum {
    NAME_WEIGHT = 1,
    CLASS_WEIGHT = 1 << 8,
    ID_WEIGHT = 1 << 16,
    LONGEST_ATTRIBUTE = 64,
};

typedef enum test_kind {
    ROOT,
    FIRST_CHILD,
    LAST_CHILD,
    ONLY_CHILD,
    NEVER,
    ALWAYS,
    NAME,
    ATTRIBUTE,
} test_kind;

// In the order of their kinds.
static const char STRUCTURES[] = "root first-child last-child only-child";
// A picture is in none of these states.
static const char STATES[] = "active focus focus-visible focus-within hover target visited";

typedef struct test {
    test_kind kind;
    char attribute[LONGEST_ATTRIBUTE];
    char relation; // The character before an attribute's '=', or '=' itself, or none.
    zs_svg_span value;
    uint32_t weight;
} test;

static bool take_attribute_test(const char **text, test *own) {
    const char *close = zs_svg_find(*text, "]");
    const char *at = zs_svg_skip(*text);
    zs_svg_span name = zs_svg_take_name(&at);
    if (!*close || name.length == 0 || name.length >= LONGEST_ATTRIBUTE) {
        return false;
    }
    *own = (test){ATTRIBUTE, .weight = CLASS_WEIGHT};
    memcpy(own->attribute, name.start, name.length);
    *text = close + 1;
    at = zs_svg_skip(at);
    if (at == close) {
        return true;
    }
    own->relation = *at;
    at += strchr("~|^$*", *at) != NULL;
    if (*at != '=') {
        return false;
    }
    zs_svg_span written = zs_svg_trim(at + 1, close);
    own->value = zs_svg_unquote(written);
    return !memchr(written.start, '\\', written.length) &&
           (own->value.length < written.length || !memchr(written.start, ' ', written.length));
}

static bool take_test(const char **text, test *own) {
    char mark = **text;
    *text += mark && strchr("*.#:[", mark);
    if (mark == '[') {
        return take_attribute_test(text, own);
    }
    if (mark == '*') {
        *own = (test){.kind = ALWAYS};
        return true;
    }
    zs_svg_span name = zs_svg_take_name(text);
    if (mark == ':') {
        int structure = zs_svg_keyword(name, STRUCTURES);
        *own = (test){structure >= 0 ? structure : NEVER, .weight = CLASS_WEIGHT};
        return structure >= 0 || zs_svg_keyword(name, STATES) >= 0;
    }
    *own = mark == '.'   ? (test){ATTRIBUTE, "class", '~', name, CLASS_WEIGHT}
           : mark == '#' ? (test){ATTRIBUTE, "id", '=', name, ID_WEIGHT}
                         : (test){NAME, .value = name, .weight = NAME_WEIGHT};
    return name.length > 0;
}

static bool relates(const char *text, char relation, zs_svg_span value) {
    if (relation == '~') {
        return zs_svg_lists(text, value);
    }
    size_t length = strlen(text);
    if (length < value.length || (value.length == 0 && relation && strchr("^$*", relation))) {
        return false;
    }
    bool starts = value.length == 0 || memcmp(text, value.start, value.length) == 0;
    switch (relation) {
    case '=':
        return starts && length == value.length;
    case '|':
        return starts && (length == value.length || text[value.length] == '-');
    case '$':
        return memcmp(text + length - value.length, value.start, value.length) == 0;
    case '*':
        return memmem(text, length, value.start, value.length) != NULL;
    default:
        return starts;
    }
}

static bool passes(const zs_svg_document *document, size_t element, const test *own) {
    const zs_svg_element *all = document->elements.items;
    bool is_first = all[element].previous == 0;
    bool is_last = all[element].end == all[all[element].parent].end;
    switch (own->kind) {
    case ROOT:
        return element == 0;
    case FIRST_CHILD:
        return is_first;
    case LAST_CHILD:
        return is_last;
    case ONLY_CHILD:
        return is_first && is_last;
    case NAME:
        return relates(zs_svg_name(document, element), '=', own->value);
    case ATTRIBUTE: {
        const char *value = zs_svg_attribute(document, element, own->attribute);
        return value && relates(value, own->relation, own->value);
    }
    default:
        return own->kind == ALWAYS;
    }
}

// Goes on to children, descendants, next siblings or later siblings. Each comes after the element
// that it is reached from, so one pass in the file's order finds them.
static void combine(const zs_svg_document *document, char combinator, bool *selected,
                    bool *reached) {
    bool is_sideways = combinator == '+' || combinator == '~';
    bool is_one_step = combinator == '+' || combinator == '>';
    reached[0] = false;
    for (size_t i = 1; i < document->elements.count; i++) {
        const zs_svg_element *element = &document->elements.items[i];
        size_t from = is_sideways ? element->previous : element->parent;
        reached[i] =
            (from > 0 || !is_sideways) && (selected[from] || (!is_one_step && reached[from]));
    }
    memcpy(selected, reached, document->elements.count);
}

bool zs_svg_select(const zs_svg_document *document, zs_svg_span selector, bool *selected,
                   bool *scratch, uint32_t *specificity) {
    static const char negation[] = ":not(";
    const char *text = selector.start;
    const char *end = text + selector.length;
    memset(selected, true, document->elements.count);
    *specificity = 0;
    do {
        if (text > selector.start && strchr(ZS_SVG_SPACES ">+~", *text)) {
            text = zs_svg_skip(text);
            char combinator = strchr(">+~", *text) ? *text++ : ' ';
            combine(document, combinator, selected, scratch);
            text = zs_svg_skip(text);
        }
        bool is_negated = strncasecmp(text, negation, strlen(negation)) == 0;
        text += is_negated ? strlen(negation) : 0;
        test own;
        if (!take_test(&text, &own) || (is_negated && *text++ != ')')) {
            return false;
        }
        *specificity += own.weight;
        for (size_t i = 0; i < document->elements.count; i++) {
            selected[i] = selected[i] && passes(document, i, &own) != is_negated;
        }
    } while (text < end);
    return true;
}
