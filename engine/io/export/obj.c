// Wavefront OBJ: an object for each part, with normals, and colours after the positions.
#include "engine/io/export/writer.h"

// One piece, and the number in the file of its part's first vertex and of its own first normal.
typedef struct obj_piece {
    const zs_piece *piece;
    uint64_t first_vertex;
    uint64_t first_normal;
    bool has_normals;
    bool has_colors;
} obj_piece;

enum {
    LINE_SIZE = 6 * ZS_DECIMAL_SIZE
};

static char *put_triple(char *out, const float *triple) {
    for (int i = 0; i < 3; i++) {
        *out++ = ' ';
        out = zs_decimal_float(out, triple[i]);
    }
    return out;
}

static char *format_vertices(const void *context, size_t first, size_t end, char *out) {
    const obj_piece *obj = context;
    const zs_mesh *mesh = &obj->piece->mesh;
    for (size_t vertex = first; vertex < end; vertex++) {
        if (!zs_piece_is_new(obj->piece, vertex)) {
            continue;
        }
        *out++ = 'v';
        out = put_triple(out, mesh->positions + 3 * vertex);
        if (obj->has_colors) {
            const uint8_t *rgb = zs_vertex_color(mesh, vertex);
            out = put_triple(out, (float[]){rgb[0] / 255.0F, rgb[1] / 255.0F, rgb[2] / 255.0F});
        }
        *out++ = '\n';
    }
    return out;
}

static char *format_normals(const void *normals, size_t first, size_t end, char *out) {
    for (size_t i = first; i < end; i++) {
        out = put_triple(zs_put_string(out, "vn"), (const float *)normals + 3 * i);
        *out++ = '\n';
    }
    return out;
}

static char *put_corner(char *out, const obj_piece *obj, size_t corner) {
    const zs_piece *piece = obj->piece;
    uint64_t vertex = obj->first_vertex + zs_piece_number(piece, piece->mesh.indices[corner]);
    char *end = zs_decimal_integer(out, vertex);
    if (!obj->has_normals) {
        return end;
    }
    uint64_t normal = obj->first_normal + piece->shaded.indices[corner];
    char *second = zs_put_string(end, "//");
    if (normal != vertex) {
        return zs_decimal_integer(second, normal);
    }
    memmove(second, out, 16); // A copy of fixed size is far quicker than formatting it again.
    return second + (end - out);
}

static char *format_faces(const void *context, size_t first, size_t end, char *out) {
    for (size_t triangle = first; triangle < end; triangle++) {
        *out++ = 'f';
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            *out++ = ' ';
            out = put_corner(out, context, corner);
        }
        *out++ = '\n';
    }
    return out;
}

static bool write_piece(zs_writer *writer, const zs_piece *piece, void *context, zs_error *error) {
    obj_piece *obj = context;
    zs_sink *sink = &writer->sink;
    size_t normal_count = obj->has_normals ? piece->shaded.vertex_count : 0;
    obj->piece = piece;
    bool done =
        zs_sink_records(sink, piece->mesh.vertex_count, LINE_SIZE, format_vertices, obj, error) &&
        zs_sink_records(sink, normal_count, LINE_SIZE, format_normals, piece->shaded.normals,
                        error) &&
        zs_sink_records(sink, piece->mesh.triangle_count, LINE_SIZE, format_faces, obj, error);
    obj->first_normal += normal_count;
    return done;
}

static bool write_part(zs_writer *writer, size_t part, obj_piece *obj, zs_error *error) {
    zs_text line = {0};
    zs_text_add(&line, "o ");
    zs_text_add_escaped(&line, writer->source->part_names[part], ZS_ESCAPE_WORD);
    zs_text_add(&line, "\n");
    obj->has_normals = writer->parts[part].has_normals;
    bool done = zs_sink_text(&writer->sink, &line, error) &&
                zs_writer_pass(writer, part, write_piece, obj, error);
    obj->first_vertex += writer->parts[part].vertices;
    return done;
}

static bool write_obj(zs_writer *writer, zs_error *error) {
    obj_piece obj = {.first_vertex = 1, .first_normal = 1, .has_colors = writer->total.has_colors};
    bool done = zs_sink_string(&writer->sink, "# zeroset: millimetres, Z up\n", error);
    for (size_t part = 0; done && part < writer->source->part_count; part++) {
        done = writer->parts[part].triangles == 0 || write_part(writer, part, &obj, error);
    }
    return done;
}

static double estimate_bytes(const zs_mesh_counts *total) {
    const double triple = 33;
    char digits[ZS_DECIMAL_SIZE];
    uint64_t middle = total->vertices / 2;
    double index = (double)(zs_decimal_integer(digits, middle) - digits);
    double corner = total->has_normals ? 2 * index + 3 : index + 1;
    return (double)total->vertices * triple * (1 + total->has_colors + total->has_normals) +
           (double)total->triangles * (3 * corner + 2);
}

const zs_format_writer zs_obj_writer = {
    .format = {"obj", .keeps_parts = true, .keeps_normals = true, .keeps_colors = true},
    .most_triangles = UINT64_MAX,
    .most_bytes = UINT64_MAX,
    .estimate_bytes = estimate_bytes,
    .write = write_obj,
};
