#include "engine/geometry/mesh/measure.h"

#include <stdlib.h>

#include "engine/base/sets.h"

// By the divergence theorem: integrates over the tetrahedron between the origin and a triangle.
static void add_cone(zs_moments *moments, const zs_vector corners[3]) {
    zs_vector normal = zs_triangle_normal(corners[0], corners[1], corners[2]);
    double volume = zs_vector_dot(corners[0], normal) / 6;
    zs_vector sum = zs_vector_add(corners[0], zs_vector_add(corners[1], corners[2]));
    const double terms[4][3] = {{sum.x, sum.y, sum.z},
                                {corners[0].x, corners[0].y, corners[0].z},
                                {corners[1].x, corners[1].y, corners[1].z},
                                {corners[2].x, corners[2].y, corners[2].z}};
    for (int row = 0; row < 3; row++) {
        moments->first_moments[row] += volume / 4 * terms[0][row];
        for (int column = 0; column < 3; column++) {
            double products = 0;
            for (int term = 0; term < 4; term++) {
                products += terms[term][row] * terms[term][column];
            }
            moments->second_moments[row][column] += volume / 20 * products;
        }
    }
    moments->area += zs_vector_length(normal) / 2;
    moments->volume += volume;
}

static void load_corners(const zs_mesh *mesh, size_t triangle, zs_vector origin,
                         zs_vector corners[3]) {
    for (size_t i = 0; i < 3; i++) {
        corners[i] = zs_vector_subtract(
            zs_vector_load(mesh->positions, mesh->indices[3 * triangle + i]), origin);
    }
}

void zs_moments_add(zs_moments *moments, const zs_mesh *piece) {
    for (size_t triangle = 0; triangle < piece->triangle_count; triangle++) {
        zs_vector corners[3];
        load_corners(piece, triangle, moments->origin, corners);
        add_cone(moments, corners);
    }
}

static void find_inertia(const zs_moments *moments, zs_mesh_measures *measures) {
    const double origin[3] = {moments->origin.x, moments->origin.y, moments->origin.z};
    double trace = 0;
    for (int row = 0; row < 3; row++) {
        double offset = moments->first_moments[row] / moments->volume;
        measures->centroid[row] = origin[row] + offset;
        for (int column = 0; column < 3; column++) {
            measures->inertia[row][column] =
                offset * moments->first_moments[column] - moments->second_moments[row][column];
        }
        trace -= measures->inertia[row][row];
    }
    for (int axis = 0; axis < 3; axis++) {
        measures->inertia[axis][axis] += trace;
    }
}

zs_mesh_measures zs_moments_read(const zs_moments *moments) {
    zs_mesh_measures measures = {.volume = moments->volume, .area = moments->area};
    if (moments->volume != 0) {
        find_inertia(moments, &measures);
    }
    return measures;
}

bool zs_shells_add(zs_shells *shells, const zs_mesh *piece, const uint32_t *numbers,
                   size_t new_count, zs_error *error) {
    size_t count = shells->sets.count + new_count;
    if (!zs_array_reserve(&shells->sets, count + 1) ||
        !zs_array_reserve(&shells->volumes, count + 1)) {
        return zs_fail_memory(error);
    }
    if (shells->triangles == 0 && piece->vertex_count > 0) {
        shells->origin = zs_vector_load(piece->positions, 0);
    }
    uint32_t *sets = shells->sets.items;
    for (size_t vertex = shells->sets.count; vertex < count; vertex++) {
        sets[vertex] = (uint32_t)vertex;
        shells->volumes.items[vertex] = 0;
    }
    shells->sets.count = shells->volumes.count = count;
    shells->triangles += piece->triangle_count;
    for (size_t triangle = 0; triangle < piece->triangle_count; triangle++) {
        uint32_t own[3];
        for (size_t i = 0; i < 3; i++) {
            uint32_t index = piece->indices[3 * triangle + i];
            own[i] = numbers ? numbers[index] : index;
        }
        for (size_t i = 1; i < 3; i++) {
            if (sets[own[0]] != sets[own[i]]) {
                zs_set_join(sets, own[0], own[i]);
            }
        }
        // The normal comes of short sides, so even a tiny shell far from the origin keeps its sign.
        zs_vector corners[3];
        load_corners(piece, triangle, shells->origin, corners);
        shells->volumes.items[own[0]] +=
            zs_vector_dot(corners[0], zs_triangle_normal(corners[0], corners[1], corners[2]));
    }
    return true;
}

zs_topology zs_shells_finish(zs_shells *shells) {
    zs_topology found = {.least_volume = INFINITY};
    double *volumes = shells->volumes.items;
    // A vertex's parent has a lower number, so each sum is whole by the time that it is read.
    for (size_t vertex = shells->sets.count; vertex-- > 0;) {
        uint32_t parent = shells->sets.items[vertex];
        if (parent != vertex) {
            volumes[parent] += volumes[vertex];
        } else {
            ++*(volumes[vertex] > 0 ? &found.solids : &found.cavities);
            found.least_volume = fmin(found.least_volume, fabs(volumes[vertex]) / 6);
        }
    }
    // By Euler's formula, with three edges for every two triangles.
    found.genus =
        (2 * (found.solids + found.cavities) + shells->triangles / 2 - shells->sets.count) / 2;
    free(shells->sets.items);
    free(volumes);
    *shells = (zs_shells){0};
    return found;
}
