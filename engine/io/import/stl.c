#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "engine/geometry/mesh/position_map.h"
#include "engine/io/import/reader.h"

enum {
    COUNT_PLACE = 80,
    HEADER_SIZE = 84,
    VECTOR_SIZE = 12,
    RECORD_SIZE = 50,
    RECENT_SLOTS = 1 << 16,
};

static uint32_t word_at(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

// A file gives each vertex about six times, mostly close together. `recent` remembers some by their
// position, which spares the memory and the welding of most repeats. 0 is as good a guess as any.
static bool read_vertex(zs_mesh_reader *reader, const char *bytes, uint32_t *recent,
                        uint32_t *vertex) {
    float position[3];
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = zs_bits_float(word_at(bytes + axis * sizeof(float)));
    }
    const zs_soup *soup = reader->soup;
    uint32_t *guess = recent + zs_position_slot(position, RECENT_SLOTS);
    bool is_repeat = soup->positions.count > 0 &&
                     zs_position_equal(position, soup->positions.items + 3 * (size_t)*guess);
    *vertex = *guess = is_repeat ? *guess : zs_soup_vertices(soup);
    return is_repeat ||
           zs_reader_add_vertex(reader, (double[]){position[0], position[1], position[2]});
}

static bool read_records(zs_mesh_reader *reader, const char *records, size_t count) {
    uint32_t *recent = calloc(RECENT_SLOTS, sizeof *recent);
    bool ok = recent || zs_fail_memory(reader->error);
    for (size_t i = 0; ok && i < count; i++) {
        const char *corners = records + i * RECORD_SIZE + VECTOR_SIZE; // After the normal.
        uint32_t own[3];
        for (size_t corner = 0; ok && corner < 3; corner++) {
            ok = read_vertex(reader, corners + corner * VECTOR_SIZE, recent, &own[corner]);
        }
        ok = ok && (zs_soup_add_triangle(reader->soup, own[0], own[1], own[2]) ||
                    zs_fail_memory(reader->error));
    }
    free(recent);
    return ok;
}

static bool read_binary(zs_mesh_reader *reader, const char *bytes, size_t size) {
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
    reader->defects->unread_bytes = size - HEADER_SIZE - count * RECORD_SIZE;
    return zs_reader_admit_corners(reader, 3 * count) &&
           read_records(reader, bytes + HEADER_SIZE, count);
}

static bool read_corner(zs_mesh_reader *reader) {
    uint32_t vertex = zs_soup_vertices(reader->soup);
    return zs_reader_vertex(reader) && zs_reader_add_corner(reader, vertex, vertex + 1);
}

// Normals are passed over: many programs write zeros or NaN. A file may hold several solids.
static bool read_text(zs_mesh_reader *reader) {
    bool has_ended = false;
    bool ok = true;
    while (ok && zs_reader_seek(reader)) {
        if (zs_reader_accept(reader, "vertex")) {
            has_ended = false;
            ok = read_corner(reader);
        } else if (strncasecmp(reader->next, "end", strlen("end")) == 0) {
            // "endloop", "endfacet" or "endsolid", which some programs write as two words.
            reader->next += strlen("end");
            ok = zs_reader_end_face(reader);
            if (zs_reader_seek_in_line(reader) &&
                strncasecmp(reader->next, "solid", strlen("solid")) == 0) {
                has_ended = true;
                zs_reader_skip_line(reader);
            }
        } else if (zs_reader_accept(reader, "solid")) {
            zs_reader_skip_line(reader);
        } else {
            zs_reader_skip_word(reader);
        }
    }
    return ok &&
           (has_ended || zs_reader_fail(reader, "the file is cut short: it lacks 'endsolid'"));
}

// A binary header may say "solid" too, so the size decides first.
bool zs_read_stl(zs_mesh_reader *reader, const char *bytes, size_t size) {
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
