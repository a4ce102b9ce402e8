// Chooses a format, counts what will be written, and refuses what cannot be.
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "engine/base/array.h"
#include "engine/base/file.h"
#include "engine/base/vector.h"
#include "engine/io/export/writer.h"

extern const zs_format_writer zs_obj_writer, zs_stl_writer, zs_ply_writer, zs_3mf_writer,
    zs_glb_writer;

static const zs_format_writer *const formats[] = {
    &zs_obj_writer, &zs_stl_writer, &zs_ply_writer, &zs_3mf_writer, &zs_glb_writer,
};

static const zs_mesh_counts no_counts = {.low = {INFINITY, INFINITY, INFINITY},
                                         .high = {-INFINITY, -INFINITY, -INFINITY}};

typedef struct count {
    zs_writer *writer;
    const zs_export_job *job;
    size_t part;
} count;

const zs_format *zs_format_find(const char *name, const char *path, zs_error *error) {
    const char *dot = name ? NULL : strrchr(path, '.');
    const char *wanted = dot ? dot + 1 : name;
    for (size_t i = 0; wanted && i < ZS_COUNT_OF(formats); i++) {
        if (strcasecmp(wanted, formats[i]->format.name) == 0) {
            return &formats[i]->format;
        }
    }
    zs_fail(error, "\"%s\" names no mesh format: use obj, stl, ply, 3mf or glb",
            name ? name : path);
    return NULL;
}

// A format is the first member of its writer.
static const zs_format_writer *writer_of(const zs_export_job *job) {
    return (const zs_format_writer *)job->format;
}

static zs_mesh_counts counts_of(const zs_piece *piece, const zs_format *format) {
    zs_mesh_counts found = no_counts;
    found.vertices = piece->new_count;
    found.shaded_vertices = piece->shaded.vertex_count;
    found.triangles = piece->mesh.triangle_count;
    found.has_normals = format->keeps_normals && piece->shaded.normals;
    found.has_colors = format->keeps_colors && piece->mesh.colors;
    for (size_t vertex = 0; vertex < piece->mesh.vertex_count; vertex++) {
        for (int axis = 0; axis < 3; axis++) {
            float coordinate = piece->mesh.positions[3 * vertex + axis];
            found.low[axis] = coordinate < found.low[axis] ? coordinate : found.low[axis];
            found.high[axis] = coordinate > found.high[axis] ? coordinate : found.high[axis];
        }
    }
    return found;
}

static void add_counts(zs_mesh_counts *sum, const zs_mesh_counts *more) {
    sum->vertices += more->vertices;
    sum->shaded_vertices += more->shaded_vertices;
    sum->triangles += more->triangles;
    sum->has_normals |= more->has_normals;
    sum->has_colors |= more->has_colors;
    for (int axis = 0; axis < 3; axis++) {
        sum->low[axis] = fminf(sum->low[axis], more->low[axis]);
        sum->high[axis] = fmaxf(sum->high[axis], more->high[axis]);
    }
}

// `fraction` of the mesh has been counted. Only that can cause a refusal, but the message gives
// an estimate for the whole.
static bool check_size(const zs_mesh_counts *total, double fraction, const zs_export_job *job,
                       zs_error *error) {
    const zs_format_writer *kind = writer_of(job);
    double bytes = kind->estimate_bytes(total);
    if (total->triangles > kind->most_triangles || total->shaded_vertices > UINT32_MAX - 1) {
        return zs_fail(error, "about %.0f million triangles are over the limit of the %s format",
                       (double)total->triangles / fraction / 1e6, job->format->name);
    }
    if (bytes > (double)kind->most_bytes) {
        return zs_fail(error, "about %.0f MB are over the %s format's limit of %.0f MB",
                       bytes / fraction / 1e6, job->format->name, (double)kind->most_bytes / 1e6);
    }
    return zs_disk_has_room(job->path, bytes, NULL) ||
           zs_disk_has_room(job->path, bytes / fraction, error);
}

// Call before the piece is added to the part's counts.
static void vote_for_color(zs_mesh_counts *part, const zs_mesh *mesh) {
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner += 3) {
        const uint32_t *own = mesh->indices + corner;
        double area = zs_vector_length(zs_triangle_normal(zs_vector_load(mesh->positions, own[0]),
                                                          zs_vector_load(mesh->positions, own[1]),
                                                          zs_vector_load(mesh->positions, own[2])));
        for (int i = 0; i < 3; i++) {
            uint32_t color = zs_packed_color(zs_vertex_color(mesh, own[i]));
            part->main_color = part->triangles + corner + i == 0 ? color : part->main_color;
            part->has_several_colors |= color != part->main_color;
            part->main_lead += color == part->main_color ? area : -area;
            part->main_color = part->main_lead < 0 ? color : part->main_color;
            part->main_lead = fabs(part->main_lead);
        }
    }
}

static bool count_piece(void *context, const zs_piece *piece, zs_error *error) {
    const count *counting = context;
    zs_writer *writer = counting->writer;
    zs_mesh_counts found = counts_of(piece, counting->job->format);
    bool needs_palette = found.has_colors && writer_of(counting->job)->needs_palette;
    if (needs_palette) {
        vote_for_color(&writer->parts[counting->part], &piece->mesh);
    }
    add_counts(&writer->parts[counting->part], &found);
    add_counts(&writer->total, &found);
    for (size_t vertex = 0; needs_palette && vertex < piece->mesh.vertex_count; vertex++) {
        if (!zs_palette_add(&writer->palette, zs_vertex_color(&piece->mesh, vertex))) {
            return zs_fail_memory(error);
        }
    }
    double fraction = ((double)counting->part + piece->fraction) / writer->source->part_count;
    return check_size(&writer->total, fraction, counting->job, error);
}

// The expectation is rough, so only a part of it is held against the file.
static bool check_expected_size(const zs_export_job *job, zs_error *error) {
    const double trusted = 0.75;
    uint64_t triangles = (uint64_t)(trusted * (double)job->expected_triangles);
    zs_mesh_counts least = {triangles / 2, triangles / 2, triangles,
                            .has_normals = job->format->keeps_normals};
    return check_size(&least, trusted, job, error);
}

static bool count_parts(zs_writer *writer, const zs_export_job *job, zs_error *error) {
    const zs_piece_source *source = writer->source;
    for (size_t part = 0; part < source->part_count; part++) {
        writer->parts[part] = no_counts;
        count counting = {writer, job, part};
        if (!source->read_part(source->self, part, count_piece, &counting, error)) {
            return false;
        }
    }
    zs_palette_number(&writer->palette);
    return writer->total.triangles > 0 ||
           zs_fail(error,
                   "no surface: the solid is empty, outside the bounds, or thinner than a cell");
}

bool zs_export_pieces(const zs_piece_source *source, const zs_export_job *job, zs_error *error) {
    if (source->part_count > 1 && !job->format->keeps_parts) {
        return zs_fail(error, "the %s format holds only one part", job->format->name);
    }
    // A path that cannot be written costs no meshing.
    if (!check_expected_size(job, error) || !zs_output_check(job->path, error)) {
        return false;
    }
    zs_writer writer = {
        .source = source,
        .parts = calloc(source->part_count, sizeof *writer.parts),
        .total = no_counts,
        .sink = {.threads = job->threads, .progress = job->progress},
    };
    bool done = (writer.parts || zs_fail_memory(error)) && count_parts(&writer, job, error) &&
                zs_progress_report(job->progress, ZS_STAGE_WRITING, 0, error);
    zs_output *output = done ? zs_output_open(job->path, error) : NULL;
    done = output != NULL;
    if (done) {
        writer.sink.output = output;
        writer.sink.expected_bytes = writer_of(job)->estimate_bytes(&writer.total);
        done = writer_of(job)->write(&writer, error) &&
               zs_progress_report(job->progress, ZS_STAGE_WRITING, 1, error);
    }
    zs_palette_free(&writer.palette);
    free(writer.parts);
    if (!done) {
        zs_output_discard(output);
        return false;
    }
    return zs_output_commit(output, error);
}

zs_piece zs_piece_whole(const zs_mesh *mesh) {
    return (zs_piece){
        .mesh = *mesh, .shaded = *mesh, .new_count = mesh->vertex_count, .fraction = 1};
}
