#include "engine/model/bounds/probe.h"

#include <stdlib.h>

#include "engine/base/box.h"

// A difference then seldom spans an edge, and still has six good digits.
static const double DIFFERENCES_PER_GRAIN = 256;

bool zs_probe_create(const zs_node *shape, zs_probe *probe, zs_error *error) {
    *probe = (zs_probe){0};
    if (!zs_steps_create(shape, &probe->whole, error)) {
        return false;
    }
    size_t count = probe->whole.count;
    probe->intervals = malloc(count * sizeof *probe->intervals);
    probe->values = malloc(count * sizeof *probe->values);
    return (probe->intervals && probe->values && zs_array_reserve(&probe->pruned, count)) ||
           zs_fail_memory(error);
}

void zs_probe_free(zs_probe *probe) {
    free(probe->whole.items);
    free(probe->pruned.items);
    free(probe->intervals);
    free(probe->values);
}

zs_box zs_probe_focus(zs_probe *probe, zs_vector point, double radius) {
    zs_box box =
        zs_box_grown((zs_box){{point.x, point.y, point.z}, {point.x, point.y, point.z}}, radius);
    probe->spent += probe->whole.count;
    zs_steps_bound(&probe->whole, &box, probe->intervals);
    zs_steps_prune(&probe->whole, probe->intervals, &probe->pruned);
    return box;
}

double zs_probe_step(zs_probe *probe, size_t step, zs_vector point) {
    const zs_steps prefix = {probe->pruned.items, .count = step + 1};
    probe->spent += prefix.count / 2;
    return zs_steps_evaluate(&prefix, (double[]){point.x, point.y, point.z}, probe->values);
}

bool zs_probe_is_flat(const zs_probe *probe, int axis, double grain) {
    return zs_box_side(probe->room, axis) <= 4 * grain;
}

static bool is_inside_either_way(zs_probe *probe, zs_vector point, zs_vector shift) {
    return zs_probe_field(probe, zs_vector_add(point, shift)) < 0 ||
           zs_probe_field(probe, zs_vector_subtract(point, shift)) < 0;
}

bool zs_probe_is_solid(zs_probe *probe, zs_vector point, double value, double grain) {
    if (!(value < 0 && value > -grain)) {
        return value < 0;
    }
    double shifts[3];
    for (int axis = 0; axis < 3; axis++) {
        shifts[axis] = zs_probe_is_flat(probe, axis, grain) ? 0 : grain;
        if (!is_inside_either_way(probe, point,
                                  zs_vector_scale(zs_vector_axis(axis), shifts[axis]))) {
            return false;
        }
    }
    // Where slivers along the axes meet, only the diagonals leave them.
    for (int i = 0; i < 4; i++) {
        zs_vector diagonal = {i & 1 ? shifts[0] : -shifts[0], i & 2 ? shifts[1] : -shifts[1],
                              shifts[2]};
        if (is_inside_either_way(probe, point, diagonal)) {
            return true;
        }
    }
    return false;
}

zs_vector zs_probe_gradient(zs_probe *probe, size_t step, zs_vector point, double value,
                            double grain) {
    double slopes[3];
    for (int axis = 0; axis < 3; axis++) {
        double shift = grain / DIFFERENCES_PER_GRAIN;
        zs_vector direction = zs_vector_axis(axis);
        double beside = zs_probe_step(probe, step, zs_vector_along(point, direction, shift));
        if (value < 0 && !(beside < 0)) { // A formula may be undefined outside its solid.
            shift = -shift;
            beside = zs_probe_step(probe, step, zs_vector_along(point, direction, shift));
        }
        slopes[axis] = (beside - value) / shift;
    }
    return (zs_vector){slopes[0], slopes[1], slopes[2]};
}
