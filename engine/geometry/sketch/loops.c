#include "engine/geometry/sketch/loops.h"

#include <stdlib.h>
#include <string.h>

static int compare_points(zs_point2 a, zs_point2 b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

static int compare_edges(const void *left, const void *right) {
    const zs_edge *a = left;
    const zs_edge *b = right;
    int order = compare_points(a->from, b->from);
    return order ? order : compare_points(a->to, b->to);
}

// Counter-clockwise. Going straight back counts as the sharpest turn to the right.
static double angle_between(zs_edge in, zs_edge out) {
    double ahead = (in.to.x - in.from.x) * (out.to.x - out.from.x) +
                   (in.to.y - in.from.y) * (out.to.y - out.from.y);
    double left = zs_point2_turn(in.from, in.to, out.to);
    return left == 0 && ahead < 0 ? -M_PI : atan2(left, ahead);
}

// Of the sorted edges that start where `in` ends, the one that turns farthest left.
static size_t next_edge(const zs_edge *sorted, size_t count, zs_edge in) {
    size_t best = 0;
    for (size_t high = count - 1; best < high;) {
        size_t middle = (best + high) / 2;
        if (compare_points(sorted[middle].from, in.to) < 0) {
            best = middle + 1;
        } else {
            high = middle;
        }
    }
    for (size_t i = best + 1; i < count && compare_points(sorted[i].from, in.to) == 0; i++) {
        best = angle_between(in, sorted[i]) > angle_between(in, sorted[best]) ? i : best;
    }
    return best;
}

bool zs_edges_trace(const zs_edges *edges, zs_loops *loops) {
    size_t count = edges->count;
    *loops = (zs_loops){.items = calloc(count + 1, sizeof(zs_loop)),
                        .points = calloc(count + 1, sizeof(zs_point2))};
    zs_edge *sorted = calloc(count + 1, sizeof *sorted);
    bool *is_taken = calloc(count + 1, sizeof *is_taken);
    bool fits = loops->items && loops->points && sorted && is_taken;
    if (fits && count > 0) {
        qsort(memcpy(sorted, edges->items, count * sizeof *sorted), count, sizeof *sorted,
              compare_edges);
    }
    for (size_t first = 0, taken = 0; fits && first < count; first++) {
        size_t start = taken;
        for (size_t i = first; !is_taken[i]; i = next_edge(sorted, count, sorted[i])) {
            is_taken[i] = true;
            loops->points[taken++] = sorted[i].from;
        }
        if (taken > start) {
            loops->items[loops->count++] = (zs_loop){loops->points + start, taken - start};
        }
    }
    free(sorted);
    free(is_taken);
    return fits;
}

void zs_loops_free(zs_loops *loops) {
    free(loops->items);
    free(loops->points);
    *loops = (zs_loops){0};
}

zs_point2 zs_edge_beside(zs_edge edge, double share, double distance) {
    zs_point2 on_edge = zs_edge_point(edge, share);
    double scale = distance / zs_edge_length(edge);
    return (zs_point2){on_edge.x + scale * (edge.to.y - edge.from.y),
                       on_edge.y + scale * (edge.from.x - edge.to.x)};
}

double zs_edges_length(const zs_edges *edges) {
    double sum = 0;
    for (size_t i = 0; i < edges->count; i++) {
        sum += zs_edge_length(edges->items[i]);
    }
    return sum;
}

double zs_loop_area(zs_loop loop) {
    double sum = 0;
    for (size_t i = 2; i < loop.count; i++) {
        sum += zs_point2_turn(loop.points[0], loop.points[i - 1], loop.points[i]);
    }
    return sum / 2;
}

double zs_edges_area(const zs_edges *edges) {
    double sum = 0;
    for (size_t i = 0; i < edges->count; i++) {
        sum += zs_point2_turn(edges->items[0].from, edges->items[i].from, edges->items[i].to);
    }
    return sum / 2;
}
