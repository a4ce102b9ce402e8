#include "engine/geometry/sketch/simplify.h"

#include <math.h>
#include <stdlib.h>

#include "engine/geometry/sketch/fill.h"

typedef struct simplifier {
    zs_edges old; // Sorted by their starts. One that a loop has taken ends at NaN.
    ZS_ARRAY(zs_point2) loop;
    ZS_ARRAY(size_t) ends; // Of the stretches of the loop that are still to be done.
    zs_edges *result;
    double tolerance;
} simplifier;

static int compare_points(zs_point2 a, zs_point2 b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

static int compare_edges(const void *left, const void *right) {
    const zs_edge *a = left;
    const zs_edge *b = right;
    int order = compare_points(a->from, b->from);
    return order ? order : compare_points(a->to, b->to);
}

static zs_edge *unused_edge_from(const zs_edges *edges, zs_point2 start) {
    size_t low = 0;
    for (size_t high = edges->count; low < high;) {
        size_t middle = (low + high) / 2;
        const zs_edge *edge = &edges->items[middle];
        int order = compare_points(edge->from, start);
        if (order < 0 || (order == 0 && isnan(edge->to.x))) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool is_found = low < edges->count && compare_points(edges->items[low].from, start) == 0;
    return is_found ? &edges->items[low] : NULL;
}

// Ends with its first point again.
static bool trace_loop(simplifier *state, zs_point2 at) {
    state->loop.count = 0;
    while (zs_array_push(&state->loop, at)) {
        zs_edge *edge = unused_edge_from(&state->old, at);
        if (!edge) {
            return true;
        }
        at = edge->to;
        edge->to.x = NAN;
    }
    return false;
}

static double distance_to(zs_edge edge, zs_point2 p) {
    zs_point2 along = {edge.to.x - edge.from.x, edge.to.y - edge.from.y};
    zs_point2 offset = {p.x - edge.from.x, p.y - edge.from.y};
    double t = (offset.x * along.x + offset.y * along.y) / (along.x * along.x + along.y * along.y);
    t = t > 0 ? fmin(t, 1) : 0;
    return hypot(offset.x - t * along.x, offset.y - t * along.y);
}

// Douglas and Peucker's method: split each stretch at its farthest point.
static bool simplify_loop(simplifier *state) {
    const zs_point2 *loop = state->loop.items;
    size_t start = 0;
    bool fits = zs_array_push(&state->ends, state->loop.count - 1);
    while (fits && state->ends.count > 0) {
        size_t end = state->ends.items[state->ends.count - 1];
        zs_edge chord = {loop[start], loop[end]};
        size_t farthest = start;
        double most = state->tolerance;
        for (size_t i = start + 1; i < end; i++) {
            double distance = distance_to(chord, loop[i]);
            farthest = distance > most ? i : farthest;
            most = fmax(distance, most);
        }
        if (farthest > start) {
            fits = zs_array_push(&state->ends, farthest);
        } else {
            fits = zs_array_push(state->result, chord);
            start = end;
            state->ends.count--;
        }
    }
    return fits;
}

bool zs_edges_simplify(zs_edges *edges, double tolerance, const zs_progress *progress,
                       zs_error *error) {
    simplifier state = {.old = *edges, .result = edges, .tolerance = tolerance};
    *edges = (zs_edges){0};
    if (state.old.count > 0) {
        qsort(state.old.items, state.old.count, sizeof(zs_edge), compare_edges);
    }
    bool fits = true;
    for (size_t i = 0; fits && i < state.old.count; i++) {
        const zs_edge *edge = &state.old.items[i];
        fits = isnan(edge->to.x) || (trace_loop(&state, edge->from) && simplify_loop(&state));
    }
    free(state.old.items);
    free(state.loop.items);
    free(state.ends.items);
    return fits ? zs_edges_fill(edges, 0, ZS_FILL_POSITIVE, progress, error)
                : zs_fail_memory(error);
}
