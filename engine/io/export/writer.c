#include "engine/io/export/writer.h"

typedef struct pass {
    zs_writer *writer;
    zs_piece_writer *write_piece;
    void *context;
    uint64_t vertices;
    uint64_t triangles;
} pass;

static bool visit_piece(void *context, const zs_piece *piece, zs_error *error) {
    pass *reading = context;
    bool done = reading->write_piece(reading->writer, piece, reading->context, error);
    reading->writer->shaded_before += piece->shaded.vertex_count;
    reading->vertices += piece->new_count;
    reading->triangles += piece->mesh.triangle_count;
    return done;
}

bool zs_writer_pass(zs_writer *writer, size_t part, zs_piece_writer *write_piece, void *context,
                    zs_error *error) {
    const zs_piece_source *source = writer->source;
    const zs_mesh_counts *counted = &writer->parts[part];
    pass reading = {.writer = writer, .write_piece = write_piece, .context = context};
    writer->shaded_before = 0;
    if (!source->read_part(source->self, part, visit_piece, &reading, error)) {
        return false;
    }
    bool same = reading.vertices == counted->vertices && reading.triangles == counted->triangles &&
                writer->shaded_before == counted->shaded_vertices;
    return same || zs_fail(error, "the mesh changed between two readings");
}
