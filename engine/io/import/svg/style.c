#include "engine/io/import/svg/style.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Variables that name each other pass these, whether in a cycle or by doubling.
enum {
    DEEPEST_VARIABLE = 32,
    MOST_SUBSTITUTIONS = 1024,
    LONGEST_VALUE = 1 << 16,
};

// Text whose variables are yet to be replaced.
typedef struct phrase {
    const char *next;
    const char *end;
    size_t scope;
} phrase;

typedef struct cascade {
    zs_svg_reader *reader;
    size_t element;
    const zs_svg_style *parent;
    zs_svg_style *style;
} cascade;

// A variable that is set to `initial` has no value.
static const zs_svg_binding *find_variable(const zs_svg_reader *reader, size_t scope,
                                           zs_svg_span name) {
    while (scope > 0) {
        const zs_svg_binding *variable = &reader->bindings.items[scope - 1];
        if (zs_svg_lists(variable->name, name) && !zs_svg_is(variable->value, "inherit unset")) {
            return zs_svg_is(variable->value, "initial") ? NULL : variable;
        }
        scope = variable->outer;
    }
    return NULL;
}

// Takes a var(), and finds what stands for it: the variable's value, or else the fallback.
static bool take_variable(const zs_svg_reader *reader, phrase *own, phrase *inner) {
    const char *arguments = own->next + strlen("var(");
    const char *comma = zs_svg_find(arguments, ",)");
    const char *close = zs_svg_find(comma, ")");
    const zs_svg_binding *variable =
        find_variable(reader, own->scope, zs_svg_trim(arguments, comma));
    *inner = variable ? (phrase){variable->value, strchr(variable->value, '\0'), variable->scope}
                      : (phrase){comma + 1, close, own->scope};
    own->next = close + 1;
    return close < own->end && (variable || *comma == ',');
}

static bool substitute(const zs_svg_reader *reader, const char *text, size_t scope,
                       zs_text *result) {
    phrase open[DEEPEST_VARIABLE] = {{text, strchr(text, '\0'), scope}};
    for (int depth = 1, count = 0; depth > 0;) {
        phrase *own = &open[depth - 1];
        const char *found = strcasestr(own->next, "var(");
        const char *stop = found && found < own->end ? found : own->end;
        zs_text_append(result, own->next, (size_t)(stop - own->next));
        own->next = stop;
        if (stop == own->end) {
            depth--;
        } else if (depth == DEEPEST_VARIABLE || ++count > MOST_SUBSTITUTIONS ||
                   result->length > LONGEST_VALUE || !take_variable(reader, own, &open[depth++])) {
            return false;
        }
    }
    return true;
}

// NULL if a variable has no value.
static const char *without_variables(const cascade *state, const char *text) {
    zs_svg_reader *reader = state->reader;
    zs_text result = {0};
    if (!substitute(reader, text, state->style->scope, &result)) {
        zs_text_free(&result);
        return NULL;
    }
    char *owned = zs_text_finish(&result, NULL);
    if (!owned || !zs_array_push(&reader->bindings, (zs_svg_binding){.owned = owned})) {
        free(owned);
        zs_fail_memory(&reader->failure);
        return NULL;
    }
    return owned;
}

static void set(const cascade *state, zs_svg_property property, const char *text) {
    const zs_svg_style *parent = state->parent;
    bool is_unset = zs_svg_is(text, "unset revert") ||
                    (property == ZS_SVG_COLOR && zs_svg_is(text, "currentColor"));
    bool inherits = zs_svg_is(text, "inherit") || (is_unset && property < ZS_SVG_FIRST_UNINHERITED);
    if (inherits && parent) {
        state->style->values[property] = parent->values[property];
    } else {
        bool is_initial = inherits || is_unset || zs_svg_is(text, "initial");
        state->style->values[property] =
            (zs_svg_value){is_initial ? zs_svg_initial_value(property) : text, NAN};
    }
}

// A value that cannot be read leaves the property as it was, unless a variable gave it.
static void declare(const cascade *state, zs_svg_property property, const char *name,
                    const char *written, bool is_attribute) {
    bool has_variables = strcasestr(written, "var(") != NULL;
    const char *text = has_variables ? without_variables(state, written) : written;
    if (text && is_attribute && property >= ZS_SVG_FIRST_GEOMETRY) {
        state->style->values[property] = (zs_svg_value){text, NAN};
        return;
    }
    bool is_valid = text && (zs_svg_is_valid(property, text) ||
                             zs_svg_is(text, "inherit initial revert unset") ||
                             (property == ZS_SVG_COLOR && zs_svg_is(text, "currentColor")));
    if (!is_valid && *zs_svg_skip(written)) {
        zs_svg_ignore(state->reader, state->element, name, written);
    }
    if (property == ZS_SVG_UNSUPPORTED || (!is_valid && !has_variables)) {
        return;
    }
    text = is_valid ? text : "unset";
    if (property == ZS_SVG_MARKER) {
        for (int i = ZS_SVG_MARKER_START; i <= ZS_SVG_MARKER_END; i++) {
            set(state, i, text);
        }
    } else {
        set(state, property == ZS_SVG_FONT ? ZS_SVG_FONT_SIZE : property, text);
    }
}

static void bind_variables(const cascade *state) {
    zs_svg_reader *reader = state->reader;
    const zs_svg_sheet *sheet = &reader->sheet;
    zs_svg_style *style = state->style;
    for (size_t i = sheet->first_matches[state->element];
         i < sheet->first_matches[state->element + 1]; i++) {
        const zs_svg_declaration *own =
            &sheet->declarations.items[sheet->matches.items[i].declaration];
        if (own->property != ZS_SVG_UNKNOWN) {
            continue;
        }
        zs_svg_binding variable = {sheet->strings.bytes + own->name,
                                   sheet->strings.bytes + own->value, .outer = style->scope};
        if (!zs_array_push(&reader->bindings, variable)) {
            zs_fail_memory(&reader->failure);
            break;
        }
        style->scope = reader->bindings.count;
    }
    for (size_t i = style->bindings; i < reader->bindings.count; i++) {
        reader->bindings.items[i].scope = style->scope;
    }
}

static void declare_all(const cascade *state) {
    const zs_svg_sheet *sheet = &state->reader->sheet;
    const char *name = zs_svg_next_string(zs_svg_name(&state->reader->document, state->element));
    while (*name) {
        const char *value = zs_svg_next_string(name);
        zs_svg_property property = zs_svg_property_named(name, true);
        if (property != ZS_SVG_UNKNOWN) {
            declare(state, property, name, value, true);
        }
        name = zs_svg_next_string(value);
    }
    for (size_t i = sheet->first_matches[state->element];
         i < sheet->first_matches[state->element + 1]; i++) {
        const zs_svg_declaration *own =
            &sheet->declarations.items[sheet->matches.items[i].declaration];
        if (own->property != ZS_SVG_UNKNOWN) {
            declare(state, own->property, sheet->strings.bytes + own->name,
                    sheet->strings.bytes + own->value, false);
        }
    }
}

// The values that the element set itself have no em until its font's size is known.
void zs_svg_style_under(zs_svg_reader *reader, size_t element, const zs_svg_style *parent,
                        zs_svg_style *style) {
    style->em = parent ? parent->em : ZS_SVG_MEDIUM_FONT;
    style->scope = parent ? parent->scope : 0;
    style->bindings = reader->bindings.count;
    for (int i = 0; i < ZS_SVG_PROPERTY_COUNT; i++) {
        style->values[i] = parent && i < ZS_SVG_FIRST_UNINHERITED
                               ? parent->values[i]
                               : (zs_svg_value){zs_svg_initial_value(i), NAN};
    }
    if (parent && zs_svg_is_a(&reader->document, element, "marker svg symbol")) {
        style->values[ZS_SVG_OVERFLOW].text = "hidden";
    }
    cascade state = {reader, element, parent, style};
    bind_variables(&state);
    declare_all(&state);
    if (isnan(style->values[ZS_SVG_FONT_SIZE].em)) {
        zs_svg_units units = {reader->request->dpi, .em = style->em,
                              .rem = parent ? reader->rem : style->em};
        zs_svg_font_size(style->values[ZS_SVG_FONT_SIZE].text, &units, &style->em);
    }
    reader->rem = parent ? reader->rem : style->em;
    for (int i = 0; i < ZS_SVG_PROPERTY_COUNT; i++) {
        style->values[i].em = isnan(style->values[i].em) ? style->em : style->values[i].em;
    }
}

void zs_svg_style_in_place(zs_svg_reader *reader, size_t element, zs_svg_style *style) {
    size_t bindings = reader->bindings.count;
    ZS_ARRAY(size_t) line = {0};
    for (; element > 0; element = reader->document.elements.items[element].parent) {
        if (!zs_array_push(&line, element)) {
            zs_fail_memory(&reader->failure);
        }
    }
    zs_svg_style_under(reader, 0, NULL, style);
    bool is_displayed = true;
    while (line.count > 0) {
        zs_svg_style parent = *style;
        zs_svg_style_under(reader, line.items[--line.count], &parent, style);
        is_displayed &= !zs_svg_style_is(style, ZS_SVG_DISPLAY, "none");
    }
    reader->omissions->hidden_links += !is_displayed;
    style->bindings = bindings;
    free(line.items);
}

void zs_svg_style_release(zs_svg_reader *reader, const zs_svg_style *style) {
    while (reader->bindings.count > style->bindings) {
        free(reader->bindings.items[--reader->bindings.count].owned);
    }
}

bool zs_svg_style_is(const zs_svg_style *style, zs_svg_property property, const char *keywords) {
    return zs_svg_is(style->values[property].text, keywords);
}

double zs_svg_opacity(const zs_svg_style *style, zs_svg_property property) {
    double opacity = 1;
    zs_svg_fraction(style->values[property].text, &opacity);
    return fmin(fmax(opacity, 0), 1);
}
