#include "runtime/host/finish/seam_band.h"

#include <stdlib.h>
#include <string.h>

#include "engine/geometry/mesh/position_map.h"

enum {
    // Triangles are held back while they have a vertex fewer than this many edges from the seam.
    BAND_DEPTH = 6,
    FAR_FROM_SEAM = UINT8_MAX,
};

typedef enum disposition {
    REMOVED,
    TO_WRITE,
    TO_HOLD,
} disposition;

static bool weld_vertices(zs_draft *draft, const zs_draft *band, const zs_position_map *seam,
                          uint32_t *renamed, zs_error *error) {
    for (size_t i = 0; i < band->vertex_count; i++) {
        const zs_vertex *vertex = &band->vertices[i];
        if (vertex->flags & ZS_VERTEX_ON_SEAM) {
            if (!zs_position_map_find(seam, vertex->position, &renamed[i])) {
                return zs_fail(error, "two slabs of the mesh do not meet");
            }
        } else {
            renamed[i] = draft->vertex_count;
            draft->vertices[draft->vertex_count++] = *vertex;
        }
    }
    return true;
}

bool zs_seam_band_weld(zs_draft *draft, const zs_draft *band, float seam, zs_error *error) {
    if (band->vertex_count == 0) {
        return true;
    }
    zs_position_map on_seam = {0};
    uint32_t *renamed = malloc(band->vertex_count * sizeof *renamed);
    bool fits = renamed && zs_draft_reserve(draft, band->vertex_count, band->triangle_count);
    for (uint32_t i = 0; fits && i < draft->vertex_count; i++) {
        const zs_vertex *vertex = &draft->vertices[i];
        fits = vertex->position[2] != seam || (vertex->flags & ZS_VERTEX_MOVED) ||
               zs_position_map_add(&on_seam, vertex->position, i);
    }
    bool done =
        (fits || zs_fail_memory(error)) && weld_vertices(draft, band, &on_seam, renamed, error);
    for (size_t edge = 0; done && edge < 3 * band->triangle_count; edge++) {
        draft->tails[3 * draft->triangle_count + edge] = renamed[band->tails[edge]];
    }
    draft->triangle_count += done ? band->triangle_count : 0;
    zs_position_map_free(&on_seam);
    free(renamed);
    return done;
}

static int least_depth(const uint8_t *depths, const uint32_t *corners) {
    int least = depths[corners[0]] < depths[corners[1]] ? depths[corners[0]] : depths[corners[1]];
    return depths[corners[2]] < least ? depths[corners[2]] : least;
}

// Counts the edges from each vertex to the seam, as far as the band reaches.
static void find_depths(const zs_draft *draft, uint8_t *depths) {
    bool has_seam = false;
    for (uint32_t vertex = 0; vertex < draft->vertex_count; vertex++) {
        depths[vertex] = zs_draft_is(draft, vertex, ZS_VERTEX_ON_SEAM) ? 0 : FAR_FROM_SEAM;
        has_seam |= depths[vertex] == 0;
    }
    for (int depth = 1; has_seam && depth < BAND_DEPTH; depth++) {
        for (size_t triangle = 0; triangle < draft->triangle_count; triangle++) {
            const uint32_t *corners = zs_draft_triangle(draft, triangle);
            if (corners[0] == ZS_NO_INDEX || least_depth(depths, corners) != depth - 1) {
                continue;
            }
            for (int i = 0; i < 3; i++) {
                depths[corners[i]] = depths[corners[i]] < depth ? depths[corners[i]] : depth;
            }
        }
    }
}

// Some triangles of a draft, with their vertices numbered afresh.
typedef struct selection {
    const uint8_t *depths; // For each vertex of the draft.
    uint32_t *renamed;     // Likewise, or ZS_NO_INDEX.
    size_t vertex_count;
    uint32_t *indices;
    size_t index_count;
} selection;

static disposition disposition_of(const zs_draft *draft, const uint8_t *depths, size_t triangle) {
    const uint32_t *corners = zs_draft_triangle(draft, triangle);
    if (corners[0] == ZS_NO_INDEX) {
        return REMOVED;
    }
    return least_depth(depths, corners) < BAND_DEPTH ? TO_HOLD : TO_WRITE;
}

// Reuses `renamed`, and leaves `indices` to the caller.
static bool select_triangles(const zs_draft *draft, disposition wanted, selection *chosen) {
    size_t count = 0;
    for (size_t triangle = 0; triangle < draft->triangle_count; triangle++) {
        count += disposition_of(draft, chosen->depths, triangle) == wanted;
    }
    *chosen = (selection){chosen->depths, chosen->renamed,
                          .indices = malloc((3 * count + 1) * sizeof *chosen->indices)};
    memset(chosen->renamed, 0xff, draft->vertex_count * sizeof *chosen->renamed);
    for (size_t triangle = 0; chosen->indices && triangle < draft->triangle_count; triangle++) {
        if (disposition_of(draft, chosen->depths, triangle) != wanted) {
            continue;
        }
        for (int i = 0; i < 3; i++) {
            uint32_t *name = &chosen->renamed[zs_draft_triangle(draft, triangle)[i]];
            *name = *name == ZS_NO_INDEX ? (uint32_t)chosen->vertex_count++ : *name;
            chosen->indices[chosen->index_count++] = *name;
        }
    }
    return chosen->indices != NULL;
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

static bool fill_piece(zs_draft *draft, selection *chosen, const zs_release *release,
                       zs_piece *piece) {
    if (!select_triangles(draft, TO_WRITE, chosen)) {
        return false;
    }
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

static bool fill_band(const zs_draft *draft, selection *chosen, zs_draft *band) {
    if (!select_triangles(draft, TO_HOLD, chosen)) {
        return false;
    }
    band->tails = chosen->indices;
    band->triangle_count = (unsigned)(chosen->index_count / 3);
    if (!zs_draft_reserve(band, chosen->vertex_count, 0)) {
        return false;
    }
    band->vertex_count = (unsigned)chosen->vertex_count;
    for (size_t i = 0; i < draft->vertex_count; i++) {
        if (chosen->renamed[i] != ZS_NO_INDEX) {
            band->vertices[chosen->renamed[i]] = draft->vertices[i];
        }
    }
    return true;
}

bool zs_seam_band_split(zs_draft *draft, const zs_release *release, zs_piece *piece,
                        zs_draft *band) {
    uint8_t *depths = calloc(draft->vertex_count + 1, 1);
    selection chosen = {depths,
                        .renamed = malloc((draft->vertex_count + 1) * sizeof *chosen.renamed)};
    bool fits = depths && chosen.renamed;
    if (fits) {
        find_depths(draft, depths);
        fits = fill_piece(draft, &chosen, release, piece) && fill_band(draft, &chosen, band);
    }
    free(chosen.renamed);
    free(depths);
    return fits;
}
