// A vertex's normal, from the field's gradient there.
#ifndef ZEROSET_SHARED_NORMALS_H
#define ZEROSET_SHARED_NORMALS_H

#include "shared/cells.h"
#include "zeroset/arithmetic/dual.h"

// 1 if the outside of a vertex's edge is its upper end, and otherwise -1.
ZS_INLINE float zs_vertex_outward(zs_brick_surface surface, unsigned vertex_word) {
    const unsigned *cells = surface.record + ZS_RECORD_ROW_WORDS + surface.vertex_count;
    unsigned place = zs_cell_word(vertex_word & 0x1ff, 0);
    for (unsigned i = 0; i < surface.cell_count; i++) {
        if (zs_cell_word_place(cells[i]) == place) {
            return zs_cell_word_pattern(cells[i]) & 1 ? 1.0f : -1.0f;
        }
    }
    return 1;
}

// Which way a cap faces along `axis` at this coordinate, or 0 if no cap is there.
ZS_INLINE float zs_cap_facing(const zs_lattice *lattice, unsigned axis, float coordinate) {
    float reach = 2 * lattice->margin * lattice->cell;
    if (coordinate - lattice->origin[axis] < reach) {
        return -1;
    }
    return lattice->end[axis] - coordinate < reach ? 1.0f : 0.0f;
}

// Always of unit length. On a cap, and where the gradient is no use, it lies along the edge.
ZS_INLINE void zs_vertex_normal(const zs_lattice *lattice, zs_brick_surface surface,
                                unsigned vertex_word, const float position[3], zs_dual slope,
                                float normal[3]) {
    unsigned axis = zs_vertex_word_axis(vertex_word);
    float along = axis == 0 ? position[0] : (axis == 1 ? position[1] : position[2]);
    float facing = zs_is_inside(slope.value) ? zs_cap_facing(lattice, axis, along) : 0.0f;
    float size = fabsf(slope.dx) + fabsf(slope.dy) + fabsf(slope.dz);
    if (facing == 0 && size > 1e-30f && size < 1e30f) {
        float shrink = 1 / size;
        slope = zs_dual_chain(0, slope, shrink);
        float scale = 1 / zs_real_length3(slope.dx, slope.dy, slope.dz);
        // Adding zero turns -0 into 0, on which the back ends would differ.
        normal[0] = slope.dx * scale + 0.0f;
        normal[1] = slope.dy * scale + 0.0f;
        normal[2] = slope.dz * scale + 0.0f;
        return;
    }
    facing = facing == 0 ? zs_vertex_outward(surface, vertex_word) : facing;
    for (unsigned i = 0; i < 3; i++) {
        normal[i] = i == axis ? facing : 0.0f;
    }
}

#endif
