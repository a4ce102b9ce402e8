#include "engine/geometry/sketch/simplify.h"

#include <math.h>
#include <stdlib.h>

#include "engine/geometry/sketch/fill.h"
#include "engine/geometry/sketch/loops.h"

typedef struct simplifier {
    ZS_ARRAY(size_t) ends; // Of the stretches of a loop that are still to be done.
    zs_edges *result;
    double tolerance;
} simplifier;

static double distance_to(zs_edge edge, zs_point2 p) {
    zs_point2 along = {edge.to.x - edge.from.x, edge.to.y - edge.from.y};
    zs_point2 offset = {p.x - edge.from.x, p.y - edge.from.y};
    double t = (offset.x * along.x + offset.y * along.y) / (along.x * along.x + along.y * along.y);
    t = t > 0 ? fmin(t, 1) : 0;
    return hypot(offset.x - t * along.x, offset.y - t * along.y);
}

// Douglas and Peucker's method: split each stretch at its farthest point.
static bool simplify_loop(simplifier *state, zs_loop loop) {
    size_t start = 0;
    bool fits = zs_array_push(&state->ends, loop.count);
    while (fits && state->ends.count > 0) {
        size_t end = state->ends.items[state->ends.count - 1];
        zs_edge chord = {loop.points[start], loop.points[end % loop.count]};
        size_t farthest = start;
        double most = state->tolerance;
        for (size_t i = start + 1; i < end; i++) {
            double distance = distance_to(chord, loop.points[i]);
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
    simplifier state = {.result = edges, .tolerance = tolerance};
    zs_loops loops;
    bool fits = zs_edges_trace(edges, &loops);
    edges->count = 0;
    for (size_t i = 0; fits && i < loops.count; i++) {
        fits = simplify_loop(&state, loops.items[i]);
    }
    zs_loops_free(&loops);
    free(state.ends.items);
    return fits ? zs_edges_fill(edges, 0, ZS_FILL_POSITIVE, progress, error)
                : zs_fail_memory(error);
}
