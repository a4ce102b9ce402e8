// A vertex's normal, from the field's gradient there.
#ifndef ZEROSET_KERNELS_MARCHING_CUBES_NORMALS_H
#define ZEROSET_KERNELS_MARCHING_CUBES_NORMALS_H

#include "engine/model/arithmetic/dual.h"
#include "runtime/kernels/marching_cubes/cells.h"

ZS_INLINE float zs_component(float x, float y, float z, unsigned axis) {
    return axis == 0 ? x : (axis == 1 ? y : z);
}

// Whether a coordinate is as near to the border of the grid as the vertex of a cap is.
ZS_INLINE bool zs_is_at_border(const zs_brick_grid *grid, unsigned axis, float coordinate) {
    float reach = 2 * grid->margin * grid->cell;
    return coordinate - grid->origin[axis] < reach || grid->end[axis] - coordinate < reach;
}

// Always of unit length. On a cap, and where the gradient is no use, it lies along the edge.
ZS_INLINE void zs_vertex_normal(const zs_brick_grid *grid, unsigned vertex_word,
                                const float position[3], zs_dual slope, float normal[3]) {
    unsigned axis = zs_vertex_word_axis(vertex_word);
    float outward = zs_vertex_word_outward(vertex_word);
    float along = zs_component(position[0], position[1], position[2], axis);
    bool on_cap = zs_is_inside(slope.value) && zs_is_at_border(grid, axis, along);
    float size = fabsf(slope.dx) + fabsf(slope.dy) + fabsf(slope.dz);
    if (on_cap || !(size > 1e-30f && size < 1e30f)) {
        for (unsigned i = 0; i < 3; i++) {
            normal[i] = i == axis ? outward : 0.0f;
        }
        return;
    }
    slope = zs_dual_chain(0, slope, 1 / size);
    float scale = 1 / zs_real_length3(slope.dx, slope.dy, slope.dz);
    // On a face that two operands share, the gradient may be that of the one behind it.
    if (zs_component(slope.dx, slope.dy, slope.dz, axis) * scale * outward < -0.3f) {
        scale = -scale;
    }
    // Adding zero turns -0 into 0, on which the back ends would differ.
    normal[0] = slope.dx * scale + 0.0f;
    normal[1] = slope.dy * scale + 0.0f;
    normal[2] = slope.dz * scale + 0.0f;
}

#endif
