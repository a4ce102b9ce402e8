#include "mesh_check.h"

#include <stdlib.h>

#include "adjacency.h"
#include "engine/base/array.h"
#include "engine/base/sets.h"
#include "engine/base/vector.h"
#include "engine/geometry/mesh/position_map.h"

// A triangle's side, seen from the vertex at one end of it.
typedef struct halfedge {
    uint32_t far_vertex;
    uint32_t triangle; // Counted among those at this vertex.
    bool leaves;
} halfedge;

// Scratch space for the triangles around one vertex.
typedef struct one_ring {
    ZS_ARRAY(halfedge) halfedges;
    ZS_ARRAY(uint32_t) fans;
} one_ring;

static int compare_halfedges(const void *a, const void *b) {
    uint32_t left = ((const halfedge *)a)->far_vertex;
    uint32_t right = ((const halfedge *)b)->far_vertex;
    return (left > right) - (left < right);
}

static bool fill_ring(one_ring *around, const zs_mesh *mesh, const uint32_t *corners,
                      size_t count) {
    if (!zs_array_reserve(&around->halfedges, 2 * count) ||
        !zs_array_reserve(&around->fans, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t next = mesh->indices[zs_corner_next(corners[i])];
        uint32_t previous = mesh->indices[zs_corner_previous(corners[i])];
        around->halfedges.items[2 * i] = (halfedge){next, (uint32_t)i, true};
        around->halfedges.items[2 * i + 1] = (halfedge){previous, (uint32_t)i, false};
        around->fans.items[i] = (uint32_t)i;
    }
    around->halfedges.count = 2 * count;
    around->fans.count = count;
    qsort(around->halfedges.items, 2 * count, sizeof(halfedge), compare_halfedges);
    return true;
}

static void check_edge(const halfedge *sides, size_t count, zs_mesh_report *report) {
    report->open_edges += count == 1;
    report->overshared_edges += count > 2;
    report->misdirected_edges += count == 2 && sides[0].leaves == sides[1].leaves;
}

static void check_ring(one_ring *around, size_t vertex, zs_mesh_report *report) {
    const halfedge *halfedges = around->halfedges.items;
    size_t fan_count = around->fans.count;
    for (size_t first = 0, end = 0; first < around->halfedges.count; first = end) {
        for (; end < around->halfedges.count &&
               halfedges[end].far_vertex == halfedges[first].far_vertex;
             end++) {
            fan_count -=
                zs_set_join(around->fans.items, halfedges[first].triangle, halfedges[end].triangle);
        }
        if (halfedges[first].far_vertex > vertex) { // Each edge is judged from its lower end.
            check_edge(halfedges + first, end - first, report);
        }
    }
    report->pinched_vertices += fan_count > 1;
}

static bool check_topology(const zs_mesh *mesh, const zs_adjacency *adjacency,
                           zs_mesh_report *report) {
    one_ring around = {0};
    bool fits = true;
    for (size_t vertex = 0; fits && vertex < mesh->vertex_count; vertex++) {
        uint32_t start = adjacency->starts[vertex];
        size_t count = adjacency->starts[vertex + 1] - start;
        if (count > 0 && (fits = fill_ring(&around, mesh, adjacency->corners + start, count))) {
            check_ring(&around, vertex, report);
        }
    }
    free(around.halfedges.items);
    free(around.fans.items);
    return fits;
}

static bool count_coincident(const zs_mesh *mesh, const zs_adjacency *adjacency,
                             zs_mesh_report *report) {
    zs_position_map seen = {0};
    bool fits = zs_position_map_reserve(&seen, mesh->vertex_count);
    for (uint32_t vertex = 0; fits && vertex < mesh->vertex_count; vertex++) {
        const float *position = mesh->positions + 3 * (size_t)vertex;
        bool in_use = adjacency->starts[vertex] < adjacency->starts[vertex + 1];
        if (in_use && zs_position_equal(position, position)) { // NaN would only slow the map.
            report->coincident_vertices += zs_position_map_find(&seen, position, &(uint32_t){0});
            fits = zs_position_map_add(&seen, position, vertex);
        }
    }
    zs_position_map_free(&seen);
    return fits;
}

static void measure_triangles(const zs_mesh *mesh, zs_mesh_report *report) {
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        zs_vector a = zs_vector_load(mesh->positions, corners[0]);
        zs_vector normal = zs_triangle_normal(a, zs_vector_load(mesh->positions, corners[1]),
                                              zs_vector_load(mesh->positions, corners[2]));
        double area = zs_vector_length(normal) / 2;
        if (area == 0 || !isfinite(area)) {
            report->degenerate_triangles++;
            continue;
        }
        // Cones from a point of the mesh lose no digits far from the origin.
        zs_vector apex = zs_vector_load(mesh->positions, mesh->indices[0]);
        report->volume += zs_vector_dot(zs_vector_subtract(a, apex), normal) / 6;
        report->area += area;
    }
}

bool zs_mesh_check(const zs_mesh *mesh, zs_mesh_report *report, zs_error *error) {
    *report = (zs_mesh_report){0};
    zs_adjacency adjacency;
    if (!zs_adjacency_build(mesh, &adjacency, error)) {
        return false;
    }
    measure_triangles(mesh, report);
    bool fits =
        check_topology(mesh, &adjacency, report) && count_coincident(mesh, &adjacency, report);
    zs_adjacency_free(&adjacency);
    return fits || zs_fail_memory(error);
}

bool zs_mesh_report_valid(const zs_mesh_report *report) {
    return report->open_edges == 0 && report->overshared_edges == 0 &&
           report->misdirected_edges == 0 && report->pinched_vertices == 0 &&
           report->degenerate_triangles == 0 && report->coincident_vertices == 0 &&
           report->volume > 0;
}
