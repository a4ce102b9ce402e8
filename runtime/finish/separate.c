// Importers weld vertices by position, so two at one place would make the mesh no manifold. That
// happens when solids touch at a corner, and each is given its own.
#include "finish/places.h"
#include "finish/steps.h"

enum {
    MOST_ROUNDS = 12
};

static bool is_movable(const zs_draft *draft, uint32_t vertex) {
    return zs_draft_is(draft, vertex, ZS_VERTEX_MOVED) &&
           !zs_draft_is(draft, vertex, ZS_VERTEX_LOCKED | ZS_VERTEX_REMOVED);
}

// Moves the vertex a little into one of its triangles: another, and farther, in each round.
static void nudge(zs_workshop *shop, uint32_t vertex, int round) {
    zs_draft *draft = &shop->draft;
    uint32_t spoke = draft->vertices.items[vertex].spoke;
    for (int i = 0; i < round && draft->twins[zs_corner_previous(spoke)] != ZS_NO_INDEX; i++) {
        spoke = draft->twins[zs_corner_previous(spoke)];
    }
    zs_vector position = zs_draft_position(draft, vertex);
    zs_vector middle = zs_draft_centroid(draft, zs_draft_triangle(draft, spoke / 3));
    zs_vector direction = zs_vector_unit(zs_vector_subtract(middle, position));
    double distance = 0.25 * shop->probe.grid->margin * shop->cell * (1 + round);
    zs_vector_store(draft->vertices.items[vertex].position, 0,
                    zs_vector_along(position, direction, distance));
}

// Adds the number of vertices that it nudges to `nudged`. False when memory runs out.
static bool part_coincident(zs_workshop *shop, int round, size_t *nudged) {
    const zs_draft *draft = &shop->draft;
    zs_places moved = {0};
    bool fits = true;
    for (uint32_t vertex = 0; fits && vertex < draft->vertices.count; vertex++) {
        fits = !is_movable(draft, vertex) ||
               zs_places_add(&moved, draft->vertices.items[vertex].position, vertex);
    }
    for (uint32_t vertex = 0; fits && vertex < draft->vertices.count; vertex++) {
        if (zs_draft_is(draft, vertex, ZS_VERTEX_REMOVED)) {
            continue;
        }
        uint32_t other = zs_places_find(&moved, draft->vertices.items[vertex].position);
        if (other != ZS_NO_INDEX && other != vertex) {
            nudge(shop, is_movable(draft, vertex) ? vertex : other, round);
            ++*nudged;
        }
    }
    zs_places_free(&moved);
    return fits;
}

static size_t open_flat_triangles(zs_workshop *shop, int round) {
    const zs_draft *draft = &shop->draft;
    size_t nudged = 0;
    for (size_t edge = 0; edge < draft->tails.count; edge++) {
        uint32_t vertex = draft->tails.items[edge];
        if (vertex != ZS_NO_INDEX && is_movable(draft, vertex) &&
            zs_vector_length(zs_draft_facing(draft, zs_draft_triangle(draft, edge / 3))) <
                1e-10 * shop->cell * shop->cell) {
            nudge(shop, vertex, round);
            nudged++;
        }
    }
    return nudged;
}

bool zs_separate_vertices(zs_workshop *shop, zs_error *error) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        size_t nudged = open_flat_triangles(shop, round);
        if (!part_coincident(shop, round, &nudged)) {
            return zs_fail_memory(error);
        }
        if (nudged == 0) {
            return true;
        }
    }
    return zs_fail(error, "vertices could not be kept apart at this cell size; try another");
}
