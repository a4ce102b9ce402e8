#include "engine/io/import/svg/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "engine/io/import/svg/selector.h"

enum {
    MOST_MATCHES = 1 << 24
};

// Both outweigh any selector's specificity.
static const uint64_t INLINE = (uint64_t)1 << 32;
static const uint64_t IMPORTANT = (uint64_t)1 << 33;

typedef struct parser {
    const zs_svg_document *document;
    const zs_progress *progress;
    zs_svg_sheet *sheet;
    zs_text source; // What is being read, without its comments.
    bool *selected; // Twice as long as the list of elements.
    zs_error *error;
} parser;

static bool load_source(parser *state, const char *text) {
    state->source.length = 0;
    for (const char *comment; (comment = strstr(text, "/*"));) {
        zs_text_append(&state->source, text, (size_t)(comment - text));
        zs_text_add(&state->source, " ");
        text = strstr(comment + 2, "*/");
        text = text ? text + 2 : "";
    }
    zs_text_append(&state->source, text, strlen(text) + 1);
    return !state->source.failed || zs_fail_memory(state->error);
}

static size_t keep(zs_text *strings, zs_svg_span text) {
    size_t place = strings->length;
    zs_text_append(strings, text.start, text.length);
    zs_text_append(strings, "", 1);
    return place;
}

static bool add_declaration(parser *state, const char *start, const char *colon) {
    zs_text *strings = &state->sheet->strings;
    const char *end = zs_svg_find(colon, "!;}");
    zs_svg_declaration added = {.name = keep(strings, zs_svg_trim(start, colon)),
                                .is_important = *end == '!'};
    if (strings->failed) {
        return zs_fail_memory(state->error);
    }
    const char *name = strings->bytes + added.name;
    added.property = zs_svg_property_named(name, false);
    if (added.property == ZS_SVG_UNKNOWN && strncmp(name, "--", 2) != 0) {
        strings->length = added.name;
        return true;
    }
    added.value = keep(strings, zs_svg_trim(colon + 1, end));
    return (!strings->failed && zs_array_push(&state->sheet->declarations, added)) ||
           zs_fail_memory(state->error);
}

// They end at a closing brace, or with the string.
static bool add_declarations(parser *state, const char *text) {
    while (*(text += strspn(text, ZS_SVG_SPACES ";")) && *text != '}') {
        const char *colon = zs_svg_find(text, ":;}");
        const char *end = zs_svg_find(text, "{;}");
        if (*end == '{') {
            state->sheet->unread_rules++; // One that is nested in this.
            end = zs_svg_find(end + 1, "}");
            end += *end != '\0';
        } else if (*colon == ':' && !add_declaration(state, text, colon)) {
            return false;
        }
        text = end;
    }
    return true;
}

// Gives an element the declarations from `first` on.
static bool add_matches(parser *state, size_t element, size_t first, uint64_t strength) {
    zs_svg_sheet *sheet = state->sheet;
    for (size_t i = first; i < sheet->declarations.count; i++) {
        zs_svg_match match = {
            element, i, strength | (sheet->declarations.items[i].is_important ? IMPORTANT : 0)};
        if (sheet->matches.count == MOST_MATCHES) {
            return zs_fail(state->error, "the drawing's styles set over %d values", MOST_MATCHES);
        }
        if (!zs_array_push(&sheet->matches, match)) {
            return zs_fail_memory(state->error);
        }
    }
    return true;
}

static bool add_rule(parser *state, const char *selectors, const char *brace) {
    size_t first = state->sheet->declarations.count;
    size_t count = state->document->elements.count;
    bool ok = add_declarations(state, brace + 1);
    while (ok && first < state->sheet->declarations.count && selectors < brace) {
        const char *end = zs_svg_find(selectors, ",{");
        uint32_t specificity = 0;
        bool is_read = zs_svg_select(state->document, zs_svg_trim(selectors, end), state->selected,
                                     state->selected + count, &specificity);
        state->sheet->unread_rules += !is_read;
        for (size_t i = 0; ok && is_read && i < count; i++) {
            ok = !state->selected[i] || add_matches(state, i, first, specificity);
        }
        ok = ok && zs_progress_report(state->progress, "svg", 0, state->error);
        selectors = end + 1;
    }
    return ok;
}

// Whether the rules in the block of an at-rule apply, on a screen with a light background.
static bool enters_at_rule(zs_svg_sheet *sheet, const char *text, const char *stop) {
    zs_svg_span name = zs_svg_take_name(&text);
    zs_svg_span query = zs_svg_trim(text, stop);
    bool is_media = zs_svg_keyword(name, "media") >= 0;
    if (is_media && zs_svg_keyword(query, "all screen") >= 0) {
        return true;
    }
    if (zs_svg_keyword(name, "import") >= 0) {
        sheet->imports++;
    } else if (is_media) {
        sheet->unread_rules += zs_svg_keyword(query, "print") < 0;
    } else {
        sheet->unread_rules +=
            zs_svg_keyword(name, "charset font-face keyframes namespace page") < 0;
    }
    return false;
}

// The brace that ends an at-rule that was entered is skipped like a space.
static bool add_rules(parser *state, const char *text) {
    bool ok = true;
    while (ok && *(text += strspn(text, ZS_SVG_SPACES "};"))) {
        bool is_at_rule = *text == '@';
        const char *stop = zs_svg_find(text, is_at_rule ? "{;" : "{}");
        bool is_entered = is_at_rule && enters_at_rule(state->sheet, text + 1, stop);
        ok = is_at_rule || *stop != '{' || add_rule(state, text, stop);
        text = *stop != '{' ? stop : (is_entered ? stop + 1 : zs_svg_find(stop + 1, "}"));
    }
    return ok;
}

static int compare_matches(const void *left, const void *right) {
    const zs_svg_match *a = left;
    const zs_svg_match *b = right;
    if (a->element != b->element) {
        return a->element < b->element ? -1 : 1;
    }
    if (a->strength != b->strength) {
        return a->strength < b->strength ? -1 : 1;
    }
    return (a->declaration > b->declaration) - (a->declaration < b->declaration);
}

static void sort_matches(zs_svg_sheet *sheet, size_t elements) {
    if (sheet->matches.count > 0) {
        qsort(sheet->matches.items, sheet->matches.count, sizeof(zs_svg_match), compare_matches);
    }
    for (size_t element = 0, i = 0; element <= elements; element++) {
        while (i < sheet->matches.count && sheet->matches.items[i].element < element) {
            i++;
        }
        sheet->first_matches[element] = i;
    }
}

bool zs_svg_read_sheet(const zs_svg_document *document, const zs_progress *progress,
                       zs_svg_sheet *sheet, zs_error *error) {
    size_t count = document->elements.count;
    parser state = {document, progress, sheet, .selected = calloc(count, 2), .error = error};
    sheet->first_matches = calloc(count + 1, sizeof *sheet->first_matches);
    const char *rules = document->style_sheet.bytes;
    bool ok = ((state.selected && sheet->first_matches) || zs_fail_memory(error)) &&
              (!rules || (load_source(&state, rules) && add_rules(&state, state.source.bytes)));
    for (size_t i = 0; ok && i < count; i++) {
        const char *style = zs_svg_attribute(document, i, "style");
        size_t first = sheet->declarations.count;
        ok =
            !style || (load_source(&state, style) && add_declarations(&state, state.source.bytes) &&
                       add_matches(&state, i, first, INLINE));
    }
    if (ok) {
        sort_matches(sheet, count);
    }
    zs_text_free(&state.source);
    free(state.selected);
    return ok;
}

void zs_svg_sheet_free(zs_svg_sheet *sheet) {
    zs_text_free(&sheet->strings);
    free(sheet->declarations.items);
    free(sheet->matches.items);
    free(sheet->first_matches);
}
