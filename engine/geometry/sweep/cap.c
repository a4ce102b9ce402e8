// Each hole is joined to the loop on its right by a bridge, which is an edge in each direction.
// That leaves one face for each island, for ear clipping. The bridges are those of Eberly's
// "Triangulation by Ear Clipping". No two of them cross, so they can be found in any order.
#include "engine/geometry/sweep/cap.h"

#include <stdlib.h>

#include "engine/geometry/mesh/polygon.h"
#include "engine/geometry/sketch/border.h"
#include "engine/geometry/sketch/loops.h"
#include "engine/geometry/tables/bvh.h"
#include "engine/geometry/tables/outline.h"

// The first edge that a ray along X meets from inside. Such an edge rises.
static zs_edge edge_on_right(const float *table, zs_point2 start) {
    zs_triple low = {(float)start.x, (float)start.y, 0};
    zs_triple high = {INFINITY, low.y, 0};
    zs_edge found = {start, start};
    double nearest = INFINITY;
    for (unsigned leaf = 0; (leaf = zs_box_walk_next(table, leaf, low, high));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            zs_edge edge = zs_table_edge(table, i);
            double area = zs_point2_turn(edge.from, edge.to, start);
            if (area > 0 && edge.from.y <= start.y && start.y <= edge.to.y &&
                area < nearest * (edge.to.y - edge.from.y)) {
                nearest = area / (edge.to.y - edge.from.y);
                found = edge;
                high.x = (float)(start.x + nearest);
            }
        }
    }
    return found;
}

// A corner that `start` can see: the right end of the edge that its ray meets, or else whichever
// corner between that and the ray makes the least angle with the ray.
static zs_point2 visible_corner(const float *table, zs_point2 start) {
    zs_edge wall = edge_on_right(table, start);
    if (wall.from.y == start.y || wall.to.y == start.y) {
        return wall.from.y == start.y ? wall.from : wall.to;
    }
    zs_point2 best = wall.from.x > wall.to.x ? wall.from : wall.to;
    double side = best.y > start.y ? 1 : -1;
    zs_triple low = {(float)start.x, (float)fmin(start.y, best.y), 0};
    zs_triple high = {(float)best.x, (float)fmax(start.y, best.y), 0};
    for (unsigned leaf = 0; (leaf = zs_box_walk_next(table, leaf, low, high));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            zs_point2 p = zs_table_edge(table, i).from;
            double gain = side * zs_point2_turn(start, p, best);
            if (p.x > start.x && side * (p.y - start.y) >= 0 &&
                zs_point2_turn(wall.from, wall.to, p) > 0 &&
                (gain > 0 || (gain == 0 && p.x < best.x))) {
                best = p;
                low.y = (float)fmin(start.y, best.y);
                high.y = (float)fmax(start.y, best.y);
            }
        }
    }
    return best;
}

static bool add_bridge(const float *table, zs_loop hole, zs_edges *edges) {
    zs_point2 start = hole.points[0];
    for (size_t i = 1; i < hole.count; i++) {
        start = hole.points[i].x > start.x ? hole.points[i] : start;
    }
    zs_point2 end = visible_corner(table, start);
    return zs_array_push(edges, (zs_edge){start, end}) &&
           zs_array_push(edges, (zs_edge){end, start});
}

static bool trace_faces(const zs_edges *edges, zs_loops *faces, zs_error *error) {
    zs_table_builder table = {0};
    zs_loops loops = {0};
    zs_edges bridged = {0};
    bool ok = zs_outline_table(edges, &table, error);
    bool fits = ok && zs_edges_trace(edges, &loops);
    for (size_t i = 0; fits && i < edges->count; i++) {
        fits = zs_array_push(&bridged, edges->items[i]);
    }
    for (size_t i = 0; fits && i < loops.count; i++) {
        fits =
            zs_loop_area(loops.items[i]) > 0 || add_bridge(table.numbers, loops.items[i], &bridged);
    }
    fits = fits && zs_edges_trace(&bridged, faces);
    free(table.numbers);
    free(bridged.items);
    zs_loops_free(&loops);
    return ok && (fits || zs_fail_memory(error));
}

static bool add_fan(zs_loop face, zs_soup *cap, zs_fan *fan) {
    *fan = (zs_fan){(uint32_t)(cap->corners.count / 3), (uint32_t)face.count};
    uint32_t first = zs_soup_vertices(cap);
    bool fits = true;
    for (uint32_t i = 0; fits && i < face.count; i++) {
        fits = zs_soup_add_vertex(cap, (zs_vector){face.points[i].x, face.points[i].y, 0}) &&
               (i < 2 || zs_soup_add_triangle(cap, first, first + i - 1, first + i));
    }
    return fits;
}

bool zs_cap_outline(const zs_edges *edges, const zs_progress *progress, zs_soup *cap,
                    zs_error *error) {
    zs_loops faces = {0};
    bool ok = trace_faces(edges, &faces, error);
    zs_fan *fans = calloc(faces.count + 1, sizeof *fans);
    for (size_t i = 0; ok && i < faces.count; i++) {
        ok = (fans && add_fan(faces.items[i], cap, &fans[i])) || zs_fail_memory(error);
    }
    ok = ok && zs_soup_recut_fans(cap, fans, faces.count, progress, error);
    free(fans);
    zs_loops_free(&faces);
    return ok;
}

bool zs_soup_add_cap(zs_soup *soup, const zs_soup *cap, const zs_placement *plane,
                     bool is_flipped) {
    uint32_t first = zs_soup_vertices(soup);
    bool fits = true;
    for (uint32_t i = 0; fits && i < zs_soup_vertices(cap); i++) {
        zs_vector p = zs_soup_position(cap, i);
        fits = zs_soup_add_vertex(soup, zs_placement_point(plane, (zs_point2){p.x, p.y}));
    }
    for (size_t i = 0; fits && i < cap->corners.count; i += 3) {
        const uint32_t *own = cap->corners.items + i;
        fits = zs_soup_add_facet(soup, first + own[is_flipped], first + own[!is_flipped],
                                 first + own[2]);
    }
    return fits;
}
