#include "engine/io/import/svg/style.h"

#include <stdlib.h>
#include <string.h>

#include "engine/io/import/svg/values.h"

// What a selector needs a tree or a state for. Only names, classes and ids are followed.
static const char COMPOUND_MARKS[] = ">+~[:";

static bool is_word(const char *text, const char *word) {
    return strcspn(text, ZS_SVG_SPACES ":;!}") == strlen(word) &&
           strncasecmp(text, word, strlen(word)) == 0;
}

static bool is_none(const char *value) {
    return is_word(value, "none");
}

static bool is_something(const char *value) {
    return !is_none(value);
}

static bool is_even_odd(const char *value) {
    return is_word(value, "evenodd");
}

static bool is_hidden(const char *value) {
    return is_word(value, "hidden") || is_word(value, "collapse");
}

static bool is_zero(const char *value) {
    double number = 1;
    return zs_svg_numbers(&value, &number, 1) == 1 && number <= 0;
}

// Reads red, green, blue and opacity from "#rgb", "#rrggbbaa", "rgba(r, g, b, a)" and their kin.
// The colours run to 255. What is not given stays as it was.
static void read_color(const char *value, double rgba[4]) {
    if (*value == '#') {
        size_t digits = strspn(++value, "0123456789abcdefABCDEF");
        size_t width = digits > 4 ? 2 : 1;
        for (size_t i = 0; i < 4 && (i + 1) * width <= digits; i++) {
            const char pair[] = {value[i * width], value[(i + 1) * width - 1], '\0'};
            rgba[i] = (double)strtol(pair, NULL, 16);
        }
    } else if (strncasecmp(value, "rgb(", 4) == 0 || strncasecmp(value, "rgba(", 5) == 0) {
        value = strchr(value, '(') + 1;
        zs_svg_numbers(&value, rgba, 4);
    }
}

static bool is_unpainted(const char *value) {
    double rgba[4] = {0, 0, 0, 1};
    read_color(value, rgba);
    return is_none(value) || is_word(value, "transparent") || rgba[3] <= 0;
}

static bool is_painted(const char *value) {
    return !is_unpainted(value);
}

static bool is_white(const char *value) {
    double rgba[4] = {0};
    read_color(value, rgba);
    return is_word(value, "white") || (rgba[0] == 255 && rgba[1] == 255 && rgba[2] == 255);
}

// A property's value sets its flag if it passes the test, and otherwise clears it.
static const struct {
    const char *name;
    bool (*test)(const char *value);
    unsigned flag;
} PROPERTIES[] = {
    {"fill", is_unpainted, ZS_SVG_UNFILLED},
    {"fill", is_white, ZS_SVG_WHITE},
    {"fill-opacity", is_zero, ZS_SVG_CLEAR_FILL},
    {"fill-rule", is_even_odd, ZS_SVG_EVEN_ODD},
    {"stroke", is_painted, ZS_SVG_STROKED},
    {"visibility", is_hidden, ZS_SVG_HIDDEN},
    {"display", is_none, ZS_SVG_UNDISPLAYED},
    {"opacity", is_zero, ZS_SVG_TRANSPARENT},
    {"clip-path", is_something, ZS_SVG_CLIPPED},
    {"mask", is_something, ZS_SVG_MASKED},
    {"transform", is_something, ZS_SVG_MOVED_BY_STYLE},
    {"transform-origin", is_something, ZS_SVG_HAS_ORIGIN},
};

static unsigned with_value(unsigned style, size_t property, const char *value, unsigned inherited) {
    unsigned flag = PROPERTIES[property].flag;
    value += strspn(value, ZS_SVG_SPACES);
    bool is_set = is_word(value, "inherit") ? inherited & flag : PROPERTIES[property].test(value);
    return is_set ? style | flag : style & ~flag;
}

// They end at a closing brace, or with the string.
static unsigned with_declarations(unsigned style, const char *text, unsigned inherited) {
    while (*(text += strspn(text, ZS_SVG_SPACES ";")) && *text != '}') {
        const char *colon = text + strcspn(text, ":;}");
        for (size_t i = 0; *colon == ':' && i < ZS_COUNT_OF(PROPERTIES); i++) {
            style = is_word(text, PROPERTIES[i].name) ? with_value(style, i, colon + 1, inherited)
                                                      : style;
        }
        text += strcspn(text, ";}");
    }
    return style;
}

static void blank_comments(char *sheet) {
    while ((sheet = strstr(sheet, "/*"))) {
        const char *end = strstr(sheet + 2, "*/");
        memset(sheet, ' ', end ? (size_t)(end + 2 - sheet) : strlen(sheet));
    }
}

static bool sets_a_property(const char *declarations) {
    return with_declarations(0, declarations, 0) != 0 ||
           with_declarations(~0U, declarations, ~0U) != ~0U;
}

static bool add_selectors(zs_svg_rules *rules, const char *text, const char *brace,
                          size_t *unread) {
    bool matters = sets_a_property(brace + 1);
    while ((text += strspn(text, ZS_SVG_SEPARATORS)) < brace) {
        zs_svg_rule rule = {text, strcspn(text, ZS_SVG_SEPARATORS "{"), brace + 1,
                            !strchr("*.#", *text)};
        bool is_simple = true;
        for (size_t i = 0; i < rule.length && i < 256; i++) {
            rule.specificity += text[i] == '#' ? 1 << 16 : (text[i] == '.') << 8;
            is_simple &= !strchr(COMPOUND_MARKS, text[i]);
        }
        const char *next = text + strcspn(text, ",{");
        text += rule.length;
        is_simple &= text + strspn(text, ZS_SVG_SPACES) == next;
        *unread += matters && !is_simple;
        if (matters && is_simple && !zs_array_push(rules, rule)) {
            return false;
        }
        text = next;
    }
    return true;
}

static const char *after_block(const char *brace) {
    int depth = 0;
    do {
        depth += (*brace == '{') - (*brace == '}');
    } while (*++brace && depth > 0);
    return brace;
}

static int compare_rules(const void *left, const void *right) {
    const zs_svg_rule *a = left;
    const zs_svg_rule *b = right;
    return a->specificity != b->specificity ? a->specificity - b->specificity
                                            : (a->selector < b->selector ? -1 : 1);
}

bool zs_svg_read_rules(zs_svg_document *document, zs_svg_rules *rules, size_t *unread) {
    if (!document->style_sheet.bytes) {
        return true;
    }
    blank_comments(document->style_sheet.bytes);
    const char *text = document->style_sheet.bytes;
    for (const char *stop; *(stop = text + strcspn(text, "{;"));) {
        bool is_rule = *stop == '{' && text[strspn(text, ZS_SVG_SPACES)] != '@';
        if (is_rule && !add_selectors(rules, text, stop, unread)) {
            return false;
        }
        text = after_block(stop);
    }
    if (rules->count > 0) {
        qsort(rules->items, rules->count, sizeof *rules->items, compare_rules);
    }
    return true;
}

// Whether a list with spaces between its words, which may be NULL, holds this one.
static bool lists(const char *list, const char *word, size_t length) {
    while (list && *(list += strspn(list, ZS_SVG_SPACES))) {
        size_t own = strcspn(list, ZS_SVG_SPACES);
        if (own == length && strncmp(list, word, length) == 0) {
            return true;
        }
        list += own;
    }
    return false;
}

static bool selects(const zs_svg_rule *rule, const char *name, const char *classes,
                    const char *id) {
    bool matches = true;
    for (const char *part = rule->selector; matches && part < rule->selector + rule->length;) {
        size_t length = 1 + strcspn(part + 1, ZS_SVG_SEPARATORS ".#{");
        if (*part == '.' || *part == '#') {
            matches = lists(*part == '.' ? classes : id, part + 1, length - 1);
        } else {
            matches = (*part == '*' && length == 1) || lists(name, part, length);
        }
        part += length;
    }
    return matches;
}

unsigned zs_svg_style(const zs_svg_document *document, const zs_svg_rules *rules, size_t element,
                      unsigned inherited) {
    unsigned style = inherited & ~ZS_SVG_NOT_INHERITED;
    for (size_t i = 0; i < ZS_COUNT_OF(PROPERTIES); i++) {
        const char *value = zs_svg_attribute(document, element, PROPERTIES[i].name);
        style = value ? with_value(style, i, value, inherited) : style;
    }
    style &= ~ZS_SVG_MOVED_BY_STYLE; // The attribute of that name is followed.
    const char *classes = zs_svg_attribute(document, element, "class");
    const char *id = zs_svg_attribute(document, element, "id");
    for (const zs_svg_rule *rule = rules->items; rule && rule < rules->items + rules->count;
         rule++) {
        if (selects(rule, zs_svg_name(document, element), classes, id)) {
            style = with_declarations(style, rule->declarations, inherited);
        }
    }
    const char *own = zs_svg_attribute(document, element, "style");
    return own ? with_declarations(style, own, inherited) : style;
}
