#include "finish/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "finish/places.h"

bool zs_draft_from_slab(zs_draft *draft, const zs_mesh *slab, float seam) {
    if (!zs_draft_reserve(draft, slab->vertex_count, slab->triangle_count)) {
        return false;
    }
    for (size_t i = 0; i < slab->vertex_count; i++) {
        zs_draft_add_vertex(draft, slab, i, seam);
    }
    for (size_t corner = 0; corner < 3 * slab->triangle_count; corner++) {
        draft->tails[corner] = slab->indices[corner];
    }
    draft->triangle_count = (unsigned)slab->triangle_count;
    return true;
}

static bool weld_vertices(zs_draft *draft, const zs_draft *rim, const zs_places *seam,
                          uint32_t *renamed, zs_error *error) {
    for (size_t i = 0; i < rim->vertex_count; i++) {
        const zs_vertex *vertex = &rim->vertices[i];
        if (vertex->flags & ZS_VERTEX_ON_SEAM) {
            renamed[i] = zs_places_find(seam, vertex->position);
            if (renamed[i] == ZS_NO_INDEX) {
                return zs_fail(error, "two slabs of the mesh do not meet");
            }
        } else {
            renamed[i] = draft->vertex_count;
            draft->vertices[draft->vertex_count++] = *vertex;
        }
    }
    return true;
}

bool zs_take_rim(zs_workshop *shop, const zs_rim *held, float seam, zs_error *error) {
    zs_draft *draft = &shop->draft;
    const zs_draft *rim = &held->draft;
    shop->footing_start = draft->triangle_count;
    shop->footing_end = draft->triangle_count + held->footing_count;
    if (rim->vertex_count == 0) {
        return true;
    }
    zs_places on_seam = {0};
    uint32_t *renamed = malloc(rim->vertex_count * sizeof *renamed);
    bool fits = renamed && zs_draft_reserve(draft, rim->vertex_count, rim->triangle_count);
    for (uint32_t i = 0; fits && i < draft->vertex_count; i++) {
        const zs_vertex *vertex = &draft->vertices[i];
        fits = vertex->position[2] != seam || (vertex->flags & ZS_VERTEX_MOVED) ||
               zs_places_add(&on_seam, vertex->position, i);
    }
    bool done =
        (fits || zs_fail_memory(error)) && weld_vertices(draft, rim, &on_seam, renamed, error);
    for (size_t edge = 0; done && edge < 3 * rim->triangle_count; edge++) {
        draft->tails[3 * draft->triangle_count + edge] = renamed[rim->tails[edge]];
    }
    draft->triangle_count += done ? rim->triangle_count : 0;
    zs_places_free(&on_seam);
    free(renamed);
    return done;
}

// Some triangles of a draft, with their vertices numbered afresh.
typedef struct selection {
    uint32_t *renamed; // For each vertex of the draft, or ZS_NO_INDEX.
    size_t vertex_count;
    uint32_t *indices;
    size_t index_count;
} selection;

// Makes room for the triangles with any of these fates. Reuses `renamed`, and leaves `indices` to
// the caller.
static bool begin_selection(const zs_workshop *shop, unsigned fates, selection *chosen) {
    size_t triangle_count = 0;
    for (size_t triangle = 0; triangle < shop->draft.triangle_count; triangle++) {
        triangle_count += (shop->fates[triangle] & fates) != 0;
    }
    *chosen = (selection){.renamed = chosen->renamed,
                          .indices = malloc((3 * triangle_count + 1) * sizeof *chosen->indices)};
    memset(chosen->renamed, 0xff, shop->draft.vertex_count * sizeof *chosen->renamed);
    return chosen->indices != NULL;
}

static void select_triangles(const zs_workshop *shop, zs_fate fate, selection *chosen) {
    for (uint32_t triangle = 0; triangle < shop->draft.triangle_count; triangle++) {
        for (int i = 0; i < 3 && shop->fates[triangle] & fate; i++) {
            uint32_t *name = &chosen->renamed[zs_draft_triangle(&shop->draft, triangle)[i]];
            *name = *name == ZS_NO_INDEX ? (uint32_t)chosen->vertex_count++ : *name;
            chosen->indices[chosen->index_count++] = *name;
        }
    }
}

// Numbers the new vertices in the piece's order, and marks them in the draft as written.
static void number_vertices(zs_draft *draft, const selection *chosen, zs_piece *piece,
                            uint32_t *numbers) {
    for (size_t i = 0; i < draft->vertex_count; i++) {
        const zs_vertex *vertex = &draft->vertices[i];
        if (chosen->renamed[i] != ZS_NO_INDEX) {
            numbers[chosen->renamed[i]] =
                vertex->flags & ZS_VERTEX_WRITTEN ? vertex->number : ZS_NO_INDEX;
        }
    }
    for (size_t i = 0; i < chosen->vertex_count; i++) {
        if (numbers[i] == ZS_NO_INDEX) {
            numbers[i] = (uint32_t)(piece->first_new + piece->new_count++);
        }
    }
    for (size_t i = 0; i < draft->vertex_count; i++) {
        if (chosen->renamed[i] != ZS_NO_INDEX) {
            draft->vertices[i].number = numbers[chosen->renamed[i]];
            draft->vertices[i].flags |= ZS_VERTEX_WRITTEN;
        }
    }
}

static void copy_vertex(const zs_vertex *vertex, zs_mesh *mesh, size_t index) {
    memcpy(mesh->positions + 3 * index, vertex->position, sizeof vertex->position);
    if (mesh->normals) {
        memcpy(mesh->normals + 3 * index, vertex->normal, sizeof vertex->normal);
    }
}

static bool fill_piece(zs_workshop *shop, selection *chosen, const zs_release *release,
                       zs_piece *piece) {
    zs_draft *draft = &shop->draft;
    if (!begin_selection(shop, ZS_TO_WRITE, chosen)) {
        return false;
    }
    select_triangles(shop, ZS_TO_WRITE, chosen);
    size_t room = chosen->vertex_count + 1;
    zs_mesh mesh = {.positions = malloc(room * sizeof(float[3])),
                    .normals = release->normals ? malloc(room * sizeof(float[3])) : NULL,
                    .indices = chosen->indices,
                    .vertex_count = chosen->vertex_count,
                    .triangle_count = chosen->index_count / 3};
    uint32_t *numbers = calloc(room, sizeof *numbers);
    *piece = (zs_piece){mesh, mesh, numbers, .first_new = release->first_new};
    if (!mesh.positions || !numbers || (release->normals && !mesh.normals)) {
        return false;
    }
    number_vertices(draft, chosen, piece, numbers);
    for (uint32_t i = 0; i < draft->vertex_count; i++) {
        if (chosen->renamed[i] != ZS_NO_INDEX) {
            copy_vertex(&draft->vertices[i], &mesh, chosen->renamed[i]);
        }
    }
    return true;
}

static bool fill_rim(const zs_workshop *shop, selection *chosen, zs_rim *held) {
    const zs_draft *draft = &shop->draft;
    zs_draft *rim = &held->draft;
    if (!begin_selection(shop, ZS_TO_BE_FOOTING | ZS_TO_HOLD, chosen)) {
        return false;
    }
    select_triangles(shop, ZS_TO_BE_FOOTING, chosen);
    held->footing_count = (uint32_t)(chosen->index_count / 3);
    select_triangles(shop, ZS_TO_HOLD, chosen);
    rim->tails = chosen->indices;
    rim->triangle_count = (unsigned)(chosen->index_count / 3);
    if (!zs_draft_reserve(rim, chosen->vertex_count, 0)) {
        return false;
    }
    rim->vertex_count = (unsigned)chosen->vertex_count;
    for (size_t i = 0; i < draft->vertex_count; i++) {
        if (chosen->renamed[i] != ZS_NO_INDEX) {
            rim->vertices[chosen->renamed[i]] = draft->vertices[i];
        }
    }
    return true;
}

bool zs_release_draft(zs_workshop *shop, const zs_release *release, zs_piece *piece, zs_rim *rim) {
    selection chosen = {.renamed = malloc((shop->draft.vertex_count + 1) * sizeof *chosen.renamed)};
    bool fits =
        chosen.renamed && fill_piece(shop, &chosen, release, piece) && fill_rim(shop, &chosen, rim);
    free(chosen.renamed);
    return fits;
}
