#include "engine/geometry/mesh/measure.h"

#include <stdlib.h>

#include "engine/base/sets.h"

// Integrates over the tetrahedron between the origin and a triangle.
static void add_cone(zs_moments *gauge, const zs_vector corners[3]) {
    zs_vector normal = zs_triangle_normal(corners[0], corners[1], corners[2]);
    double volume = zs_vector_dot(corners[0], normal) / 6;
    zs_vector sum = zs_vector_add(corners[0], zs_vector_add(corners[1], corners[2]));
    const double terms[4][3] = {{sum.x, sum.y, sum.z},
                                {corners[0].x, corners[0].y, corners[0].z},
                                {corners[1].x, corners[1].y, corners[1].z},
                                {corners[2].x, corners[2].y, corners[2].z}};
    for (int row = 0; row < 3; row++) {
        gauge->first_moments[row] += volume / 4 * terms[0][row];
        for (int column = 0; column < 3; column++) {
            double products = 0;
            for (int term = 0; term < 4; term++) {
                products += terms[term][row] * terms[term][column];
            }
            gauge->second_moments[row][column] += volume / 20 * products;
        }
    }
    gauge->area += zs_vector_length(normal) / 2;
    gauge->volume += volume;
}

static void load_corners(const zs_mesh *mesh, size_t triangle, zs_vector origin,
                         zs_vector corners[3]) {
    for (size_t i = 0; i < 3; i++) {
        corners[i] = zs_vector_subtract(
            zs_vector_load(mesh->positions, mesh->indices[3 * triangle + i]), origin);
    }
}

void zs_moments_add(zs_moments *gauge, const zs_mesh *piece) {
    for (size_t triangle = 0; triangle < piece->triangle_count; triangle++) {
        zs_vector corners[3];
        load_corners(piece, triangle, gauge->origin, corners);
        add_cone(gauge, corners);
    }
}

static void find_inertia(const zs_moments *gauge, zs_mesh_measures *measures) {
    const double origin[3] = {gauge->origin.x, gauge->origin.y, gauge->origin.z};
    double trace = 0;
    for (int row = 0; row < 3; row++) {
        double offset = gauge->first_moments[row] / gauge->volume;
        measures->centroid[row] = origin[row] + offset;
        for (int column = 0; column < 3; column++) {
            measures->inertia[row][column] =
                offset * gauge->first_moments[column] - gauge->second_moments[row][column];
        }
        trace -= measures->inertia[row][row];
    }
    for (int axis = 0; axis < 3; axis++) {
        measures->inertia[axis][axis] += trace;
    }
}

zs_mesh_measures zs_moments_read(const zs_moments *gauge) {
    zs_mesh_measures measures = {.volume = gauge->volume, .area = gauge->area};
    if (gauge->volume != 0) {
        find_inertia(gauge, &measures);
    }
    return measures;
}

// `shells` and `volumes` have an item for each vertex, and the volumes start at zero.
static zs_topology count_shells(const zs_mesh *mesh, uint32_t *shells, double *volumes) {
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        shells[vertex] = vertex;
    }
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner += 3) {
        zs_set_join(shells, mesh->indices[corner], mesh->indices[corner + 1]);
        zs_set_join(shells, mesh->indices[corner], mesh->indices[corner + 2]);
    }
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        // A shell is measured from a vertex of its own, so that a tiny one keeps its sign.
        uint32_t shell = zs_set_find(shells, mesh->indices[3 * triangle]);
        zs_vector corners[3];
        load_corners(mesh, triangle, zs_vector_load(mesh->positions, shell), corners);
        volumes[shell] += zs_vector_dot(corners[0], zs_vector_cross(corners[1], corners[2]));
    }
    zs_topology found = {0};
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (shells[vertex] == vertex) {
            ++*(volumes[vertex] > 0 ? &found.solids : &found.cavities);
        }
    }
    // By Euler's formula, with three edges for every two triangles.
    found.genus =
        (2 * (found.solids + found.cavities) + mesh->triangle_count / 2 - mesh->vertex_count) / 2;
    return found;
}

bool zs_mesh_topology(const zs_mesh *mesh, zs_topology *topology, zs_error *error) {
    uint32_t *shells = calloc(mesh->vertex_count + 1, sizeof *shells);
    double *volumes = calloc(mesh->vertex_count + 1, sizeof *volumes);
    bool fits = shells && volumes;
    if (fits) {
        *topology = count_shells(mesh, shells, volumes);
    }
    free(shells);
    free(volumes);
    return fits || zs_fail_memory(error);
}
