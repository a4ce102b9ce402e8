// One side of the box at a time, as in Sutherland and Hodgman, "Reentrant polygon clipping" (1974).
#include "engine/geometry/sketch/crop.h"

#include <stdlib.h>

#include "engine/geometry/sketch/pen.h"

typedef ZS_ARRAY(zs_point2) points;

void zs_box_add_point2(zs_box *box, zs_point2 point) {
    *box = (zs_box){{fmin(box->low[0], point.x), fmin(box->low[1], point.y)},
                    {fmax(box->high[0], point.x), fmax(box->high[1], point.y)}};
}

zs_box zs_edges_box(const zs_edges *edges, size_t first) {
    zs_box box = zs_box_empty();
    for (size_t i = first; i < edges->count; i++) {
        zs_box_add_point2(&box, edges->items[i].to);
    }
    return box;
}

static double *coordinate(zs_point2 *point, int axis) {
    return axis == 0 ? &point->x : &point->y;
}

// Along a line that is level or upright.
static int compare_points(const void *left, const void *right) {
    const zs_point2 *a = left;
    const zs_point2 *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

// Any pairing gives the same winding numbers. This one has the fewest edges that overlap.
static bool join_in_order(zs_edges *edges, points *exits, points *entries) {
    if (exits->count == 0 || exits->count != entries->count) {
        return true;
    }
    qsort(exits->items, exits->count, sizeof(zs_point2), compare_points);
    qsort(entries->items, entries->count, sizeof(zs_point2), compare_points);
    bool ok = true;
    for (size_t i = 0; ok && i < exits->count; i++) {
        ok = zs_array_push(edges, (zs_edge){exits->items[i], entries->items[i]});
    }
    return ok;
}

// Drops what lies past `bound` along the axis, in the direction of `sign`.
static bool crop_at(zs_edges *edges, size_t first, int axis, double bound, double sign) {
    points exits = {0};
    points entries = {0};
    size_t kept = first;
    bool ok = true;
    for (size_t i = first; ok && i < edges->count; i++) {
        zs_edge edge = edges->items[i];
        double start = sign * (*coordinate(&edge.from, axis) - bound);
        double end = sign * (*coordinate(&edge.to, axis) - bound);
        if ((start > 0) != (end > 0)) {
            zs_point2 crossing = zs_point2_mix(edge.from, edge.to, start / (start - end));
            *coordinate(&crossing, axis) = bound;
            *(end > 0 ? &edge.to : &edge.from) = crossing;
            points *list = end > 0 ? &exits : &entries;
            ok = zs_array_push(list, crossing);
        }
        if (start <= 0 || end <= 0) {
            edges->items[kept++] = edge;
        }
    }
    edges->count = kept;
    ok = ok && join_in_order(edges, &exits, &entries);
    free(exits.items);
    free(entries.items);
    return ok;
}

bool zs_edges_crop(zs_edges *edges, size_t first, const zs_box *box, zs_error *error) {
    for (int axis = 0; axis < 2; axis++) {
        if (!crop_at(edges, first, axis, box->low[axis], -1) ||
            !crop_at(edges, first, axis, box->high[axis], 1)) {
            return zs_fail_memory(error);
        }
    }
    return true;
}
