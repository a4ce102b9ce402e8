#include "runtime/host/finish/host_draft.h"

#include <stdlib.h>

bool zs_draft_reserve(zs_draft *draft, size_t vertices, size_t triangles) {
    size_t edges = 3 * (draft->triangle_count + triangles);
    if (edges >= ZS_NO_INDEX) {
        return false;
    }
    zs_vertex *more_vertices =
        realloc(draft->vertices, (draft->vertex_count + vertices + 1) * sizeof *more_vertices);
    draft->vertices = more_vertices ? more_vertices : draft->vertices;
    unsigned *more_tails = realloc(draft->tails, (edges + 1) * sizeof *more_tails);
    draft->tails = more_tails ? more_tails : draft->tails;
    return more_vertices && more_tails;
}

void zs_draft_free(zs_draft *draft) {
    free(draft->vertices);
    free(draft->tails);
    free(draft->twins);
    *draft = (zs_draft){0};
}

zs_vertex *zs_draft_add_vertex(zs_draft *draft, const zs_mesh *slab, size_t vertex, float seam) {
    zs_vertex *added = &draft->vertices[draft->vertex_count++];
    *added = (zs_vertex){0};
    memcpy(added->position, slab->positions + 3 * vertex, sizeof added->position);
    memcpy(added->normal, slab->normals + 3 * vertex, sizeof added->normal);
    if (zs_marks_crease(added->normal)) {
        added->flags = ZS_VERTEX_CREASE | ZS_VERTEX_MOVED;
    } else if (added->position[2] == seam) {
        added->flags = ZS_VERTEX_ON_SEAM;
    }
    return added;
}
