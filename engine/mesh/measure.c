#include "zeroset/mesh_measure.h"

#include <stdlib.h>

#include "zeroset/sets.h"

// Integrates over the tetrahedron between the origin and a triangle. Returns its signed volume.
static double add_cone(zs_gauge *gauge, const zs_vector corners[3]) {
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
    return volume;
}

bool zs_gauge_add(zs_gauge *gauge, const zs_piece *piece, zs_error *error) {
    for (size_t i = 0; i < piece->new_count; i++) {
        if (!zs_array_push(&gauge->volumes, 0) ||
            !zs_array_push(&gauge->shells, (uint32_t)(piece->first_new + i))) {
            return zs_fail_memory(error);
        }
    }
    for (size_t triangle = 0; triangle < piece->mesh.triangle_count; triangle++) {
        zs_vector corners[3];
        uint32_t numbers[3];
        for (int i = 0; i < 3; i++) {
            uint32_t vertex = piece->mesh.indices[3 * triangle + i];
            corners[i] =
                zs_vector_subtract(zs_vector_load(piece->mesh.positions, vertex), gauge->origin);
            numbers[i] = piece->numbers ? piece->numbers[vertex] : vertex;
        }
        gauge->volumes.items[numbers[0]] += add_cone(gauge, corners);
        zs_set_join(gauge->shells.items, numbers[0], numbers[1]);
        zs_set_join(gauge->shells.items, numbers[0], numbers[2]);
    }
    gauge->triangles += piece->mesh.triangle_count;
    return true;
}

static void count_shells(zs_gauge *gauge, zs_mesh_measures *measures) {
    double speck_volume = fmin(gauge->speck_volume, fabs(gauge->volume) / 1000);
    // A set is named by its least member, so going down reaches that last.
    for (size_t vertex = gauge->shells.count; vertex-- > 0;) {
        uint32_t shell = zs_set_find(gauge->shells.items, (uint32_t)vertex);
        if (shell != vertex) {
            gauge->volumes.items[shell] += gauge->volumes.items[vertex];
        } else if (fabs(gauge->volumes.items[shell]) < speck_volume) {
            measures->specks++;
        } else if (gauge->volumes.items[shell] > 0) {
            measures->solids++;
        } else {
            measures->cavities++;
        }
    }
    // By Euler's formula, with three edges for every two triangles.
    uint64_t shells = measures->solids + measures->cavities + measures->specks;
    measures->genus = (2 * shells + gauge->triangles / 2 - gauge->shells.count) / 2;
}

static void find_inertia(const zs_gauge *gauge, zs_mesh_measures *measures) {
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

zs_mesh_measures zs_gauge_finish(zs_gauge *gauge) {
    zs_mesh_measures measures = {.volume = gauge->volume, .area = gauge->area};
    if (gauge->volume != 0) {
        count_shells(gauge, &measures);
        find_inertia(gauge, &measures);
    }
    free(gauge->shells.items);
    free(gauge->volumes.items);
    *gauge = (zs_gauge){0};
    return measures;
}
