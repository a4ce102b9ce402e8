// What the writers of the mesh formats share.
#ifndef ZEROSET_IO_EXPORT_WRITER_H
#define ZEROSET_IO_EXPORT_WRITER_H

#include <string.h>

#include "engine/base/decimal.h"
#include "engine/base/escape.h"
#include "engine/io/export/export.h"
#include "engine/io/export/palette.h"
#include "engine/io/export/sink.h"
#include "engine/model/evaluate/color.h"

// What a first reading found of one part, or of all together.
typedef struct zs_mesh_counts {
    uint64_t vertices;
    uint64_t shaded_vertices;
    uint64_t triangles;
    float low[3];
    float high[3];
    bool has_normals;
    bool has_colors;
    // Only of a part, and for a format that needs a palette. Colours are 0xRRGGBB.
    uint32_t main_color; // That of most of its area, if any one is.
    double main_lead;    // By Boyer and Moore's majority vote.
    bool has_several_colors;
} zs_mesh_counts;

typedef struct zs_writer {
    const zs_piece_source *source;
    zs_mesh_counts *parts; // A part with no triangles is left out of the file.
    zs_mesh_counts total;
    zs_palette palette; // Filled only for a format that asks for it.
    zs_sink sink;
    // The shaded vertices of the pieces that this reading of a part has passed.
    uint64_t shaded_before;
} zs_writer;

typedef struct zs_format_writer {
    zs_format format;
    bool needs_palette;
    uint64_t most_triangles; // In the whole file.
    uint64_t most_bytes;
    double (*estimate_bytes)(const zs_mesh_counts *total);
    bool (*write)(zs_writer *writer, zs_error *error);
} zs_format_writer;

// Reads a part once, and calls `write_piece` for each of its pieces.
typedef bool zs_piece_writer(zs_writer *writer, const zs_piece *piece, void *context,
                             zs_error *error);
bool zs_writer_pass(zs_writer *writer, size_t part, zs_piece_writer *write_piece, void *context,
                    zs_error *error);

static inline uint32_t zs_piece_number(const zs_piece *piece, uint32_t vertex) {
    return piece->numbers ? piece->numbers[vertex] : vertex;
}

static inline bool zs_piece_is_new(const zs_piece *piece, size_t vertex) {
    return !piece->numbers || piece->numbers[vertex] >= piece->first_new;
}

// Uncoloured parts of a coloured scene are light grey.
static inline const uint8_t *zs_vertex_color(const zs_mesh *mesh, size_t vertex) {
    static const uint8_t grey[4] = {ZS_PLAIN_COLOR, 255};
    return mesh->colors ? mesh->colors + 4 * vertex : grey;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as they are stored");

// Each returns the end of what it wrote.

static inline char *zs_put_bytes(char *out, const void *bytes, size_t size) {
    memcpy(out, bytes, size);
    return out + size;
}

static inline char *zs_put_string(char *out, const char *string) {
    return zs_put_bytes(out, string, strlen(string));
}

static inline char *zs_put_16(char *out, uint16_t number) {
    return zs_put_bytes(out, &number, sizeof number);
}

static inline char *zs_put_32(char *out, uint32_t number) {
    return zs_put_bytes(out, &number, sizeof number);
}

static inline char *zs_put_64(char *out, uint64_t number) {
    return zs_put_bytes(out, &number, sizeof number);
}

#endif
