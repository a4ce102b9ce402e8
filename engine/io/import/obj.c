#include <stdlib.h>
#include <string.h>

#include "engine/base/decimal.h"
#include "engine/io/import/reader.h"

static bool is_of_a_corner(char character) {
    return (character >= '0' && character <= '9') || character == '/' || character == '-';
}

// A corner is "vertex", "vertex/texture" or "vertex/texture/normal". Negative counts back.
static bool read_face(zs_mesh_reader *reader) {
    size_t vertex_count = zs_soup_vertices(reader->soup);
    while (zs_reader_seek_in_line(reader)) {
        double index = 0;
        const char *end = zs_decimal_read_short(reader->next + (*reader->next == '+'), &index);
        if (!end || index != floor(index) || !strchr("/ \t\n#\\", *end)) {
            return zs_reader_fail(reader,
                                  "a face's corner is not a whole number of at most 15 digits");
        }
        if (!zs_reader_add_corner(reader, index < 0 ? (double)vertex_count + index : index - 1,
                                  vertex_count)) {
            return false;
        }
        for (reader->next = end; is_of_a_corner(*reader->next);) {
            reader->next++;
        }
    }
    if (reader->face.count < 3 && *reader->next == '\0') {
        return zs_reader_fail(reader, "the file is cut short");
    }
    return zs_reader_end_face(reader);
}

bool zs_read_obj(zs_mesh_reader *reader, const char *bytes, size_t size) {
    char *text = zs_reader_decode(reader, bytes, size);
    bool ok = text != NULL;
    while (ok && zs_reader_seek(reader)) {
        if (zs_reader_accept(reader, "v")) {
            ok = zs_reader_vertex(reader);
        } else if (zs_reader_accept(reader, "f")) {
            ok = read_face(reader);
        }
        zs_reader_skip_line(reader);
    }
    free(text);
    return ok;
}
