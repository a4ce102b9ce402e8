#include "engine/io/import/svg/reader.h"

#include <stdio.h>
#include <stdlib.h>

void zs_svg_ignore(zs_svg_reader *reader, size_t element, const char *name, const char *value) {
    zs_svg_omissions *omissions = reader->omissions;
    if (omissions->unread_values++ == 0) {
        snprintf(omissions->first_unread, sizeof omissions->first_unread,
                 "%.40s \"%.40s\" on line %zu", name, value,
                 reader->document.elements.items[element].line);
    }
}

void zs_svg_reject(zs_svg_reader *reader, size_t element, const char *name, const char *value) {
    if (reader->failure.status == ZS_OK) {
        zs_fail(&reader->failure, "%.600s:%zu: the attribute '%s' has a mistake at \"%.40s\"",
                reader->request->name, reader->document.elements.items[element].line, name, value);
    }
}

void zs_svg_reader_free(zs_svg_reader *reader) {
    zs_svg_document_free(&reader->document);
    zs_svg_sheet_free(&reader->sheet);
    for (size_t i = 0; i < reader->bindings.count; i++) {
        free(reader->bindings.items[i].owned);
    }
    free(reader->bindings.items);
    zs_index_map_free(&reader->gradients);
}
