#include "runtime/host/finish/zone.h"

#include <stdlib.h>

#include "runtime/host/finish/finish.h"

enum {
    ZONE_CELLS = 3, // The zone's triangles have a vertex this near to a seam.
    IN_ZONE = 1 << 0,
    IN_BULK = 1 << 1,
};

static bool is_in_zone(const zs_mesh *slab, const zs_zone_request *request, size_t triangle) {
    float reach = ZONE_CELLS * request->cell;
    bool is_near = false;
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        float height = slab->positions[3 * (size_t)slab->indices[corner] + 2];
        is_near |= height < request->seams[0] + reach || height > request->seams[1] - reach;
    }
    return is_near;
}

// Notes where each vertex is used, and makes room for those of the zone.
static bool measure_zone(const zs_mesh *slab, const zs_zone_request *request, uint8_t *uses,
                         zs_draft *draft) {
    size_t vertices = 0;
    size_t triangles = 0;
    for (size_t triangle = 0; triangle < slab->triangle_count; triangle++) {
        bool in_zone = is_in_zone(slab, request, triangle);
        triangles += in_zone;
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            uint8_t *use = &uses[slab->indices[corner]];
            vertices += in_zone && !(*use & IN_ZONE);
            *use |= in_zone ? IN_ZONE : IN_BULK;
        }
    }
    return zs_draft_reserve(draft, vertices, triangles);
}

static void copy_vertices(const zs_mesh *slab, const zs_zone_request *request, const uint8_t *uses,
                          uint32_t *renamed, zs_draft *draft) {
    uint64_t number = request->first_number;
    for (size_t i = 0; i < slab->vertex_count; number += (uses[i++] & IN_BULK) != 0) {
        if (uses[i] & IN_ZONE) {
            renamed[i] = draft->vertex_count;
            zs_vertex *vertex = zs_draft_add_vertex(draft, slab, i, request->seams[1]);
            vertex->number = (uint32_t)number;
            vertex->flags |= uses[i] & IN_BULK ? ZS_VERTEX_WRITTEN : 0;
        }
    }
}

// The slab's triangles keep their vertex numbers for now.
static void move_triangles(zs_mesh *slab, const zs_zone_request *request, const uint32_t *renamed,
                           zs_draft *draft) {
    size_t kept = 0;
    for (size_t triangle = 0; triangle < slab->triangle_count; triangle++) {
        const uint32_t *corners = slab->indices + 3 * triangle;
        if (!is_in_zone(slab, request, triangle)) {
            memmove(slab->indices + 3 * kept++, corners, sizeof(uint32_t[3]));
            continue;
        }
        unsigned *tails = draft->tails + 3 * draft->triangle_count++;
        for (int i = 0; i < 3; i++) {
            tails[i] = renamed[corners[i]];
        }
    }
    slab->triangle_count = kept;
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
    uint8_t *uses = calloc(slab->vertex_count + 1, 1);
    uint32_t *renamed = calloc(slab->vertex_count + 1, sizeof *renamed);
    bool fits = uses && renamed && measure_zone(slab, request, uses, draft);
    if (fits) {
        copy_vertices(slab, request, uses, renamed, draft);
        move_triangles(slab, request, renamed, draft);
        close_up_bulk(slab, uses, renamed);
    }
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
static void append_piece(zs_mesh *slab, const zs_piece *piece, uint32_t *numbers,
                         uint32_t *renamed) {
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

bool zs_zone_restore(zs_mesh *slab, zs_piece *piece) {
    size_t bulk_count = slab->vertex_count;
    size_t room = bulk_count + piece->mesh.vertex_count + 1;
    uint32_t *numbers = malloc(room * sizeof *numbers);
    uint32_t *renamed = calloc(piece->mesh.vertex_count + 1, sizeof *renamed);
    if (!numbers || !renamed || !make_room(slab, &piece->mesh)) {
        free(numbers);
        free(renamed);
        return false;
    }
    append_piece(slab, piece, numbers, renamed);
    zs_piece whole = {*slab, *slab, numbers, piece->first_new - bulk_count,
                      .new_count = piece->new_count + bulk_count};
    zs_piece_free(piece);
    *piece = whole;
    *slab = (zs_mesh){0};
    free(renamed);
    return true;
}
