#include "engine/io/import/reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/decimal.h"
#include "engine/base/text_file.h"

static const char WORD_ENDS[] = " \t\n";
static const double FARTHEST = 1e12;

void zs_reader_report(zs_mesh_reader *reader, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (reader->line > 0) {
        zs_fail(reader->error, "%.600s:%zu: %s", reader->name, reader->line, cause);
    } else {
        zs_fail(reader->error, "%.600s: %s", reader->name, cause);
    }
}

char *zs_reader_decode(zs_mesh_reader *reader, const char *bytes, size_t size) {
    char *text = zs_text_decode(bytes, size, reader->name, reader->error);
    reader->next = text;
    reader->line = text != NULL;
    return text;
}

bool zs_reader_seek_in_line(zs_mesh_reader *reader) {
    for (;; reader->next++) {
        if (reader->next[0] == '\\' && reader->next[1] == '\n') {
            reader->next++;
            reader->line++;
        } else if (*reader->next != ' ' && *reader->next != '\t') {
            return *reader->next != '\n' && *reader->next != '\0' && *reader->next != '#';
        }
    }
}

bool zs_reader_seek(zs_mesh_reader *reader) {
    while (!zs_reader_seek_in_line(reader)) {
        zs_reader_skip_line(reader);
        if (*reader->next == '\0') {
            return false;
        }
        reader->next++;
        reader->line++;
    }
    return true;
}

void zs_reader_skip_word(zs_mesh_reader *reader) {
    reader->next += strcspn(reader->next, WORD_ENDS);
}

void zs_reader_skip_line(zs_mesh_reader *reader) {
    reader->next = strchrnul(reader->next, '\n');
}

bool zs_reader_accept(zs_mesh_reader *reader, const char *word) {
    size_t length = strlen(word);
    bool matches = zs_reader_seek_in_line(reader) && strncasecmp(reader->next, word, length) == 0 &&
                   strchr(WORD_ENDS, reader->next[length]);
    reader->next += matches ? length : 0;
    return matches;
}

// Some programs write numbers with their locale's decimal comma.
bool zs_reader_number(zs_mesh_reader *reader, double *number) {
    if (!zs_reader_seek_in_line(reader)) {
        return zs_reader_fail(reader,
                              *reader->next ? "a number is missing" : "the file is cut short");
    }
    const char *after = zs_decimal_read_short(reader->next, number);
    if (after && (*after == ' ' || *after == '\n')) {
        reader->next = after;
        return true;
    }
    char word[128];
    size_t length = strcspn(reader->next, " \t\n#\\");
    size_t kept = length < sizeof word ? length : 0;
    for (size_t i = 0; i < kept; i++) {
        word[i] = reader->next[i] == ',' ? '.' : reader->next[i];
    }
    word[kept] = '\0';
    char *end = NULL;
    *number = strtod(word, &end);
    if (end == word || *end != '\0') {
        return zs_reader_fail(reader, "'%.*s' is not a number", length < 40 ? (int)length : 40,
                              reader->next);
    }
    reader->next += length;
    return true;
}

bool zs_reader_add_vertex(zs_mesh_reader *reader, const double position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (!(fabs(position[axis]) <= FARTHEST)) {
            return zs_reader_fail(reader, "a vertex has the coordinate %g, not within 1e12 of zero",
                                  position[axis]);
        }
    }
    if (zs_soup_vertices(reader->soup) == ZS_MOST_CORNERS) {
        return zs_reader_fail(reader, "the mesh is over the limit of %d vertices", ZS_MOST_CORNERS);
    }
    zs_vector exact = {position[0], position[1], position[2]};
    return (zs_soup_add_vertex(reader->soup, exact) && zs_array_push(&reader->positions, exact)) ||
           zs_fail_memory(reader->error);
}

bool zs_reader_vertex(zs_mesh_reader *reader) {
    double position[3];
    return zs_reader_number(reader, &position[0]) && zs_reader_number(reader, &position[1]) &&
           zs_reader_number(reader, &position[2]) && zs_reader_add_vertex(reader, position);
}

bool zs_reader_admit_corners(zs_mesh_reader *reader, size_t more) {
    return reader->soup->corners.count + more <= ZS_MOST_CORNERS ||
           zs_reader_fail(reader, "the mesh is over the limit of %d corners", ZS_MOST_CORNERS);
}

bool zs_reader_check_vertex(zs_mesh_reader *reader, double vertex, size_t vertex_count) {
    return (vertex >= 0 && vertex < (double)vertex_count && vertex == floor(vertex)) ||
           zs_reader_fail(reader, "a face names a vertex that is not among the %zu given",
                          vertex_count);
}

bool zs_reader_add_corner(zs_mesh_reader *reader, double vertex, size_t vertex_count) {
    return zs_reader_check_vertex(reader, vertex, vertex_count) &&
           zs_reader_admit_corners(reader, 3 * reader->face.count) &&
           (zs_array_push(&reader->face, (uint32_t)vertex) || zs_fail_memory(reader->error));
}

bool zs_reader_end_face(zs_mesh_reader *reader) {
    const uint32_t *face = reader->face.items;
    zs_fan fan = {(uint32_t)(reader->soup->corners.count / 3), (uint32_t)reader->face.count};
    bool fits = fan.corner_count <= 3 || zs_array_push(&reader->fans, fan);
    for (size_t i = 2; fits && i < reader->face.count; i++) {
        fits = zs_soup_add_triangle(reader->soup, face[0], face[i - 1], face[i]);
    }
    reader->face.count = 0;
    return fits || zs_fail_memory(reader->error);
}
