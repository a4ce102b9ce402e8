// An SVG file's elements, as Expat reads them. No other file is ever opened.
#ifndef ZEROSET_IO_IMPORT_SVG_DOCUMENT_H
#define ZEROSET_IO_IMPORT_SVG_DOCUMENT_H

#include <stdint.h>

#include "engine/base/array.h"
#include "engine/base/index_map.h"
#include "engine/base/text.h"
#include "engine/io/import/svg/values.h"

#define ZS_SVG_XLINK_HREF "xlink:href"

// Elements are listed in the file's order, so an element's descendants follow it up to `end`.
typedef struct zs_svg_element {
    // Where its name lies in the document's strings. The name and value of each attribute follow,
    // and then an empty string. Names have no prefix, and those of other namespaces begin with '?'.
    // The name of xlink:href is ZS_SVG_XLINK_HREF.
    size_t strings;
    size_t end;
    size_t parent;   // The root is its own.
    size_t previous; // Sibling, or 0 if it is the first.
    size_t line;
} zs_svg_element;

typedef struct zs_svg_document {
    ZS_ARRAY(zs_svg_element) elements;
    zs_text strings;
    zs_text style_sheet; // The text of all <style> elements, with an @import for each linked sheet.
    zs_index_map ids;
} zs_svg_document;

// The document starts zeroed, and is freed even after a failure. Its first element is an <svg>.
bool zs_svg_parse(const char *text, const char *name, zs_svg_document *document, zs_error *error);
void zs_svg_document_free(zs_svg_document *document);

const char *zs_svg_name(const zs_svg_document *document, size_t element);

// Whether the element has one of some names, which have spaces between them.
bool zs_svg_is_a(const zs_svg_document *document, size_t element, const char *names);

// An attribute's name is followed by its value, and that by the next name. The last name is empty.
const char *zs_svg_next_string(const char *string);

// NULL if the element has no such attribute.
const char *zs_svg_attribute(const zs_svg_document *document, size_t element, const char *name);

// Finds the element that an address such as "#id" names.
bool zs_svg_find_target(const zs_svg_document *document, zs_svg_span address, size_t *target);

// Finds the element that an element's href names.
bool zs_svg_follow_href(const zs_svg_document *document, size_t element, size_t *target);

#endif
