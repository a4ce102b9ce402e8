// Binary glTF: a named node for each part, in metres with Y up.
//
// The buffer holds, part by part, interleaved vertices and then indices.
#include <inttypes.h>
#include <math.h>

#include "export/writer.h"

enum {
    GLTF_MAGIC = 0x46546c67,
    JSON_CHUNK = 0x4e4f534a,
    BINARY_CHUNK = 0x004e4942,
    FILE_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,

    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,

    VECTOR_SIZE = 12,
    COLOR_SIZE = 8,
    TRIANGLE_SIZE = 12,
};

// The lists of the JSON chunk, each grown part by part.
typedef struct description {
    zs_text roots;
    zs_text nodes;
    zs_text meshes;
    zs_text accessors;
    zs_text views;
    int node_count;
    int accessor_count;
    int view_count;
    uint64_t buffer_size;
} description;

typedef struct glb_piece {
    const zs_mesh *mesh;
    uint32_t first_vertex;
    uint16_t linear[256]; // glTF's vertex colours are linear, and ours are sRGB.
} glb_piece;

static size_t vertex_size(const zs_census *part) {
    return VECTOR_SIZE + (part->has_normals ? VECTOR_SIZE : 0) +
           (part->has_colors ? COLOR_SIZE : 0);
}

static float metres(float millimetres) {
    return millimetres / 1000;
}

static const char *comma_unless_first(int count) {
    return count > 0 ? "," : "";
}

// Leaves the object open. Returns its index.
static int begin_accessor(description *file, size_t offset, int component, const char *type,
                          uint64_t count) {
    zs_text_format(&file->accessors,
                   "%s{\"bufferView\":%d,\"byteOffset\":%zu,\"componentType\":%d,"
                   "\"type\":\"%s\",\"count\":%" PRIu64,
                   comma_unless_first(file->accessor_count), file->view_count - 1, offset,
                   component, type, count);
    return file->accessor_count++;
}

static void add_view(description *file, uint64_t size, size_t stride) {
    zs_text_format(&file->views,
                   "%s{\"buffer\":0,\"byteOffset\":%" PRIu64 ",\"byteLength\":%" PRIu64,
                   comma_unless_first(file->view_count++), file->buffer_size, size);
    if (stride > 0) {
        zs_text_format(&file->views, ",\"byteStride\":%zu", stride);
    }
    zs_text_format(&file->views, ",\"target\":%d}",
                   stride > 0 ? ARRAY_BUFFER : ELEMENT_ARRAY_BUFFER);
    file->buffer_size += size;
}

static void describe_attributes(description *file, const zs_census *part) {
    uint64_t count = part->shaded_vertices;
    add_view(file, count * vertex_size(part), vertex_size(part));
    zs_text_format(&file->meshes, "\"POSITION\":%d", begin_accessor(file, 0, FLOAT, "VEC3", count));
    zs_text_format(&file->accessors, ",\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]}",
                   metres(part->low[0]), metres(part->low[2]), metres(-part->high[1]),
                   metres(part->high[0]), metres(part->high[2]), metres(-part->low[1]));
    if (part->has_normals) {
        zs_text_format(&file->meshes, ",\"NORMAL\":%d",
                       begin_accessor(file, VECTOR_SIZE, FLOAT, "VEC3", count));
        zs_text_add(&file->accessors, "}");
    }
    if (part->has_colors) {
        size_t offset = vertex_size(part) - COLOR_SIZE;
        zs_text_format(&file->meshes, ",\"COLOR_0\":%d",
                       begin_accessor(file, offset, UNSIGNED_SHORT, "VEC4", count));
        zs_text_add(&file->accessors, ",\"normalized\":true}");
    }
}

static void add_json_name(zs_text *text, const char *name) {
    zs_text_add(text, "\"name\":\"");
    zs_text_add_escaped(text, name, ZS_ESCAPE_JSON);
    zs_text_add(text, "\"");
}

static void describe_part(description *file, const zs_census *part, const char *name) {
    int index = file->node_count++;
    zs_text_format(&file->roots, "%s%d", comma_unless_first(index), index);
    zs_text_format(&file->nodes, "%s{\"mesh\":%d,", comma_unless_first(index), index);
    add_json_name(&file->nodes, name);
    zs_text_add(&file->nodes, "}");

    zs_text_format(&file->meshes, "%s{", comma_unless_first(index));
    add_json_name(&file->meshes, name);
    zs_text_add(&file->meshes, ",\"primitives\":[{\"material\":0,\"attributes\":{");
    describe_attributes(file, part);
    add_view(file, part->triangles * TRIANGLE_SIZE, 0);
    zs_text_format(&file->meshes, "},\"indices\":%d}]}",
                   begin_accessor(file, 0, UNSIGNED_INT, "SCALAR", 3 * part->triangles));
    zs_text_add(&file->accessors, "}");
}

// Appends `opening`, the list and `closing`, and frees the list.
static void move_list(zs_text *json, const char *opening, zs_text *list, const char *closing) {
    json->failed |= list->failed;
    zs_text_format(json, "%s[%s]%s", opening, list->bytes ? list->bytes : "", closing);
    zs_text_free(list);
}

// Returns the size of the binary buffer.
static uint64_t describe(const zs_writer *writer, zs_text *json) {
    description file = {0};
    for (size_t part = 0; part < writer->source->part_count; part++) {
        if (writer->parts[part].triangles > 0) {
            describe_part(&file, &writer->parts[part], writer->source->part_names[part]);
        }
    }
    // Without a material of its own, a mesh is shown as metal.
    zs_text_add(json,
                "{\"asset\":{\"version\":\"2.0\",\"generator\":\"zeroset\"},\"materials\":"
                "[{\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"roughnessFactor\":0.6}}],");
    move_list(json, "\"scene\":0,\"scenes\":[{\"nodes\":", &file.roots, "}],");
    move_list(json, "\"nodes\":", &file.nodes, ",");
    move_list(json, "\"meshes\":", &file.meshes, ",");
    move_list(json, "\"accessors\":", &file.accessors, ",");
    move_list(json, "\"bufferViews\":", &file.views, ",");
    zs_text_format(json, "\"buffers\":[{\"byteLength\":%" PRIu64 "}]}", file.buffer_size);
    zs_text_append(json, "   ", -json->length % 4);
    return file.buffer_size;
}

static char *format_vertices(const void *context, size_t first, size_t end, char *out) {
    const glb_piece *glb = context;
    const zs_mesh *mesh = glb->mesh;
    for (size_t vertex = first; vertex < end; vertex++) {
        const float *at = mesh->positions + 3 * vertex;
        const float position[3] = {metres(at[0]), metres(at[2]), metres(-at[1])};
        out = zs_put_bytes(out, position, VECTOR_SIZE);
        if (mesh->normals) {
            const float *normal = mesh->normals + 3 * vertex;
            out = zs_put_bytes(out, (float[]){normal[0], normal[2], -normal[1]}, VECTOR_SIZE);
        }
        if (mesh->colors) {
            const uint8_t *rgb = zs_vertex_color(mesh, vertex);
            const uint16_t color[4] = {glb->linear[rgb[0]], glb->linear[rgb[1]],
                                       glb->linear[rgb[2]], UINT16_MAX};
            out = zs_put_bytes(out, color, COLOR_SIZE);
        }
    }
    return out;
}

static char *format_triangles(const void *context, size_t first, size_t end, char *out) {
    const glb_piece *glb = context;
    for (size_t corner = 3 * first; corner < 3 * end; corner++) {
        out = zs_put_32(out, glb->first_vertex + glb->mesh->indices[corner]);
    }
    return out;
}

static bool write_vertices(zs_writer *writer, const zs_piece *piece, void *context,
                           zs_error *error) {
    glb_piece *glb = context;
    glb->mesh = &piece->shaded;
    return zs_sink_records(&writer->sink, glb->mesh->vertex_count, 2 * VECTOR_SIZE + COLOR_SIZE,
                           format_vertices, glb, error);
}

static bool write_triangles(zs_writer *writer, const zs_piece *piece, void *context,
                            zs_error *error) {
    glb_piece *glb = context;
    glb->mesh = &piece->shaded;
    glb->first_vertex = (uint32_t)writer->shaded_before;
    return zs_sink_records(&writer->sink, glb->mesh->triangle_count, TRIANGLE_SIZE,
                           format_triangles, glb, error);
}

static bool write_headers(zs_writer *writer, zs_error *error) {
    zs_text json = {0};
    uint64_t buffer_size = describe(writer, &json);
    uint64_t size = FILE_HEADER_SIZE + 2 * CHUNK_HEADER_SIZE + json.length + buffer_size;
    const uint32_t before[] = {GLTF_MAGIC, 2, (uint32_t)size, (uint32_t)json.length, JSON_CHUNK};
    const uint32_t after[] = {(uint32_t)buffer_size, BINARY_CHUNK};
    bool done = (size <= UINT32_MAX || zs_fail(error, "the mesh is over the glb format's 4 GiB")) &&
                zs_sink_bytes(&writer->sink, before, sizeof before, error) &&
                zs_sink_text(&writer->sink, &json, error) &&
                zs_sink_bytes(&writer->sink, after, sizeof after, error);
    zs_text_free(&json);
    return done;
}

static bool write_glb(zs_writer *writer, zs_error *error) {
    glb_piece glb = {0};
    for (int level = 0; level < 256; level++) {
        glb.linear[level] = (uint16_t)lround(zs_linear_from_srgb(level / 255.0) * UINT16_MAX);
    }
    bool done = write_headers(writer, error);
    for (size_t part = 0; done && part < writer->source->part_count; part++) {
        done = writer->parts[part].triangles == 0 ||
               (zs_writer_pass(writer, part, write_vertices, &glb, error) &&
                zs_writer_pass(writer, part, write_triangles, &glb, error));
    }
    return done;
}

static double estimate_bytes(const zs_census *total) {
    return (double)total->shaded_vertices * (double)vertex_size(total) +
           (double)total->triangles * TRIANGLE_SIZE;
}

const zs_format_writer zs_glb_writer = {
    .format = {"glb", .keeps_parts = true, .keeps_normals = true, .keeps_colors = true},
    .most_triangles = UINT64_MAX,
    .most_bytes = UINT32_MAX,
    .estimate_bytes = estimate_bytes,
    .write = write_glb,
};
