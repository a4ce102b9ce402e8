// Binary glTF: a named node for each part, in metres with Y up.
//
// The buffer holds, part by part, interleaved vertices and then indices.
#include <math.h>

#include "engine/base/json.h"
#include "engine/io/export/writer.h"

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
    cJSON *roots;
    cJSON *nodes;
    cJSON *meshes;
    cJSON *accessors;
    cJSON *views;
    int node_count; // cJSON would count by walking the list.
    int accessor_count;
    int view_count;
    uint64_t buffer_size;
} description;

typedef struct glb_piece {
    const zs_mesh *mesh;
    uint32_t first_vertex;
    uint16_t linear[256]; // glTF's vertex colours are linear, and ours are sRGB.
} glb_piece;

static size_t vertex_size(const zs_mesh_counts *part) {
    return VECTOR_SIZE + (part->has_normals ? VECTOR_SIZE : 0) +
           (part->has_colors ? COLOR_SIZE : 0);
}

static float metres(float millimetres) {
    return millimetres / 1000;
}

// Adds text that is JSON already, and frees it.
static void add_raw(cJSON *object, const char *name, zs_text *text) {
    zs_json_add(object, name, text->failed ? NULL : cJSON_CreateRaw(text->bytes));
    zs_text_free(text);
}

// With every digit, as a bound must equal a vertex exactly, and cJSON may round the last ones.
static void add_bound(cJSON *accessor, const char *name, float x, float y, float z) {
    zs_text text = {0};
    zs_text_format(&text, "[%.17g,%.17g,%.17g]", metres(x), metres(y), metres(z));
    add_raw(accessor, name, &text);
}

// Spelled as in the other formats.
static void add_name(cJSON *object, const char *name) {
    zs_text text = {0};
    zs_text_add(&text, "\"");
    zs_text_add_escaped(&text, name, ZS_ESCAPE_JSON);
    zs_text_add(&text, "\"");
    add_raw(object, "name", &text);
}

// An accessor into the latest view, which `user` refers to as `name`.
static cJSON *add_accessor(description *file, cJSON *user, const char *name, size_t offset,
                           int component, const char *type, uint64_t count) {
    zs_json_add_count(user, name, file->accessor_count++);
    cJSON *accessor = zs_json_add_object(file->accessors, NULL);
    zs_json_add_count(accessor, "bufferView", file->view_count - 1);
    zs_json_add_count(accessor, "byteOffset", offset);
    zs_json_add_count(accessor, "componentType", component);
    zs_json_add_string(accessor, "type", type);
    zs_json_add_count(accessor, "count", count);
    return accessor;
}

static void add_view(description *file, uint64_t size, size_t stride) {
    cJSON *view = zs_json_add_object(file->views, NULL);
    zs_json_add_count(view, "buffer", 0);
    zs_json_add_count(view, "byteOffset", file->buffer_size);
    zs_json_add_count(view, "byteLength", size);
    if (stride > 0) {
        zs_json_add_count(view, "byteStride", stride);
    }
    zs_json_add_count(view, "target", stride > 0 ? ARRAY_BUFFER : ELEMENT_ARRAY_BUFFER);
    file->view_count++;
    file->buffer_size += size;
}

static void describe_attributes(description *file, cJSON *attributes, const zs_mesh_counts *part) {
    uint64_t count = part->shaded_vertices;
    add_view(file, count * vertex_size(part), vertex_size(part));
    cJSON *positions = add_accessor(file, attributes, "POSITION", 0, FLOAT, "VEC3", count);
    add_bound(positions, "min", part->low[0], part->low[2], -part->high[1]);
    add_bound(positions, "max", part->high[0], part->high[2], -part->low[1]);
    if (part->has_normals) {
        add_accessor(file, attributes, "NORMAL", VECTOR_SIZE, FLOAT, "VEC3", count);
    }
    if (part->has_colors) {
        cJSON *colors = add_accessor(file, attributes, "COLOR_0", vertex_size(part) - COLOR_SIZE,
                                     UNSIGNED_SHORT, "VEC4", count);
        zs_json_add(colors, "normalized", cJSON_CreateTrue());
    }
}

static void describe_part(description *file, const zs_mesh_counts *part, const char *name) {
    int index = file->node_count++;
    zs_json_add_count(file->roots, NULL, index);
    cJSON *node = zs_json_add_object(file->nodes, NULL);
    zs_json_add_count(node, "mesh", index);
    add_name(node, name);

    cJSON *mesh = zs_json_add_object(file->meshes, NULL);
    add_name(mesh, name);
    cJSON *primitive = zs_json_add_object(zs_json_add_array(mesh, "primitives"), NULL);
    zs_json_add_count(primitive, "material", 0);
    describe_attributes(file, zs_json_add_object(primitive, "attributes"), part);
    add_view(file, part->triangles * TRIANGLE_SIZE, 0);
    add_accessor(file, primitive, "indices", 0, UNSIGNED_INT, "SCALAR", 3 * part->triangles);
}

// Returns the size of the binary buffer.
static uint64_t describe(const zs_writer *writer, zs_text *json) {
    cJSON *root = cJSON_CreateObject();
    zs_json_add(root, "asset", cJSON_CreateRaw("{\"version\":\"2.0\",\"generator\":\"zeroset\"}"));
    // Without a material of its own, a mesh is shown as metal.
    zs_json_add(root, "materials",
                cJSON_CreateRaw(
                    "[{\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"roughnessFactor\":0.6}}]"));
    zs_json_add_count(root, "scene", 0);
    description file = {0};
    cJSON *scene = zs_json_add_object(zs_json_add_array(root, "scenes"), NULL);
    file.roots = zs_json_add_array(scene, "nodes");
    file.nodes = zs_json_add_array(root, "nodes");
    file.meshes = zs_json_add_array(root, "meshes");
    file.accessors = zs_json_add_array(root, "accessors");
    file.views = zs_json_add_array(root, "bufferViews");
    for (size_t part = 0; part < writer->source->part_count; part++) {
        if (writer->parts[part].triangles > 0) {
            describe_part(&file, &writer->parts[part], writer->source->part_names[part]);
        }
    }
    cJSON *buffer = zs_json_add_object(zs_json_add_array(root, "buffers"), NULL);
    zs_json_add_count(buffer, "byteLength", file.buffer_size);
    char *printed = cJSON_PrintUnformatted(root);
    json->failed = !printed;
    zs_text_add(json, printed ? printed : "");
    zs_text_append(json, "   ", -json->length % 4);
    cJSON_free(printed);
    cJSON_Delete(root);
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

static double estimate_bytes(const zs_mesh_counts *total) {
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
