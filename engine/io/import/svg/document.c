#include "engine/io/import/svg/document.h"

#include <expat.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    MOST_ELEMENTS = 1 << 22,
    SEPARATOR = '|', // Between a namespace and a name.
};

static const char *const OWN_NAMESPACES[] = {"http://www.w3.org/2000/svg|",
                                             "http://www.w3.org/1999/xlink|"};

typedef struct parser {
    XML_Parser expat;
    zs_svg_document *document;
    ZS_ARRAY(size_t) open;
    bool has_failed;
} parser;

static void add_string(zs_text *strings, const char *string) {
    zs_text_append(strings, string, strlen(string) + 1);
}

static void add_name(zs_text *strings, const char *name) {
    const char *separator = strrchr(name, SEPARATOR);
    bool is_own = !separator;
    for (size_t i = 0; i < ZS_COUNT_OF(OWN_NAMESPACES); i++) {
        is_own |= strncmp(name, OWN_NAMESPACES[i], strlen(OWN_NAMESPACES[i])) == 0;
    }
    zs_text_add(strings, is_own ? "" : "?");
    add_string(strings, separator ? separator + 1 : name);
}

static bool note_id(zs_svg_document *document, size_t element) {
    const char *id = zs_svg_attribute(document, element, "id");
    size_t earlier = 0;
    return !id || zs_svg_find_id(document, id, &earlier) ||
           zs_index_map_add(&document->ids, XXH3_64bits(id, strlen(id)), (uint32_t)element);
}

static void on_start(void *user, const char *name, const char **attributes) {
    parser *state = user;
    zs_svg_document *document = state->document;
    size_t place = document->elements.count;
    zs_svg_element added = {document->strings.length, 0, XML_GetCurrentLineNumber(state->expat)};
    add_name(&document->strings, name);
    for (; *attributes; attributes += 2) {
        add_name(&document->strings, attributes[0]);
        add_string(&document->strings, attributes[1]);
    }
    add_string(&document->strings, "");
    if (document->strings.failed || place == MOST_ELEMENTS ||
        !zs_array_push(&document->elements, added) || !zs_array_push(&state->open, place) ||
        !note_id(document, place)) {
        state->has_failed = true;
        XML_StopParser(state->expat, XML_FALSE);
    }
}

static void on_end(void *user, const char *name) {
    (void)name;
    parser *state = user;
    if (!state->has_failed) {
        zs_svg_document *document = state->document;
        document->elements.items[state->open.items[--state->open.count]].end =
            document->elements.count;
    }
}

static void on_text(void *user, const char *text, int length) {
    const parser *state = user;
    if (!state->has_failed && state->open.count > 0 &&
        strcmp(zs_svg_name(state->document, state->open.items[state->open.count - 1]), "style") ==
            0) {
        zs_text_append(&state->document->style_sheet, text, (size_t)length);
    }
}

static bool run_parser(parser *state, const char *text, const char *name, zs_error *error) {
    XML_SetUserData(state->expat, state);
    XML_SetElementHandler(state->expat, on_start, on_end);
    XML_SetCharacterDataHandler(state->expat, on_text);
    size_t length = strlen(text);
    bool is_xml = XML_Parse(state->expat, text, length < INT_MAX ? (int)length : INT_MAX,
                            XML_TRUE) == XML_STATUS_OK;
    if (state->document->elements.count == MOST_ELEMENTS) {
        return zs_fail(error, "%.600s is over the limit of %d elements", name, MOST_ELEMENTS);
    }
    if (state->has_failed || state->document->style_sheet.failed) {
        return zs_fail_memory(error);
    }
    if (!is_xml) {
        return zs_fail(error, "%.600s:%lu: the file is not whole, well-formed XML: %s", name,
                       XML_GetCurrentLineNumber(state->expat),
                       XML_ErrorString(XML_GetErrorCode(state->expat)));
    }
    return strcmp(zs_svg_name(state->document, 0), "svg") == 0 ||
           zs_fail(error, "%.600s is XML, but not SVG", name);
}

// Only ASCII has a meaning here. Read as Latin-1, any other byte is allowed, whatever was declared.
bool zs_svg_parse(const char *text, const char *name, zs_svg_document *document, zs_error *error) {
    parser state = {XML_ParserCreateNS("ISO-8859-1", SEPARATOR), .document = document};
    if (!state.expat) {
        return zs_fail_memory(error);
    }
    bool ok = run_parser(&state, text + strspn(text, " \t\n"), name, error);
    XML_ParserFree(state.expat);
    free(state.open.items);
    return ok;
}

void zs_svg_document_free(zs_svg_document *document) {
    free(document->elements.items);
    zs_text_free(&document->strings);
    zs_text_free(&document->style_sheet);
    zs_index_map_free(&document->ids);
}

const char *zs_svg_name(const zs_svg_document *document, size_t element) {
    return document->strings.bytes + document->elements.items[element].strings;
}

static const char *after(const char *string) {
    return string + strlen(string) + 1;
}

const char *zs_svg_attribute(const zs_svg_document *document, size_t element, const char *name) {
    for (const char *own = after(zs_svg_name(document, element)); *own; own = after(after(own))) {
        if (strcmp(own, name) == 0) {
            return after(own);
        }
    }
    return NULL;
}

bool zs_svg_find_id(const zs_svg_document *document, const char *id, size_t *element) {
    uint32_t place = 0;
    bool is_found = zs_index_map_find(&document->ids, XXH3_64bits(id, strlen(id)), &place);
    *element = place;
    return is_found;
}
