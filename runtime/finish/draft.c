#include "finish/draft.h"

#include <stdlib.h>

#include "finish/ranges.h"

typedef struct linking {
    zs_draft *draft;
    zs_adjacency adjacency;
} linking;

void zs_draft_free(zs_draft *draft) {
    free(draft->vertices.items);
    free(draft->tails.items);
    free(draft->twins);
    *draft = (zs_draft){0};
}

bool zs_draft_add_triangle(zs_draft *draft, uint32_t a, uint32_t b, uint32_t c) {
    return zs_array_push(&draft->tails, a) && zs_array_push(&draft->tails, b) &&
           zs_array_push(&draft->tails, c);
}

// A half-edge that leaves a vertex has as its twin one that arrives there.
static void link_vertex(void *context, size_t vertex) {
    const linking *work = context;
    zs_draft *draft = work->draft;
    const uint32_t *first = work->adjacency.corners + work->adjacency.starts[vertex];
    const uint32_t *end = work->adjacency.corners + work->adjacency.starts[vertex + 1];
    for (const uint32_t *leaving = first; leaving < end; leaving++) {
        uint32_t head = zs_draft_head(draft, *leaving);
        const uint32_t *other = first;
        while (other < end && zs_draft_apex(draft, *other) != head) {
            other++;
        }
        draft->twins[*leaving] = other < end ? zs_corner_previous(*other) : ZS_NO_INDEX;
    }
    draft->vertices.items[vertex].spoke = first < end ? *first : ZS_NO_INDEX;
}

bool zs_draft_link(zs_draft *draft, int threads, zs_error *error) {
    zs_mesh view = {.indices = draft->tails.items,
                    .vertex_count = draft->vertices.count,
                    .triangle_count = zs_draft_triangle_count(draft)};
    linking work = {.draft = draft};
    if (!zs_adjacency_build(&view, &work.adjacency, error)) {
        return false;
    }
    draft->twins = malloc((draft->tails.count + 1) * sizeof *draft->twins);
    if (draft->twins) {
        zs_for_each(threads, draft->vertices.count, link_vertex, &work);
    }
    zs_adjacency_free(&work.adjacency);
    return draft->twins || zs_fail_memory(error);
}

static uint32_t next_spoke(const zs_draft *draft, uint32_t spoke) {
    return draft->twins[zs_corner_previous(spoke)];
}

bool zs_draft_ring(const zs_draft *draft, uint32_t vertex, zs_ring *ring) {
    if (zs_draft_is(draft, vertex, ZS_VERTEX_LOCKED | ZS_VERTEX_REMOVED)) {
        return false;
    }
    uint32_t spoke = draft->vertices.items[vertex].spoke;
    ring->centre = vertex;
    ring->count = 0;
    do {
        if (spoke == ZS_NO_INDEX || ring->count == ZS_MAX_RING) {
            return false;
        }
        ring->spokes[ring->count] = spoke;
        ring->rim[ring->count++] = zs_draft_head(draft, spoke);
        spoke = next_spoke(draft, spoke);
    } while (spoke != ring->spokes[0]);
    ring->rim[ring->count] = ring->rim[0];
    return true;
}

void zs_ring_turn(const zs_ring *ring, int first, zs_ring *turned) {
    turned->centre = ring->centre;
    turned->count = ring->count;
    for (int i = 0, from = first; i < ring->count; i++) {
        turned->spokes[i] = ring->spokes[from];
        turned->rim[i] = ring->rim[from];
        from = from + 1 < ring->count ? from + 1 : 0;
    }
    turned->rim[ring->count] = ring->rim[first];
}

// Two locked vertices might share an edge in another piece, so they count as joined.
static bool are_joined(const zs_draft *draft, uint32_t a, uint32_t b) {
    uint32_t centre = zs_draft_is(draft, a, ZS_VERTEX_LOCKED) ? b : a;
    uint32_t other = centre == a ? b : a;
    if (zs_draft_is(draft, centre, ZS_VERTEX_LOCKED)) {
        return true;
    }
    uint32_t first = draft->vertices.items[centre].spoke;
    uint32_t spoke = first;
    do {
        if (spoke == ZS_NO_INDEX || zs_draft_head(draft, spoke) == other) {
            return true;
        }
        spoke = next_spoke(draft, spoke);
    } while (spoke != first);
    return false;
}

bool zs_draft_can_flip(const zs_draft *draft, uint32_t edge) {
    uint32_t twin = draft->twins[edge];
    return twin != ZS_NO_INDEX &&
           !are_joined(draft, zs_draft_apex(draft, edge), zs_draft_apex(draft, twin));
}

bool zs_draft_can_collapse(const zs_draft *draft, const zs_ring *ring) {
    if (ring->count == 3) { // A tetrahedron would become two triangles back to back.
        uint32_t across = draft->twins[zs_corner_next(ring->spokes[1])];
        return across != ZS_NO_INDEX ? zs_draft_apex(draft, across) != ring->rim[0]
                                     : !zs_draft_is(draft, ring->rim[0], ZS_VERTEX_LOCKED);
    }
    for (int i = 2; i < ring->count - 1; i++) {
        if (are_joined(draft, ring->rim[i], ring->rim[0])) {
            return false;
        }
    }
    return true;
}

int zs_draft_folds(const zs_draft *draft, const zs_ring *ring) {
    int folds = 0;
    for (int i = 0; i < ring->count; i++) {
        uint32_t spoke = ring->spokes[i];
        zs_vector facing = zs_draft_facing(draft, zs_draft_triangle(draft, spoke / 3));
        folds += zs_is_fold(facing, zs_draft_facing_across(draft, spoke)) +
                 zs_is_fold(facing, zs_draft_facing_across(draft, zs_corner_next(spoke)));
    }
    return folds;
}

int zs_draft_folds_after(const zs_draft *draft, const zs_ring *ring) {
    int last = ring->count - 1;
    int folds = 0;
    zs_vector previous = zs_draft_facing_across(draft, zs_corner_next(ring->spokes[0]));
    for (int i = 1; i < last; i++) {
        zs_vector facing = zs_draft_facing(
            draft, (const uint32_t[]){ring->rim[0], ring->rim[i], ring->rim[i + 1]});
        folds += zs_is_fold(facing, previous) +
                 zs_is_fold(facing, zs_draft_facing_across(draft, zs_corner_next(ring->spokes[i])));
        previous = facing;
    }
    return folds +
           zs_is_fold(previous, zs_draft_facing_across(draft, zs_corner_next(ring->spokes[last])));
}

// Makes `edge` leave `tail`, opposite `twin`.
static void set_edge(zs_draft *draft, uint32_t edge, uint32_t tail, uint32_t twin) {
    draft->tails.items[edge] = tail;
    draft->vertices.items[tail].spoke = edge;
    draft->twins[edge] = twin;
    if (twin != ZS_NO_INDEX) {
        draft->twins[twin] = edge;
    }
}

void zs_draft_flip(zs_draft *draft, uint32_t edge) {
    uint32_t twin = draft->twins[edge];
    // The four sides, in order around the two triangles.
    const uint32_t sides[4] = {zs_corner_next(edge), zs_corner_previous(edge), zs_corner_next(twin),
                               zs_corner_previous(twin)};
    uint32_t tails[4];
    uint32_t outer[4];
    for (int i = 0; i < 4; i++) {
        tails[i] = draft->tails.items[sides[i]];
        outer[i] = draft->twins[sides[i]];
    }
    for (int i = 0; i < 4; i++) {
        set_edge(draft, sides[i], tails[(i + 1) % 4], outer[(i + 1) % 4]);
    }
    set_edge(draft, edge, tails[3], twin);
    set_edge(draft, twin, tails[1], edge);
}

static void remove_triangle(zs_draft *draft, uint32_t edge) {
    for (uint32_t i = edge - edge % 3; i < edge - edge % 3 + 3; i++) {
        draft->tails.items[i] = ZS_NO_INDEX;
    }
}

void zs_draft_collapse(zs_draft *draft, const zs_ring *ring) {
    int last = ring->count - 1;
    uint32_t kept = ring->rim[0];
    uint32_t beyond_first = draft->twins[zs_corner_next(ring->spokes[0])];
    uint32_t beyond_last = draft->twins[zs_corner_next(ring->spokes[last])];
    for (int i = 1; i < last; i++) {
        draft->tails.items[ring->spokes[i]] = kept;
    }
    set_edge(draft, ring->spokes[1], kept, beyond_first);
    set_edge(draft, zs_corner_previous(ring->spokes[last - 1]), ring->rim[last], beyond_last);
    draft->vertices.items[ring->rim[1]].spoke = zs_corner_next(ring->spokes[1]);
    remove_triangle(draft, ring->spokes[0]);
    remove_triangle(draft, ring->spokes[last]);
    draft->vertices.items[ring->centre].flags |= ZS_VERTEX_REMOVED;
}
