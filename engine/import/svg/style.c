#include "import/svg/style.h"

#include <stdlib.h>
#include <string.h>

#include "import/svg/values.h"

// The flag is set when the value is one of the words, or with `unless` when it is not.
static const struct {
    const char *name;
    const char *words[2]; // None stands for the number zero.
    unsigned flag;
    bool unless;
} PROPERTIES[] = {
    {"fill", {"none", "transparent"}, ZS_SVG_UNFILLED, false},
    {"fill-opacity", {NULL}, ZS_SVG_CLEAR_FILL, false},
    {"fill-rule", {"evenodd"}, ZS_SVG_EVEN_ODD, false},
    {"stroke", {"none", "transparent"}, ZS_SVG_STROKED, true},
    {"visibility", {"hidden", "collapse"}, ZS_SVG_HIDDEN, false},
    {"display", {"none"}, ZS_SVG_UNDISPLAYED, false},
    {"opacity", {NULL}, ZS_SVG_TRANSPARENT, false},
    {"clip-path", {"none"}, ZS_SVG_CLIPPED, true},
    {"mask", {"none"}, ZS_SVG_MASKED, true},
};

static bool is_word(const char *text, const char *word) {
    return word && strcspn(text, ZS_SVG_SPACES ":;!}") == strlen(word) &&
           strncasecmp(text, word, strlen(word)) == 0;
}

static unsigned with_value(unsigned style, size_t property, const char *value, unsigned inherited) {
    const char *const *words = PROPERTIES[property].words;
    unsigned flag = PROPERTIES[property].flag;
    value += strspn(value, ZS_SVG_SPACES);
    if (is_word(value, "inherit")) {
        return (style & ~flag) | (inherited & flag);
    }
    double number = 1;
    bool matches = words[0] ? is_word(value, words[0]) || is_word(value, words[1])
                            : zs_svg_numbers(&value, &number, 1) == 1 && number <= 0;
    return matches != PROPERTIES[property].unless ? style | flag : style & ~flag;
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

static bool add_selectors(zs_svg_rules *rules, const char *text, const char *brace) {
    while ((text += strspn(text, ZS_SVG_SEPARATORS)) < brace) {
        zs_svg_rule rule = {text, strcspn(text, ZS_SVG_SEPARATORS "{"), brace + 1,
                            !strchr("*.#", *text)};
        for (size_t i = 0; i < rule.length && i < 256; i++) {
            rule.specificity += text[i] == '#' ? 1 << 16 : (text[i] == '.') << 8;
        }
        const char *next = text + strcspn(text, ",{");
        text += rule.length;
        if (text + strspn(text, ZS_SVG_SPACES) == next && !zs_array_push(rules, rule)) {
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

bool zs_svg_read_rules(zs_svg_document *document, zs_svg_rules *rules) {
    if (!document->style_sheet.bytes) {
        return true;
    }
    blank_comments(document->style_sheet.bytes);
    const char *text = document->style_sheet.bytes;
    for (const char *stop; *(stop = text + strcspn(text, "{;"));) {
        bool is_rule = *stop == '{' && text[strspn(text, ZS_SVG_SPACES)] != '@';
        if (is_rule && !add_selectors(rules, text, stop)) {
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
    unsigned style = inherited & ~(ZS_SVG_CLIPPED | ZS_SVG_MASKED);
    for (size_t i = 0; i < ZS_COUNT_OF(PROPERTIES); i++) {
        const char *value = zs_svg_attribute(document, element, PROPERTIES[i].name);
        style = value ? with_value(style, i, value, inherited) : style;
    }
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
