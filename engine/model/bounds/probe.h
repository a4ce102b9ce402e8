// Reads a shape's field in one small box after another, and counts the work.
#ifndef ZEROSET_MODEL_BOUNDS_PROBE_H
#define ZEROSET_MODEL_BOUNDS_PROBE_H

#include "engine/base/vector.h"
#include "engine/model/evaluate/intervals.h"
#include "engine/model/evaluate/reference.h"

typedef struct zs_probe {
    zs_steps whole;
    zs_steps pruned; // Gives the field within the box that it was last pruned to.
    zs_step_intervals *intervals;
    zs_step_value *values;
    const zs_box *room; // Holds the solid. The caller sets it.
    size_t spent;       // The steps evaluated. One on a point counts half as much as one on a box.
} zs_probe;

// The caller frees the probe, even after a failure.
bool zs_probe_create(const zs_node *shape, zs_probe *probe, zs_error *error);
void zs_probe_free(zs_probe *probe);

// Prunes the whole list to the cube that reaches `radius` from the point, and returns that cube.
zs_box zs_probe_focus(zs_probe *probe, zs_vector point, double radius);

// The value of one step of the pruned list.
double zs_probe_step(zs_probe *probe, size_t step, zs_vector point);

static inline double zs_probe_field(zs_probe *probe, zs_vector point) {
    return zs_probe_step(probe, probe->pruned.count - 1, point);
}

// Whether the whole solid is about as thin as `grain` along the axis, as a 2D shape's is.
bool zs_probe_is_flat(const zs_probe *probe, int axis, double grain);

// Whether a point with this value of the field is inside, and not in a sliver thinner than `grain`.
bool zs_probe_is_solid(zs_probe *probe, zs_vector point, double value, double grain);

// The gradient of a step whose value at the point is `value`, by differences far finer than
// `grain`.
zs_vector zs_probe_gradient(zs_probe *probe, size_t step, zs_vector point, double value,
                            double grain);

#endif
