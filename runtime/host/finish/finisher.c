// Welds slabs into one surface. Plain ones need only share their vertices' numbers.
//
// In sharp ones the mesher has left the triangles at a seam unrepaired, and their creases
// unconnected. So those near a slab's seams are taken out as a submesh, and the bulk of it is
// neither copied nor linked. The submesh is welded to the seam band of the slab below and repaired.
// Its own seam band is then held back for the next slab, and the rest is put behind the bulk.
#include <stdlib.h>

#include "engine/geometry/mesh/position_map.h"
#include "runtime/host/finish/finish.h"
#include "runtime/host/memory.h"
#include "runtime/host/sharpening.h"

enum {
    // The submesh's triangles have a vertex this many cells from a seam, as far as a defect
    // reaches.
    SUBMESH_CELLS = 3,
    // The band's have one fewer than this many edges from it, which is about as far again.
    BAND_DEPTH = 6,
    FAR_FROM_SEAM = UINT8_MAX,
};

// Where a slab's vertex is used.
enum {
    IN_SUBMESH = 1,
    IN_BULK = 2,
};

typedef struct band_vertex {
    zs_xyz position;
    zs_xyz normal;
    unsigned flags;
    unsigned number; // In the file, if it is written.
} band_vertex;

struct zs_finisher {
    zs_finish_options options;
    zs_probe probe;
    uint64_t small_components;
    uint64_t numbered;
    float seam;                          // The height at which the last slab ended.
    zs_position_map seam_numbers;        // Of its vertices there, when slabs are plain.
    ZS_ARRAY(band_vertex) band_vertices; // Its seam band, when they are sharp.
    ZS_ARRAY(uint32_t) band_indices;
};

// One sharp slab on its way to a piece.
typedef struct welding {
    zs_finisher *finisher;
    zs_mesh *slab;
    float top; // NaN if no slab follows.
    zs_repairing repair;
    zs_block memory; // That holds its arrays.
    // Each step has its own use for these, which have room for the slab's vertices and the band's.
    uint8_t *marks;
    uint32_t *renamed;
} welding;

static bool needs_repair(const zs_finish_options *options, bool is_whole) {
    return options->sharp && !is_whole;
}

void zs_finish_instruct(const zs_finish_options *options, const zs_grid *grid,
                        zs_mesh_options *mesher) {
    bool is_whole = mesher->first_layer == 0 &&
                    (mesher->layer_count == 0 || mesher->layer_count >= zs_grid_layers(grid));
    mesher->normals = options->normals || needs_repair(options, is_whole);
    mesher->sharp = options->sharp;
}

zs_finisher *zs_finisher_create(zs_field *field, const zs_grid *grid,
                                const zs_finish_options *options, zs_error *error) {
    zs_finisher *finisher = malloc(sizeof *finisher);
    if (!finisher) {
        zs_fail_memory(error);
        return NULL;
    }
    *finisher = (zs_finisher){
        .options = *options,
        .probe = {field, grid, options->progress, "finishing", 0},
        .seam = NAN,
    };
    return finisher;
}

void zs_finisher_destroy(zs_finisher *finisher) {
    if (finisher) {
        zs_position_map_free(&finisher->seam_numbers);
        free(finisher->band_vertices.items);
        free(finisher->band_indices.items);
        free(finisher);
    }
}

uint64_t zs_finisher_small_components(const zs_finisher *finisher) {
    return finisher->small_components;
}

void zs_piece_free(zs_piece *piece) {
    if (piece->shaded.positions != piece->mesh.positions) {
        zs_mesh_free(&piece->shaded);
    }
    zs_mesh_free(&piece->mesh);
    free((void *)piece->numbers);
    *piece = (zs_piece){0};
}

// Gives the vertices on the lower seam the numbers that they had in the slab below.
static bool share_numbers(zs_finisher *finisher, float top, zs_piece *piece) {
    if (isnan(finisher->seam) && isnan(top)) {
        return true;
    }
    uint32_t *numbers = malloc((piece->mesh.vertex_count + 1) * sizeof *numbers);
    zs_position_map on_top = {0};
    piece->numbers = numbers;
    piece->first_new = finisher->numbered;
    piece->new_count = 0;
    bool fits = numbers != NULL;
    for (size_t i = 0; fits && i < piece->mesh.vertex_count; i++) {
        const float *position = piece->mesh.positions + 3 * i;
        if (position[2] != finisher->seam ||
            !zs_position_map_find(&finisher->seam_numbers, position, &numbers[i])) {
            numbers[i] = (uint32_t)(piece->first_new + piece->new_count++);
        }
        fits = position[2] != top || zs_position_map_add(&on_top, position, numbers[i]);
    }
    zs_position_map_free(&finisher->seam_numbers);
    finisher->seam_numbers = on_top;
    return fits;
}

static bool is_near_seam(const welding *work, size_t triangle) {
    float reach = SUBMESH_CELLS * work->finisher->probe.grid->cell;
    bool is_near = false;
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        float height = work->slab->positions[3 * (size_t)work->slab->indices[corner] + 2];
        is_near |= height < work->finisher->seam + reach || height > work->top - reach;
    }
    return is_near;
}

// Marks where each of the slab's vertices is used, and makes room for the submesh with the band.
static bool reserve_submesh(welding *work) {
    const zs_mesh *slab = work->slab;
    size_t vertices = work->finisher->band_vertices.count;
    size_t triangles = work->finisher->band_indices.count / 3;
    for (size_t triangle = 0; triangle < slab->triangle_count; triangle++) {
        bool is_taken = is_near_seam(work, triangle);
        triangles += is_taken;
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            uint8_t *use = &work->marks[slab->indices[corner]];
            vertices += is_taken && !(*use & IN_SUBMESH);
            *use |= is_taken ? IN_SUBMESH : IN_BULK;
        }
    }
    zs_halfedge_mesh *mesh = &work->repair.mesh;
    *mesh = (zs_halfedge_mesh){NULL, NULL, (unsigned)vertices, (unsigned)triangles};
    zs_layout zeroed = {0};
    zs_layout rest = {0};
    zs_lay_out_repair(&work->repair, &zeroed, &rest);
    if (4 * triangles + vertices >= ZS_NONE ||
        !zs_block_reserve(&work->memory, zeroed.size + rest.size, &(zs_budget){0})) {
        return false;
    }
    char *bytes = memset(work->memory.bytes, 0, zeroed.size);
    zs_lay_out_repair(&work->repair, &(zs_layout){bytes, 0}, &(zs_layout){bytes + zeroed.size, 0});
    mesh->vertex_count = mesh->triangle_count = 0;
    return true;
}

static uint32_t add_vertex(zs_repairing *repair, band_vertex vertex) {
    zs_put_repair_vertex(repair, repair->mesh.vertex_count, vertex.position, vertex.normal,
                         vertex.flags, vertex.number);
    return repair->mesh.vertex_count++;
}

static void add_triangle(welding *work, const uint32_t *corners) {
    const unsigned own[3] = {work->renamed[corners[0]], work->renamed[corners[1]],
                             work->renamed[corners[2]]};
    zs_put_triangle(&work->repair.mesh, work->repair.mesh.triangle_count++, own);
}

// Moves the triangles near the seams out of the slab. The vertices that the bulk has too count as
// written: it is to come first in the piece.
static void take_submesh(welding *work) {
    zs_mesh *slab = work->slab;
    uint64_t number = work->finisher->numbered;
    for (size_t i = 0; i < slab->vertex_count; number += (work->marks[i++] & IN_BULK) != 0) {
        if (work->marks[i] & IN_SUBMESH) {
            band_vertex vertex = {
                zs_xyz_load(slab->positions + 3 * i), zs_xyz_load(slab->normals + 3 * i),
                work->marks[i] & IN_BULK ? ZS_VERTEX_WRITTEN : 0, (unsigned)number};
            vertex.flags |= zs_xyz_is_zero(vertex.normal)    ? ZS_VERTEX_CREASE | ZS_VERTEX_MOVED
                            : vertex.position.z == work->top ? ZS_VERTEX_ON_SEAM
                                                             : 0;
            work->renamed[i] = add_vertex(&work->repair, vertex);
        }
    }
    size_t kept = 0;
    for (size_t triangle = 0; triangle < slab->triangle_count; triangle++) {
        if (is_near_seam(work, triangle)) {
            add_triangle(work, slab->indices + 3 * triangle);
        } else {
            memmove(slab->indices + 3 * kept++, slab->indices + 3 * triangle, sizeof(uint32_t[3]));
        }
    }
    slab->triangle_count = kept;
}

static void close_up_bulk(welding *work) {
    zs_mesh *slab = work->slab;
    size_t kept = 0;
    for (size_t i = 0; i < slab->vertex_count; i++) {
        work->renamed[i] = (uint32_t)kept;
        if (work->marks[i] & IN_BULK) {
            memmove(slab->positions + 3 * kept, slab->positions + 3 * i, sizeof(float[3]));
            memmove(slab->normals + 3 * kept++, slab->normals + 3 * i, sizeof(float[3]));
        }
    }
    slab->vertex_count = kept;
    for (size_t corner = 0; corner < 3 * slab->triangle_count; corner++) {
        slab->indices[corner] = work->renamed[slab->indices[corner]];
    }
}

// Adds the band of the slab below to the submesh.
static bool weld_band(welding *work, zs_error *error) {
    const zs_finisher *finisher = work->finisher;
    zs_position_map on_seam = {0};
    bool done = true;
    for (uint32_t i = 0; done && i < work->repair.mesh.vertex_count; i++) {
        const zs_vertex *vertex = &work->repair.mesh.vertices[i];
        done = vertex->position.z != finisher->seam || vertex->flags & ZS_VERTEX_MOVED ||
               zs_position_map_add(&on_seam, (const float *)&vertex->position, i) ||
               zs_fail_memory(error);
    }
    for (size_t i = 0; done && i < finisher->band_vertices.count; i++) {
        const band_vertex *vertex = &finisher->band_vertices.items[i];
        if (vertex->flags & ZS_VERTEX_ON_SEAM) {
            done = zs_position_map_find(&on_seam, (const float *)&vertex->position,
                                        &work->renamed[i]) ||
                   zs_fail(error, "two slabs of the mesh do not meet");
        } else {
            work->renamed[i] = add_vertex(&work->repair, *vertex);
        }
    }
    for (size_t i = 0; done && i < finisher->band_indices.count; i += 3) {
        add_triangle(work, finisher->band_indices.items + i);
    }
    zs_position_map_free(&on_seam);
    return done;
}

static int least_depth(const uint8_t *depths, const uint32_t *corners) {
    int least = depths[corners[0]] < depths[corners[1]] ? depths[corners[0]] : depths[corners[1]];
    return depths[corners[2]] < least ? depths[corners[2]] : least;
}

// Counts the edges from each vertex to the upper seam, as far as the band reaches.
static void find_depths(const zs_halfedge_mesh *mesh, uint8_t *depths) {
    bool has_seam = false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        depths[vertex] = zs_has_flag(mesh, vertex, ZS_VERTEX_ON_SEAM) ? 0 : FAR_FROM_SEAM;
        has_seam |= depths[vertex] == 0;
    }
    for (int depth = 1; has_seam && depth < BAND_DEPTH; depth++) {
        for (unsigned triangle = 0; triangle < mesh->triangle_count; triangle++) {
            const uint32_t *corners = mesh->triangles[triangle].origins;
            if (!zs_triangle_exists(mesh, triangle) || least_depth(depths, corners) != depth - 1) {
                continue;
            }
            for (int i = 0; i < 3; i++) {
                depths[corners[i]] = depths[corners[i]] < depth ? depths[corners[i]] : depth;
            }
        }
    }
}

// Leaves the items as they were if they cannot grow.
static void *grown(void *items, size_t size, bool *fits) {
    void *larger = realloc(items, size + 1);
    *fits &= larger != NULL;
    return larger ? larger : items;
}

// Makes the bulk the piece, with room for all of the submesh.
static bool begin_piece(welding *work, zs_piece *piece) {
    zs_mesh mesh = *work->slab;
    *work->slab = (zs_mesh){0};
    size_t vertices = mesh.vertex_count + work->repair.mesh.vertex_count;
    size_t triangles = mesh.triangle_count + work->repair.mesh.triangle_count;
    bool fits = true;
    mesh.positions = grown(mesh.positions, vertices * sizeof(float[3]), &fits);
    mesh.indices = grown(mesh.indices, triangles * sizeof(uint32_t[3]), &fits);
    if (work->finisher->options.normals) {
        mesh.normals = grown(mesh.normals, vertices * sizeof(float[3]), &fits);
    } else {
        free(mesh.normals);
        mesh.normals = NULL;
    }
    uint32_t *numbers = grown(NULL, vertices * sizeof *numbers, &fits);
    *piece =
        (zs_piece){mesh, mesh, numbers, work->finisher->numbered, .new_count = mesh.vertex_count};
    for (size_t i = 0; fits && i < mesh.vertex_count; i++) {
        numbers[i] = (uint32_t)(piece->first_new + i);
    }
    return fits;
}

// Gives a vertex its place in the piece, and if it has none yet, its number in the file.
static uint32_t write_vertex(const zs_repairing *repair, unsigned vertex, zs_piece *piece) {
    zs_vertex *own = &repair->mesh.vertices[vertex];
    if (!(own->flags & ZS_VERTEX_WRITTEN)) {
        own->flags |= ZS_VERTEX_WRITTEN;
        repair->numbers[vertex] = (uint32_t)(piece->first_new + piece->new_count++);
    } else if (repair->numbers[vertex] >= piece->first_new) {
        return (uint32_t)(repair->numbers[vertex] - piece->first_new); // The bulk has it.
    }
    size_t place = piece->mesh.vertex_count++;
    ((uint32_t *)piece->numbers)[place] = repair->numbers[vertex];
    zs_xyz_store(piece->mesh.positions + 3 * place, own->position);
    if (piece->mesh.normals) {
        zs_xyz_store(piece->mesh.normals + 3 * place, repair->normals[vertex]);
    }
    return (uint32_t)place;
}

// Adds to the piece the triangles that are not in the band. `marks` holds the depths.
static void write_triangles(welding *work, zs_piece *piece) {
    const zs_halfedge_mesh *mesh = &work->repair.mesh;
    memset(work->renamed, 0xff, mesh->vertex_count * sizeof *work->renamed);
    for (unsigned triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->triangles[triangle].origins;
        if (!zs_triangle_exists(mesh, triangle) || least_depth(work->marks, corners) < BAND_DEPTH) {
            continue;
        }
        uint32_t *indices = piece->mesh.indices + 3 * piece->mesh.triangle_count++;
        for (int i = 0; i < 3; i++) {
            uint32_t *name = &work->renamed[corners[i]];
            indices[i] = *name =
                *name == ZS_NONE ? write_vertex(&work->repair, corners[i], piece) : *name;
        }
    }
    piece->shaded = piece->mesh;
}

static bool hold_band(welding *work) {
    zs_finisher *finisher = work->finisher;
    const zs_repairing *repair = &work->repair;
    finisher->band_vertices.count = finisher->band_indices.count = 0;
    memset(work->renamed, 0xff, repair->mesh.vertex_count * sizeof *work->renamed);
    bool fits = true;
    for (unsigned triangle = 0; triangle < repair->mesh.triangle_count; triangle++) {
        const uint32_t *corners = repair->mesh.triangles[triangle].origins;
        bool is_held = zs_triangle_exists(&repair->mesh, triangle) &&
                       least_depth(work->marks, corners) < BAND_DEPTH;
        for (int i = 0; fits && is_held && i < 3; i++) {
            uint32_t vertex = corners[i];
            if (work->renamed[vertex] == ZS_NONE) {
                const zs_vertex *own = &repair->mesh.vertices[vertex];
                band_vertex held = {own->position, repair->normals[vertex], own->flags,
                                    repair->numbers[vertex]};
                work->renamed[vertex] = (uint32_t)finisher->band_vertices.count;
                fits = zs_array_push(&finisher->band_vertices, held);
            }
            fits = fits && zs_array_push(&finisher->band_indices, work->renamed[vertex]);
        }
    }
    return fits;
}

static bool weld(welding *work, zs_piece *piece, zs_error *error) {
    if (!work->marks || !work->renamed || !reserve_submesh(work)) {
        return zs_fail_memory(error);
    }
    take_submesh(work);
    close_up_bulk(work);
    if (!weld_band(work, error)) {
        return false;
    }
    zs_repair_on_host(work->repair, work->finisher->seam);
    work->finisher->small_components += work->repair.counters->small_components;
    if (!zs_check_separated(work->repair.counters, error)) {
        return false;
    }
    if (!begin_piece(work, piece)) {
        return zs_fail_memory(error);
    }
    find_depths(&work->repair.mesh, work->marks);
    write_triangles(work, piece);
    return hold_band(work) || zs_fail_memory(error);
}

static bool make_piece(zs_finisher *finisher, zs_mesh *slab, float top, zs_piece *piece,
                       zs_error *error) {
    if (!needs_repair(&finisher->options, isnan(finisher->seam) && isnan(top))) {
        *piece = zs_piece_whole(slab);
        *slab = (zs_mesh){0};
        return share_numbers(finisher, top, piece) || zs_fail_memory(error);
    }
    const zs_grid *grid = finisher->probe.grid;
    size_t room = slab->vertex_count + finisher->band_vertices.count + 1;
    zs_repair_counters counters = {0};
    welding work = {
        finisher,
        slab,
        top,
        {.per_cell = 1 / grid->cell, grid->margin, &counters, finisher->options.threads},
        .marks = calloc(room, 1),
        .renamed = calloc(room, sizeof(uint32_t))};
    *piece = (zs_piece){0};
    bool done = weld(&work, piece, error);
    free(work.memory.bytes);
    free(work.marks);
    free(work.renamed);
    zs_mesh_free(slab);
    return done;
}

bool zs_finisher_add(zs_finisher *finisher, zs_mesh *slab, int end_layer, zs_piece *piece,
                     zs_error *error) {
    const zs_grid *grid = finisher->probe.grid;
    int top = end_layer * ZS_BRICK_CELLS;
    zs_brick_grid whole = zs_brick_grid_of(grid, 0, 0);
    float height = top < grid->cells[2] ? zs_sample_coordinate(&whole, 2, top) : NAN;
    const zs_finish_options *options = &finisher->options;
    bool done = make_piece(finisher, slab, height, piece, error) &&
                (!options->sharp || !options->normals ||
                 zs_piece_split_normals(&finisher->probe, piece, error));
    finisher->seam = height;
    finisher->numbered += piece->new_count;
    piece->fraction = fmin(1, (double)top / grid->cells[2]);
    if (done && finisher->numbered >= ZS_NONE) {
        done = zs_fail(error, "the mesh is over the limit of 2^32 vertices");
    }
    if (!done) {
        zs_piece_free(piece);
    }
    return done;
}
