#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "import/reader.h"
#include "zeroset/arithmetic/portable.h"

enum {
    COUNT_PLACE = 80,
    HEADER_SIZE = 84,
    NORMAL_SIZE = 12,
    RECORD_SIZE = 50,
};

static uint32_t word_at(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

static bool read_binary(zs_reader *reader, const char *bytes, size_t size) {
    reader->line = 0;
    if (size < HEADER_SIZE) {
        return zs_reader_fail(reader, "the file is cut short, or is not STL: it has %zu bytes",
                              size);
    }
    size_t room = (size - HEADER_SIZE) / RECORD_SIZE;
    size_t count = word_at(bytes + COUNT_PLACE);
    if (count > room) {
        return zs_reader_fail(reader,
                              "the file is cut short, or is not STL: it announces %zu "
                              "triangles and holds %zu",
                              count, room);
    }
    count = count > 0 ? count : room; // A program that streams cannot go back to fill it in.
    reader->unread_bytes = size - HEADER_SIZE - count * RECORD_SIZE;
    for (uint32_t i = 0; i < count; i++) {
        const char *record = bytes + HEADER_SIZE + (size_t)i * RECORD_SIZE + NORMAL_SIZE;
        for (int corner = 0; corner < 3; corner++) {
            double position[3];
            for (int axis = 0; axis < 3; axis++, record += sizeof(float)) {
                position[axis] = zs_bits_float(word_at(record));
            }
            if (!zs_reader_add_vertex(reader, position)) {
                return false;
            }
        }
        if (!zs_soup_add_triangle(reader->soup, 3 * i, 3 * i + 1, 3 * i + 2)) {
            return zs_fail_memory(reader->error);
        }
    }
    return true;
}

static bool read_corner(zs_reader *reader) {
    uint32_t vertex = zs_soup_vertices(reader->soup);
    return zs_reader_vertex(reader) && zs_reader_add_corner(reader, vertex, vertex + 1);
}

// Normals are passed over: many programs write zeros or NaN. A file may hold several solids.
static bool read_text(zs_reader *reader) {
    bool has_ended = false;
    bool ok = true;
    while (ok && zs_reader_seek(reader)) {
        if (zs_reader_accept(reader, "vertex")) {
            has_ended = false;
            ok = read_corner(reader);
        } else if (zs_reader_accept(reader, "endloop") || zs_reader_accept(reader, "endfacet")) {
            ok = zs_reader_end_face(reader);
        } else if (zs_reader_accept(reader, "solid")) {
            zs_reader_skip_line(reader);
        } else if (strncasecmp(reader->next, "endsolid", strlen("endsolid")) == 0 ||
                   strncasecmp(reader->next, "end solid", strlen("end solid")) == 0) {
            has_ended = true;
            zs_reader_skip_line(reader);
        } else {
            zs_reader_skip_word(reader);
        }
    }
    return ok &&
           (has_ended || zs_reader_fail(reader, "the file is cut short: it lacks 'endsolid'"));
}

// A binary header may say "solid" too, so the size decides first.
bool zs_read_stl(zs_reader *reader, const char *bytes, size_t size) {
    if (size >= HEADER_SIZE &&
        size == HEADER_SIZE + (uint64_t)word_at(bytes + COUNT_PLACE) * RECORD_SIZE) {
        return read_binary(reader, bytes, size);
    }
    zs_error *error = reader->error;
    zs_error not_text = {0};
    reader->error = &not_text;
    char *text = zs_reader_decode(reader, bytes, size);
    reader->error = error;
    if (not_text.status == ZS_OUT_OF_MEMORY) {
        return zs_fail_memory(error);
    }
    bool is_text = text && zs_reader_seek(reader) && strncasecmp(reader->next, "solid", 5) == 0;
    bool ok = is_text ? read_text(reader) : read_binary(reader, bytes, size);
    free(text);
    return ok;
}
