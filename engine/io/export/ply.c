// Binary PLY: shared vertices, perhaps with colours, and then the triangles.
#include <inttypes.h>

#include "engine/io/export/writer.h"

enum {
    POSITION_SIZE = 12,
    COLOR_SIZE = 3,
    FACE_SIZE = 13,
};

static char *format_vertices(const void *context, size_t first, size_t end, char *out) {
    const zs_piece *piece = context;
    for (size_t vertex = first; vertex < end; vertex++) {
        if (!zs_piece_is_new(piece, vertex)) {
            continue;
        }
        out = zs_put_bytes(out, piece->mesh.positions + 3 * vertex, POSITION_SIZE);
        if (piece->mesh.colors) {
            out = zs_put_bytes(out, zs_vertex_color(&piece->mesh, vertex), COLOR_SIZE);
        }
    }
    return out;
}

static char *format_faces(const void *context, size_t first, size_t end, char *out) {
    const zs_piece *piece = context;
    for (size_t triangle = first; triangle < end; triangle++) {
        *out++ = 3;
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            out = zs_put_32(out, zs_piece_number(piece, piece->mesh.indices[corner]));
        }
    }
    return out;
}

static bool write_vertices(zs_writer *writer, const zs_piece *piece, void *context,
                           zs_error *error) {
    (void)context;
    return zs_sink_records(&writer->sink, piece->mesh.vertex_count, POSITION_SIZE + COLOR_SIZE,
                           format_vertices, piece, error);
}

static bool write_faces(zs_writer *writer, const zs_piece *piece, void *context, zs_error *error) {
    (void)context;
    return zs_sink_records(&writer->sink, piece->mesh.triangle_count, FACE_SIZE, format_faces,
                           piece, error);
}

static bool write_ply(zs_writer *writer, zs_error *error) {
    const zs_mesh_counts *total = &writer->total;
    zs_text header = {0};
    zs_text_format(&header,
                   "ply\n"
                   "format binary_little_endian 1.0\n"
                   "comment zeroset: millimetres, Z up\n"
                   "element vertex %" PRIu64 "\n"
                   "property float x\nproperty float y\nproperty float z\n",
                   total->vertices);
    if (total->has_colors) {
        zs_text_add(&header, "property uchar red\nproperty uchar green\nproperty uchar blue\n");
    }
    // Every reader knows signed indices, so they are used while they suffice.
    zs_text_format(&header,
                   "element face %" PRIu64 "\n"
                   "property list uchar %s vertex_indices\n"
                   "end_header\n",
                   total->triangles, total->vertices > INT32_MAX ? "uint" : "int");
    return zs_sink_text(&writer->sink, &header, error) &&
           zs_writer_pass(writer, 0, write_vertices, NULL, error) &&
           zs_writer_pass(writer, 0, write_faces, NULL, error);
}

static double estimate_bytes(const zs_mesh_counts *total) {
    return (double)total->vertices * (POSITION_SIZE + (total->has_colors ? COLOR_SIZE : 0)) +
           (double)total->triangles * FACE_SIZE;
}

const zs_format_writer zs_ply_writer = {
    .format = {"ply", .keeps_colors = true},
    .most_triangles = UINT64_MAX,
    .most_bytes = UINT64_MAX,
    .estimate_bytes = estimate_bytes,
    .write = write_ply,
};
