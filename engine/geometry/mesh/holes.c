#include "engine/geometry/mesh/holes.h"

#include <stdlib.h>

enum {
    MOST_CHOICES = 8 // Of the edges that leave one vertex.
};

typedef struct closer {
    zs_soup *soup;
    zs_open_edge *edges; // Sorted by their starts.
    size_t count;
    size_t *unused; // For each vertex, the first edge from it that no loop has taken.
    ZS_ARRAY(uint32_t) loop;
} closer;

static int compare_edges(const void *left, const void *right) {
    const zs_open_edge *a = left;
    const zs_open_edge *b = right;
    return a->from != b->from ? (a->from < b->from ? -1 : 1) : (a->to > b->to) - (a->to < b->to);
}

// 1 where the way from a to c turns right back at b, and -1 where it runs straight on.
static double sharpness(const zs_soup *soup, uint32_t a, uint32_t b, uint32_t c) {
    zs_vector tip = zs_soup_position(soup, b);
    return zs_vector_dot(zs_vector_unit(zs_vector_subtract(zs_soup_position(soup, a), tip)),
                         zs_vector_unit(zs_vector_subtract(zs_soup_position(soup, c), tip)));
}

static bool leaves(const closer *state, size_t edge, uint32_t vertex) {
    return edge < state->count && state->edges[edge].from == vertex;
}

// Where cracks meet, the sharpest turn leads back along the same crack.
static uint32_t take_edge(closer *state, uint32_t previous, uint32_t vertex) {
    size_t first = state->unused[vertex]++;
    zs_open_edge *edges = state->edges;
    for (size_t i = first + 1; i < first + MOST_CHOICES && leaves(state, i, vertex); i++) {
        if (sharpness(state->soup, previous, vertex, edges[i].to) >
            sharpness(state->soup, previous, vertex, edges[first].to)) {
            zs_open_edge sharper = edges[i];
            edges[i] = edges[first];
            edges[first] = sharper;
        }
    }
    return edges[first].to;
}

static bool trace_loop(closer *state, uint32_t start) {
    state->loop.count = 0;
    uint32_t previous = start;
    uint32_t vertex = start;
    do {
        if (!zs_array_push(&state->loop, vertex)) {
            return false;
        }
        uint32_t next = take_edge(state, previous, vertex);
        previous = vertex;
        vertex = next;
    } while (vertex != start);
    return true;
}

// `place` may count round the loop twice.
static uint32_t loop_at(const closer *state, size_t place) {
    size_t count = state->loop.count;
    return state->loop.items[place < count ? place : place - count];
}

static double gap(const closer *state, size_t a, size_t b) {
    return zs_vector_distance(zs_soup_position(state->soup, loop_at(state, a)),
                              zs_soup_position(state->soup, loop_at(state, b)));
}

// Works from the sharpest corner along both sides, always by the shorter diagonal.
static bool zip_loop(closer *state) {
    size_t count = state->loop.count;
    size_t ahead = 0;
    double sharpest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double own = sharpness(state->soup, loop_at(state, i + count - 1), loop_at(state, i),
                               loop_at(state, i + 1));
        ahead = own > sharpest ? i : ahead;
        sharpest = fmax(own, sharpest);
    }
    bool fits = true;
    for (size_t behind = ahead + count - 1; fits && behind > ahead + 1;) {
        uint32_t a = loop_at(state, ahead);
        uint32_t b = loop_at(state, behind);
        bool advances = gap(state, ahead + 1, behind) <= gap(state, ahead, behind - 1);
        fits =
            zs_soup_add_triangle(state->soup, a, b, loop_at(state, advances ? ++ahead : --behind));
    }
    return fits;
}

bool zs_close_holes(zs_soup *soup, zs_open_edge *edges, size_t count, zs_defects *defects) {
    closer state = {soup, edges, count, .unused = calloc(zs_soup_vertices(soup), sizeof(size_t))};
    bool fits = state.unused != NULL;
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = count; fits && i-- > 0;) {
        state.unused[edges[i].from] = i;
    }
    for (size_t i = 0; fits && i < count; i++) {
        if (state.unused[edges[i].from] <= i) {
            fits = trace_loop(&state, edges[i].from) && zip_loop(&state);
            defects->holes++;
        }
    }
    free(state.unused);
    free(state.loop.items);
    return fits;
}
