#include "finish/zone.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "finish/ranges.h"
#include "finish/steps.h"
#include "zeroset/finish.h"

enum {
    ZONE_DEPTH = 3, // The zone's triangles have a vertex fewer than this many edges from a crease.
    IN_ZONE = 1 << 0,
    IN_BULK = 1 << 1,
};

typedef struct search {
    const zs_mesh *slab;
    const zs_zone_request *request;
    // For each vertex: ZONE_DEPTH on a crease, one less for each edge away, and 0 beyond. Threads
    // that write the same item in one pass write the same number.
    atomic_uchar *nearness;
    int pass;
} search;

static int nearness_of(const search *work, uint32_t vertex) {
    return atomic_load_explicit(&work->nearness[vertex], memory_order_relaxed);
}

static void raise_nearness(const search *work, const uint32_t *corners, int level) {
    for (int i = 0; i < 3; i++) {
        if (nearness_of(work, corners[i]) < level) {
            atomic_store_explicit(&work->nearness[corners[i]], level, memory_order_relaxed);
        }
    }
}

static void mark_crease(void *context, size_t triangle) {
    const search *work = context;
    const uint32_t *corners = work->slab->indices + 3 * triangle;
    for (int i = 0; i < 3; i++) {
        float height = work->slab->positions[3 * (size_t)corners[i] + 2];
        double cosine = zs_vector_dot(zs_vector_load(work->slab->normals, corners[i]),
                                      zs_vector_load(work->slab->normals, corners[(i + 1) % 3]));
        if (!(cosine >= ZS_CREASE_COSINE) || height == work->request->seams[0] ||
            height == work->request->seams[1]) {
            raise_nearness(work, corners, ZONE_DEPTH);
        }
    }
}

static bool reaches(const search *work, const uint32_t *corners, int level) {
    return nearness_of(work, corners[0]) >= level || nearness_of(work, corners[1]) >= level ||
           nearness_of(work, corners[2]) >= level;
}

static void spread(void *context, size_t triangle) {
    const search *work = context;
    const uint32_t *corners = work->slab->indices + 3 * triangle;
    if (reaches(work, corners, work->pass + 1)) {
        raise_nearness(work, corners, work->pass);
    }
}

// Both sets of triangles keep the slab's vertex numbers for now.
static bool sort_triangles(const search *work, zs_mesh *slab, zs_draft *draft, uint8_t *uses) {
    size_t kept = 0;
    for (size_t triangle = 0; triangle < slab->triangle_count; triangle++) {
        const uint32_t *corners = slab->indices + 3 * triangle;
        bool in_zone = reaches(work, corners, 1);
        for (int i = 0; i < 3; i++) {
            uses[corners[i]] |= in_zone ? IN_ZONE : IN_BULK;
        }
        if (!in_zone) {
            memmove(slab->indices + 3 * kept++, corners, sizeof(uint32_t[3]));
        } else if (!zs_draft_add_triangle(draft, corners[0], corners[1], corners[2])) {
            return false;
        }
    }
    slab->triangle_count = kept;
    return true;
}

static bool fill_zone(const zs_mesh *slab, const zs_zone_request *request, const uint8_t *uses,
                      uint32_t *renamed, zs_draft *draft) {
    uint64_t number = request->first_number;
    for (size_t i = 0; i < slab->vertex_count; number += (uses[i++] & IN_BULK) != 0) {
        if (!(uses[i] & IN_ZONE)) {
            continue;
        }
        zs_vertex vertex = {.number = (uint32_t)number};
        zs_vector_store(vertex.position, 0, zs_vector_load(slab->positions, i));
        vertex.flags = (uses[i] & IN_BULK ? ZS_VERTEX_WRITTEN : 0) |
                       (vertex.position[2] == request->seams[1] ? ZS_VERTEX_ON_SEAM : 0);
        renamed[i] = (uint32_t)draft->vertices.count;
        if (!zs_array_push(&draft->vertices, vertex)) {
            return false;
        }
    }
    for (size_t edge = 0; edge < draft->tails.count; edge++) {
        draft->tails.items[edge] = renamed[draft->tails.items[edge]];
    }
    return true;
}

static void close_up_bulk(zs_mesh *slab, const uint8_t *uses, uint32_t *renamed) {
    size_t kept = 0;
    for (size_t i = 0; i < slab->vertex_count; i++) {
        renamed[i] = (uint32_t)kept;
        if (uses[i] & IN_BULK) {
            memmove(slab->positions + 3 * kept, slab->positions + 3 * i, sizeof(float[3]));
            memmove(slab->normals + 3 * kept++, slab->normals + 3 * i, sizeof(float[3]));
        }
    }
    slab->vertex_count = kept;
    for (size_t corner = 0; corner < 3 * slab->triangle_count; corner++) {
        slab->indices[corner] = renamed[slab->indices[corner]];
    }
}

bool zs_zone_take(zs_mesh *slab, const zs_zone_request *request, zs_draft *draft) {
    size_t room = slab->vertex_count + 1;
    search work = {slab, request, .nearness = calloc(room, sizeof *work.nearness)};
    uint8_t *uses = calloc(room, 1);
    uint32_t *renamed = calloc(room, sizeof *renamed);
    bool fits = work.nearness && uses && renamed;
    if (fits) {
        zs_for_each(request->threads, slab->triangle_count, mark_crease, &work);
        for (work.pass = ZONE_DEPTH - 1; work.pass > 0; work.pass--) {
            zs_for_each(request->threads, slab->triangle_count, spread, &work);
        }
        fits = sort_triangles(&work, slab, draft, uses) &&
               fill_zone(slab, request, uses, renamed, draft);
    }
    if (fits) {
        close_up_bulk(slab, uses, renamed);
    }
    free(work.nearness);
    free(uses);
    free(renamed);
    return fits;
}

// Leaves the items as they were if they cannot grow.
static void *grown(void *items, size_t size, bool *fits) {
    void *larger = realloc(items, size + 1);
    *fits &= larger != NULL;
    return larger ? larger : items;
}

static bool make_room(zs_mesh *slab, const zs_mesh *more) {
    size_t vertex_bytes = (slab->vertex_count + more->vertex_count) * sizeof(float[3]);
    size_t index_bytes = (slab->triangle_count + more->triangle_count) * sizeof(uint32_t[3]);
    bool fits = true;
    slab->positions = grown(slab->positions, vertex_bytes, &fits);
    slab->indices = grown(slab->indices, index_bytes, &fits);
    if (more->normals) {
        slab->normals = grown(slab->normals, vertex_bytes, &fits);
    } else {
        free(slab->normals);
        slab->normals = NULL;
    }
    return fits;
}

// The slab's vertices have the numbers just below the piece's new ones.
static void append_piece(zs_mesh *slab, const zs_piece *piece, const bool *on_crease,
                         uint32_t *numbers, bool *all_on_crease, uint32_t *renamed) {
    const zs_mesh *zone = &piece->mesh;
    uint64_t first_number = piece->first_new - slab->vertex_count;
    for (size_t i = 0; i < slab->vertex_count; i++) {
        numbers[i] = (uint32_t)(first_number + i);
    }
    for (size_t i = 0; i < zone->vertex_count; i++) {
        uint32_t number = piece->numbers[i];
        bool is_shared = number >= first_number && number < piece->first_new;
        renamed[i] = (uint32_t)(is_shared ? number - first_number : slab->vertex_count++);
        numbers[renamed[i]] = number;
        all_on_crease[renamed[i]] = on_crease[i];
        zs_vector_store(slab->positions, renamed[i], zs_vector_load(zone->positions, i));
        if (zone->normals) {
            zs_vector_store(slab->normals, renamed[i], zs_vector_load(zone->normals, i));
        }
    }
    for (size_t corner = 0; corner < 3 * zone->triangle_count; corner++) {
        slab->indices[3 * slab->triangle_count + corner] = renamed[zone->indices[corner]];
    }
    slab->triangle_count += zone->triangle_count;
}

bool zs_zone_restore(zs_mesh *slab, zs_piece *piece, bool **on_crease) {
    size_t bulk_count = slab->vertex_count;
    size_t room = bulk_count + piece->mesh.vertex_count + 1;
    uint32_t *numbers = malloc(room * sizeof *numbers);
    bool *all_on_crease = calloc(room, sizeof *all_on_crease);
    uint32_t *renamed = calloc(piece->mesh.vertex_count + 1, sizeof *renamed);
    if (!numbers || !all_on_crease || !renamed || !make_room(slab, &piece->mesh)) {
        free(numbers);
        free(all_on_crease);
        free(renamed);
        return false;
    }
    append_piece(slab, piece, *on_crease, numbers, all_on_crease, renamed);
    zs_piece whole = {*slab, *slab, numbers, piece->first_new - bulk_count,
                      .new_count = piece->new_count + bulk_count};
    zs_piece_free(piece);
    *piece = whole;
    *slab = (zs_mesh){0};
    free(renamed);
    free(*on_crease);
    *on_crease = all_on_crease;
    return true;
}
