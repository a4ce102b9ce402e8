// 3MF: a ZIP archive around an XML model. Slicers drop each object to the bed, and PrusaSlicer each
// component too. So parts that touch share one object's mesh, and a settings file names their
// triangles as its volumes. Any other part is an object of its own.
#include <math.h>
#include <stdlib.h>

#include "engine/base/sets.h"
#include "engine/io/export/writer.h"
#include "engine/io/export/zip.h"

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

static const char content_types[] =
    XML_DECLARATION "<Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\">"
                    "<Default Extension=\"rels\""
                    " ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
                    "<Default Extension=\"model\""
                    " ContentType=\"application/vnd.ms-package.3dmanufacturing-3dmodel+xml\"/>"
                    "<Default Extension=\"config\" ContentType=\"application/xml\"/>"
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
                    "<metadata name=\"Application\">zeroset";

// OrcaSlicer reads the volumes only if the application's name holds "PrusaSlicer".
static const char volumes_note[] = ", with volumes for PrusaSlicer";

// As a part of the scene's size: what meshing may leave between parts that touch.
static const float TOUCHING = 1e-3f;

enum {
    FIRST_OBJECT_ID = 2,
    COLOR_SIZE = 32,
    VERTEX_SIZE = 32 + 3 * ZS_DECIMAL_SIZE,
    TRIANGLE_SIZE = 128,
    // Those are the most bytes. These are typical, for reports of progress.
    USUAL_VERTEX_SIZE = 55,
    USUAL_TRIANGLE_SIZE = 48,
};

// A part's place in its object.
typedef struct volume {
    uint32_t first_vertex;
    size_t group;              // Of its triangles' colours, or 0.
    const zs_palette *palette; // Of that group, unless it has only one colour.
    const zs_piece *piece;     // The one that is being written.
} volume;

// An object has the number of its first part. Each part's own colour group follows the objects, as
// OrcaSlicer keeps only one colour of a group. The group of all colours comes last.
static size_t group_id(const zs_writer *writer, size_t part) {
    return FIRST_OBJECT_ID + writer->source->part_count + part;
}

static uint32_t main_color(const zs_mesh_counts *part) {
    return part->has_colors ? part->main_color : zs_packed_color((uint8_t[]){ZS_PLAIN_COLOR});
}

static bool boxes_touch(const zs_mesh_counts *a, const zs_mesh_counts *b, float slack) {
    bool touch = true;
    for (int axis = 0; axis < 3; axis++) {
        touch &= a->low[axis] <= b->high[axis] + slack && b->low[axis] <= a->high[axis] + slack;
    }
    return touch;
}

// Gives each part its object, and returns whether any share one.
static bool assemble(const zs_writer *writer, uint32_t *objects) {
    const zs_mesh_counts *parts = writer->parts;
    float slack = 0;
    for (int axis = 0; axis < 3; axis++) {
        slack = fmaxf(slack, TOUCHING * (writer->total.high[axis] - writer->total.low[axis]));
    }
    bool is_shared = false;
    for (uint32_t part = 0; part < writer->source->part_count; part++) {
        objects[part] = part;
        for (uint32_t other = 0; parts[part].triangles > 0 && other < part; other++) {
            is_shared |= parts[other].triangles > 0 &&
                         boxes_touch(&parts[part], &parts[other], slack) &&
                         zs_set_join(objects, part, other);
        }
    }
    for (uint32_t part = 0; part < writer->source->part_count; part++) {
        objects[part] = parts[part].triangles > 0 ? zs_set_find(objects, part) : UINT32_MAX;
    }
    return is_shared;
}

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

static char *put_corner_colors(char *out, const volume *own, const uint32_t *corners) {
    uint32_t colors[3] = {0};
    for (int i = 0; own->palette && i < 3; i++) {
        colors[i] = zs_palette_index(own->palette, zs_vertex_color(&own->piece->mesh, corners[i]));
    }
    out = zs_decimal_integer(zs_put_string(out, " pid=\""), own->group);
    *out++ = '"';
    int count = colors[0] == colors[1] && colors[1] == colors[2] ? 1 : 3;
    for (int i = 0; i < count; i++) {
        out = put_attribute(out, 'p', i, colors[i]);
    }
    return out;
}

static char *format_triangles(const void *context, size_t first, size_t end, char *out) {
    const volume *own = context;
    const zs_mesh *mesh = &own->piece->mesh;
    for (size_t triangle = first; triangle < end; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        out = zs_put_string(out, "<triangle");
        for (int i = 0; i < 3; i++) {
            out = put_attribute(out, 'v', i,
                                own->first_vertex + zs_piece_number(own->piece, corners[i]));
        }
        out = zs_put_string(own->group ? put_corner_colors(out, own, corners) : out, "/>\n");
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
    volume *own = context;
    own->piece = piece;
    return zs_sink_records(&writer->sink, piece->mesh.triangle_count, TRIANGLE_SIZE,
                           format_triangles, own, error);
}

static bool write_color_groups(zs_writer *writer, zs_error *error) {
    zs_sink *sink = &writer->sink;
    size_t count = writer->source->part_count;
    zs_text text = {0};
    bool needs_all = false;
    for (size_t part = 0; part < count; part++) {
        if (writer->parts[part].triangles > 0) {
            zs_text_format(&text,
                           "<m:colorgroup id=\"%zu\"><m:color color=\"#%06X\"/></m:colorgroup>\n",
                           group_id(writer, part), main_color(&writer->parts[part]));
            needs_all |= writer->parts[part].has_several_colors;
        }
    }
    if (!needs_all) {
        return zs_sink_text(sink, &text, error);
    }
    zs_text_format(&text, "<m:colorgroup id=\"%zu\">\n", group_id(writer, count));
    return zs_sink_text(sink, &text, error) &&
           zs_sink_records(sink, ZS_PALETTE_COLORS, COLOR_SIZE, format_colors, &writer->palette,
                           error) &&
           zs_sink_string(sink, "</m:colorgroup>\n", error);
}

static void add_object_name(zs_text *text, const zs_writer *writer, const uint32_t *objects,
                            size_t object) {
    for (size_t part = object; part < writer->source->part_count; part++) {
        if (objects[part] == object) {
            zs_text_add(text, part > object ? " + " : "");
            zs_text_add_escaped(text, writer->source->part_names[part], ZS_ESCAPE_XML);
        }
    }
}

static bool write_volumes(zs_writer *writer, const uint32_t *objects, size_t object,
                          zs_piece_writer *write_piece, zs_error *error) {
    size_t count = writer->source->part_count;
    volume own = {0};
    bool done = true;
    for (size_t part = object; done && part < count; part++) {
        if (objects[part] == object) {
            own.palette = writer->parts[part].has_several_colors ? &writer->palette : NULL;
            own.group = writer->total.has_colors ? group_id(writer, own.palette ? count : part) : 0;
            done = zs_writer_pass(writer, part, write_piece, &own, error);
            own.first_vertex += (uint32_t)writer->parts[part].vertices;
        }
    }
    return done;
}

static bool write_object(zs_writer *writer, const uint32_t *objects, size_t object,
                         zs_error *error) {
    zs_sink *sink = &writer->sink;
    zs_text opening = {0};
    zs_text_format(&opening, "<object id=\"%zu\" type=\"model\"", FIRST_OBJECT_ID + object);
    if (writer->total.has_colors) {
        zs_text_format(&opening, " pid=\"%zu\" pindex=\"0\"", group_id(writer, object));
    }
    zs_text_add(&opening, " name=\"");
    add_object_name(&opening, writer, objects, object);
    zs_text_add(&opening, "\">\n<mesh>\n<vertices>\n");
    return zs_sink_text(sink, &opening, error) &&
           write_volumes(writer, objects, object, write_vertices, error) &&
           zs_sink_string(sink, "</vertices>\n<triangles>\n", error) &&
           write_volumes(writer, objects, object, write_triangles, error) &&
           zs_sink_string(sink, "</triangles>\n</mesh>\n</object>\n", error);
}

static bool write_build(zs_writer *writer, const uint32_t *objects, zs_error *error) {
    zs_text build = {0};
    zs_text_add(&build, "</resources>\n<build>\n");
    for (size_t part = 0; part < writer->source->part_count; part++) {
        if (objects[part] == part) {
            zs_text_format(&build, "<item objectid=\"%zu\"/>\n", FIRST_OBJECT_ID + part);
        }
    }
    zs_text_add(&build, "</build>\n</model>\n");
    return zs_sink_text(&writer->sink, &build, error);
}

static bool write_model(zs_writer *writer, const uint32_t *objects, bool is_shared,
                        zs_error *error) {
    zs_text opening = {0};
    zs_text_format(&opening, "%s%s</metadata>\n<resources>\n", model_opening,
                   is_shared ? volumes_note : "");
    bool done = zs_sink_text(&writer->sink, &opening, error) &&
                (!writer->total.has_colors || write_color_groups(writer, error));
    for (size_t part = 0; done && part < writer->source->part_count; part++) {
        done = objects[part] != part || write_object(writer, objects, part, error);
    }
    return done && write_build(writer, objects, error);
}

// Colours take the extruders in the order in which they first appear.
static void number_extruders(const zs_writer *writer, uint32_t *extruders) {
    const zs_mesh_counts *parts = writer->parts;
    for (uint32_t part = 0, count = 0; part < writer->source->part_count; part++) {
        uint32_t same = 0;
        while (same < part && (parts[same].triangles == 0 ||
                               main_color(&parts[same]) != main_color(&parts[part]))) {
            same++;
        }
        count += same == part && parts[part].triangles > 0;
        extruders[part] = same < part ? extruders[same] : count;
    }
}

static void add_extruder(zs_text *text, const zs_writer *writer, const char *type,
                         uint32_t extruder) {
    if (writer->total.has_colors) {
        zs_text_format(text, "<metadata type=\"%s\" key=\"extruder\" value=\"%u\"/>\n", type,
                       extruder);
    }
}

static void add_object_settings(zs_text *text, const zs_writer *writer, const uint32_t *objects,
                                const uint32_t *extruders, size_t object) {
    zs_text_format(text, "<object id=\"%zu\">\n<metadata type=\"object\" key=\"name\" value=\"",
                   FIRST_OBJECT_ID + object);
    add_object_name(text, writer, objects, object);
    zs_text_add(text, "\"/>\n");
    add_extruder(text, writer, "object", extruders[object]);
    for (size_t part = object, first = 0; part < writer->source->part_count; part++) {
        if (objects[part] == object) {
            size_t end = first + writer->parts[part].triangles;
            zs_text_format(text,
                           "<volume firstid=\"%zu\" lastid=\"%zu\">\n<metadata type=\"volume\" "
                           "key=\"name\" value=\"",
                           first, end - 1);
            zs_text_add_escaped(text, writer->source->part_names[part], ZS_ESCAPE_XML);
            zs_text_add(text, "\"/>\n");
            add_extruder(text, writer, "volume", extruders[part]);
            zs_text_add(text, "</volume>\n");
            first = end;
        }
    }
    zs_text_add(text, "</object>\n");
}

static bool write_settings(zs_writer *writer, const uint32_t *objects, uint32_t *extruders,
                           zs_error *error) {
    zs_text text = {0};
    zs_text_add(&text, XML_DECLARATION "<config>\n");
    number_extruders(writer, extruders);
    for (size_t part = 0; part < writer->source->part_count; part++) {
        if (objects[part] == part) {
            add_object_settings(&text, writer, objects, extruders, part);
        }
    }
    zs_text_add(&text, "</config>\n");
    return zs_sink_text(&writer->sink, &text, error);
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
    writer->sink.expected_bytes = (double)total->vertices * USUAL_VERTEX_SIZE +
                                  (double)total->triangles * USUAL_TRIANGLE_SIZE;
    size_t count = writer->source->part_count;
    uint32_t *objects = calloc(count, 2 * sizeof *objects); // And then the extruders.
    bool done = (objects || zs_fail_memory(error)) &&
                write_entry(&zip, "[Content_Types].xml", content_types, error) &&
                write_entry(&zip, "_rels/.rels", relationships, error) &&
                zs_zip_begin_entry(&zip, "3D/3dmodel.model", error) &&
                write_model(writer, objects, assemble(writer, objects), error) &&
                zs_zip_end_entry(&zip, error);
    if (done && count > 1) {
        done = zs_zip_begin_entry(&zip, "Metadata/Slic3r_PE_model.config", error) &&
               write_settings(writer, objects, objects + count, error) &&
               zs_zip_end_entry(&zip, error);
    }
    free(objects);
    return done && zs_zip_finish(&zip, error);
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
