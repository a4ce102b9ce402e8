// Binary STL: each triangle with its own normal and corners.
#include "engine/base/vector.h"
#include "engine/io/export/writer.h"

enum {
    TITLE_SIZE = 80,
    HEADER_SIZE = 84,
    TRIANGLE_SIZE = 50,
};

static char *format_triangles(const void *context, size_t first, size_t end, char *out) {
    const zs_mesh *mesh = context;
    for (size_t triangle = first; triangle < end; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        zs_vector facing = zs_triangle_normal(zs_vector_load(mesh->positions, corners[0]),
                                              zs_vector_load(mesh->positions, corners[1]),
                                              zs_vector_load(mesh->positions, corners[2]));
        float normal[3];
        zs_vector_store(normal, 0, zs_vector_unit(facing));
        out = zs_put_bytes(out, normal, sizeof normal);
        for (int i = 0; i < 3; i++) {
            out = zs_put_bytes(out, mesh->positions + 3 * (size_t)corners[i], 3 * sizeof(float));
        }
        out = zs_put_16(out, 0);
    }
    return out;
}

static bool write_piece(zs_writer *writer, const zs_piece *piece, void *context, zs_error *error) {
    (void)context;
    return zs_sink_records(&writer->sink, piece->mesh.triangle_count, TRIANGLE_SIZE,
                           format_triangles, &piece->mesh, error);
}

static bool write_stl(zs_writer *writer, zs_error *error) {
    // A title that began with "solid" would be taken for the text form.
    char header[HEADER_SIZE] = "zeroset: millimetres, Z up";
    zs_put_32(header + TITLE_SIZE, (uint32_t)writer->total.triangles);
    return zs_sink_bytes(&writer->sink, header, sizeof header, error) &&
           zs_writer_pass(writer, 0, write_piece, NULL, error);
}

static double estimate_bytes(const zs_mesh_counts *total) {
    return HEADER_SIZE + (double)total->triangles * TRIANGLE_SIZE;
}

const zs_format_writer zs_stl_writer = {
    .format = {.name = "stl"},
    .most_triangles = UINT32_MAX,
    .most_bytes = UINT64_MAX,
    .estimate_bytes = estimate_bytes,
    .write = write_stl,
};
