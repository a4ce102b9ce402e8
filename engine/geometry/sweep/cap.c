// An advancing front. The front is the border of what is left to cut. Each of its edges is joined
// to the visible corner that sees it under the widest angle, which gives the constrained Delaunay
// triangles.
#include "engine/geometry/sweep/cap.h"

#include <math.h>
#include <stdlib.h>

// Exact, since the coordinates have 24 bits on one grid.
static double turn(zs_point2 a, zs_point2 b, zs_point2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool is_same(zs_point2 a, zs_point2 b) {
    return a.x == b.x && a.y == b.y;
}

static bool is_visible(const zs_edges *front, zs_point2 eye, zs_point2 corner) {
    for (size_t i = 0; i < front->count; i++) {
        zs_edge edge = front->items[i];
        if (turn(eye, corner, edge.from) * turn(eye, corner, edge.to) <= 0 &&
            turn(edge.from, edge.to, eye) * turn(edge.from, edge.to, corner) < 0) {
            return false;
        }
    }
    return true;
}

// Tries the corners in a scattered order, so that few improve on the best and need a look.
static const zs_point2 *apex_for(const zs_edges *front, zs_edge base) {
    static const size_t prime_step = 1000000007;
    zs_point2 middle = {(base.from.x + base.to.x) / 2, (base.from.y + base.to.y) / 2};
    const zs_point2 *best = NULL;
    double least_cotangent = INFINITY;
    for (size_t i = 0; i < front->count; i++) {
        const zs_point2 *corner = &front->items[i * prime_step % front->count].from;
        double area = turn(base.from, base.to, *corner);
        double dot = (base.from.x - corner->x) * (base.to.x - corner->x) +
                     (base.from.y - corner->y) * (base.to.y - corner->y);
        if (area > 0 && dot / area < least_cotangent && is_visible(front, middle, *corner)) {
            best = corner;
            least_cotangent = dot / area;
        }
    }
    return best;
}

// A new triangle's side either was on the front, or joins it the other way round.
static bool advance(zs_edges *front, zs_point2 from, zs_point2 to) {
    for (size_t i = 0; i < front->count; i++) {
        if (is_same(front->items[i].from, from) && is_same(front->items[i].to, to)) {
            front->items[i] = front->items[--front->count];
            return true;
        }
    }
    return zs_array_push(front, (zs_edge){to, from});
}

static bool cut_triangle(zs_edges *front, zs_cap *cap, zs_error *error) {
    zs_edge base = front->items[--front->count];
    const zs_point2 *found = apex_for(front, base);
    if (!found) {
        return zs_fail(error, "the profile cannot be cut into triangles");
    }
    zs_point2 apex = *found;
    bool fits = zs_array_push(cap, base.from) && zs_array_push(cap, base.to) &&
                zs_array_push(cap, apex) && advance(front, base.to, apex) &&
                advance(front, apex, base.from);
    return fits || zs_fail_memory(error);
}

bool zs_cap_outline(const zs_edges *edges, const zs_progress *progress, zs_cap *cap,
                    zs_error *error) {
    zs_edges front = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < edges->count; i++) {
        ok = zs_array_push(&front, edges->items[i]) || zs_fail_memory(error);
    }
    while (ok && front.count > 0) {
        ok = zs_progress_report(progress, "sweep", 0, error) && cut_triangle(&front, cap, error);
    }
    free(front.items);
    return ok;
}
