#include <stdlib.h>
#include <string.h>

#include "import/reader.h"

// A corner is "vertex", "vertex/texture" or "vertex/texture/normal". Negative counts back.
static bool read_face(zs_reader *reader) {
    size_t vertex_count = zs_soup_vertices(reader->soup);
    while (zs_reader_seek_in_line(reader)) {
        char *end = NULL;
        double index = (double)strtol(reader->next, &end, 10);
        if (end == reader->next || !strchr("/ \t\n#\\", *end)) {
            return zs_reader_fail(reader, "a face's corner is not a whole number");
        }
        if (!zs_reader_add_corner(reader, index < 0 ? (double)vertex_count + index : index - 1,
                                  vertex_count)) {
            return false;
        }
        reader->next = end + strspn(end, "/-0123456789");
    }
    if (reader->face.count < 3 && *reader->next == '\0') {
        return zs_reader_fail(reader, "the file is cut short");
    }
    return zs_reader_end_face(reader);
}

bool zs_read_obj(zs_reader *reader, const char *bytes, size_t size) {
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
