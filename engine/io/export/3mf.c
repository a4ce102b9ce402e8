// 3MF: a ZIP archive around an XML model, with a named object for each part.
#include "engine/io/export/writer.h"
#include "engine/io/export/zip.h"

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

static const char content_types[] =
    XML_DECLARATION "<Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\">"
                    "<Default Extension=\"rels\""
                    " ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
                    "<Default Extension=\"model\""
                    " ContentType=\"application/vnd.ms-package.3dmanufacturing-3dmodel+xml\"/>"
                    "</Types>\n";

static const char relationships[] = XML_DECLARATION
    "<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">"
    "<Relationship Id=\"model\" Target=\"/3D/3dmodel.model\""
    " Type=\"http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel\"/>"
    "</Relationships>\n";

static const char model_opening[] =
    XML_DECLARATION "<model unit=\"millimeter\""
                    " xmlns=\"http://schemas.microsoft.com/3dmanufacturing/core/2015/02\""
                    " xmlns:m=\"http://schemas.microsoft.com/3dmanufacturing/material/2015/02\">\n"
                    "<metadata name=\"Application\">zeroset</metadata>\n<resources>\n";

enum {
    COLOR_GROUP_ID = 1,
    FIRST_OBJECT_ID = 2,
    COLOR_SIZE = 32,
    VERTEX_SIZE = 32 + 3 * ZS_DECIMAL_SIZE,
    TRIANGLE_SIZE = 128,
};

typedef struct colored_piece {
    const zs_piece *piece;
    const zs_palette *palette;
} colored_piece;

static char *format_colors(const void *palette, size_t first, size_t end, char *out) {
    for (uint32_t color = (uint32_t)first; color < end; color++) {
        if (!zs_palette_has(palette, color)) {
            continue;
        }
        out = zs_put_string(out, "<m:color color=\"#");
        for (int shift = 20; shift >= 0; shift -= 4) {
            *out++ = "0123456789ABCDEF"[color >> shift & 15];
        }
        out = zs_put_string(out, "\"/>\n");
    }
    return out;
}

static char *format_vertices(const void *context, size_t first, size_t end, char *out) {
    const zs_piece *piece = context;
    for (size_t vertex = first; vertex < end; vertex++) {
        if (zs_piece_is_new(piece, vertex)) {
            const float *position = piece->mesh.positions + 3 * vertex;
            out = zs_decimal_float(zs_put_string(out, "<vertex x=\""), position[0]);
            out = zs_decimal_float(zs_put_string(out, "\" y=\""), position[1]);
            out = zs_decimal_float(zs_put_string(out, "\" z=\""), position[2]);
            out = zs_put_string(out, "\"/>\n");
        }
    }
    return out;
}

// Writes an attribute such as ` v1="7"`.
static char *put_attribute(char *out, char letter, int corner, uint32_t value) {
    const char opening[] = {' ', letter, (char)('1' + corner), '=', '"'};
    return zs_put_string(zs_decimal_integer(zs_put_bytes(out, opening, sizeof opening), value),
                         "\"");
}

static char *put_corner_colors(char *out, const colored_piece *colored, const uint32_t *corners) {
    uint32_t colors[3];
    for (int i = 0; i < 3; i++) {
        colors[i] =
            zs_palette_index(colored->palette, zs_vertex_color(&colored->piece->mesh, corners[i]));
    }
    out = zs_decimal_integer(zs_put_string(out, " pid=\""), COLOR_GROUP_ID);
    *out++ = '"';
    int count = colors[0] == colors[1] && colors[1] == colors[2] ? 1 : 3;
    for (int i = 0; i < count; i++) {
        out = put_attribute(out, 'p', i, colors[i]);
    }
    return out;
}

static char *format_triangles(const void *context, size_t first, size_t end, char *out) {
    const colored_piece *colored = context;
    const zs_mesh *mesh = &colored->piece->mesh;
    for (size_t triangle = first; triangle < end; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        out = zs_put_string(out, "<triangle");
        for (int i = 0; i < 3; i++) {
            out = put_attribute(out, 'v', i, zs_piece_number(colored->piece, corners[i]));
        }
        out = zs_put_string(mesh->colors ? put_corner_colors(out, colored, corners) : out, "/>\n");
    }
    return out;
}

static bool write_vertices(zs_writer *writer, const zs_piece *piece, void *context,
                           zs_error *error) {
    (void)context;
    return zs_sink_records(&writer->sink, piece->mesh.vertex_count, VERTEX_SIZE, format_vertices,
                           piece, error);
}

static bool write_triangles(zs_writer *writer, const zs_piece *piece, void *context,
                            zs_error *error) {
    (void)context;
    colored_piece colored = {piece, &writer->palette};
    return zs_sink_records(&writer->sink, piece->mesh.triangle_count, TRIANGLE_SIZE,
                           format_triangles, &colored, error);
}

static bool write_color_group(zs_writer *writer, zs_error *error) {
    zs_sink *sink = &writer->sink;
    zs_text opening = {0};
    zs_text_format(&opening, "<m:colorgroup id=\"%d\">\n", COLOR_GROUP_ID);
    return zs_sink_text(sink, &opening, error) &&
           zs_sink_records(sink, ZS_PALETTE_COLORS, COLOR_SIZE, format_colors, &writer->palette,
                           error) &&
           zs_sink_string(sink, "</m:colorgroup>\n", error);
}

static bool write_object(zs_writer *writer, size_t part, zs_error *error) {
    zs_sink *sink = &writer->sink;
    zs_text opening = {0};
    zs_text_format(&opening, "<object id=\"%zu\" type=\"model\"", FIRST_OBJECT_ID + part);
    if (writer->parts[part].has_colors) {
        zs_text_format(&opening, " pid=\"%d\" pindex=\"0\"", COLOR_GROUP_ID);
    }
    zs_text_add(&opening, " name=\"");
    zs_text_add_escaped(&opening, writer->source->part_names[part], ZS_ESCAPE_XML);
    zs_text_add(&opening, "\">\n<mesh>\n<vertices>\n");
    return zs_sink_text(sink, &opening, error) &&
           zs_writer_pass(writer, part, write_vertices, NULL, error) &&
           zs_sink_string(sink, "</vertices>\n<triangles>\n", error) &&
           zs_writer_pass(writer, part, write_triangles, NULL, error) &&
           zs_sink_string(sink, "</triangles>\n</mesh>\n</object>\n", error);
}

static bool write_build(zs_writer *writer, zs_error *error) {
    zs_text build = {0};
    zs_text_add(&build, "</resources>\n<build>\n");
    for (size_t part = 0; part < writer->source->part_count; part++) {
        if (writer->parts[part].triangles > 0) {
            zs_text_format(&build, "<item objectid=\"%zu\"/>\n", FIRST_OBJECT_ID + part);
        }
    }
    zs_text_add(&build, "</build>\n</model>\n");
    return zs_sink_text(&writer->sink, &build, error);
}

static bool write_model(zs_writer *writer, zs_error *error) {
    bool done = zs_sink_string(&writer->sink, model_opening, error) &&
                (!writer->total.has_colors || write_color_group(writer, error));
    for (size_t part = 0; done && part < writer->source->part_count; part++) {
        done = writer->parts[part].triangles == 0 || write_object(writer, part, error);
    }
    return done && write_build(writer, error);
}

static bool write_entry(zs_zip *zip, const char *name, const char *content, zs_error *error) {
    return zs_zip_begin_entry(zip, name, error) && zs_sink_string(zip->sink, content, error) &&
           zs_zip_end_entry(zip, error);
}

static bool write_3mf(zs_writer *writer, zs_error *error) {
    const zs_mesh_counts *total = &writer->total;
    uint64_t most_bytes =
        total->vertices * (VERTEX_SIZE + COLOR_SIZE) + total->triangles * TRIANGLE_SIZE;
    zs_zip zip = {.sink = &writer->sink, .large = most_bytes >= UINT32_MAX};
    writer->sink.expected_bytes = (double)total->vertices * 55 + (double)total->triangles * 48;
    return write_entry(&zip, "[Content_Types].xml", content_types, error) &&
           write_entry(&zip, "_rels/.rels", relationships, error) &&
           zs_zip_begin_entry(&zip, "3D/3dmodel.model", error) && write_model(writer, error) &&
           zs_zip_end_entry(&zip, error) && zs_zip_finish(&zip, error);
}

static double estimate_bytes(const zs_mesh_counts *total) {
    return (double)total->triangles * 12; // Compressed, with its share of the vertices.
}

const zs_format_writer zs_3mf_writer = {
    .format = {"3mf", .keeps_parts = true, .keeps_colors = true},
    .needs_palette = true,
    .most_triangles = INT32_MAX,
    .most_bytes = UINT64_MAX,
    .estimate_bytes = estimate_bytes,
    .write = write_3mf,
};
