// Reads the field near a patch, as a plane. Places are in cells from the patch's first vertex.
#ifndef ZEROSET_KERNELS_SHARPEN_SIGHTING_H
#define ZEROSET_KERNELS_SHARPEN_SIGHTING_H

#include "engine/model/arithmetic/dual.h"
#include "runtime/kernels/sharpen/bricks.h"
#include "runtime/kernels/sharpen/faces.h"

typedef struct zs_sighting {
    zs_tangent plane; // Where the surface seems to be. The normal is zero if there is no telling.
    float distance;   // From the point that was read. Never NaN.
} zs_sighting;

// The solid is cut off just within the ends of the grid, where the mesher caps it.
ZS_INLINE void zs_cut_off(const zs_brick_grid *grid, const float point[3], zs_sighting *seen) {
    float margin = grid->margin * grid->cell;
    for (unsigned axis = 0; axis < 3; axis++) {
        float below = grid->origin[axis] + margin - point[axis];
        float above = point[axis] - (grid->end[axis] - margin);
        float beyond = below > above ? below : above;
        if (beyond > seen->distance) {
            seen->distance = beyond;
            seen->plane.normal = zs_xyz_scale(zs_xyz_of(axis == 0, axis == 1, axis == 2),
                                              below > above ? -1.0f : 1.0f);
        }
    }
}

ZS_INLINE zs_sighting zs_sight(const zs_sharpening *work, zs_xyz origin, zs_xyz place,
                               zs_dual *registers) {
    zs_xyz at = zs_xyz_along(origin, place, work->grid.cell);
    const float point[3] = {at.x, at.y, at.z};
    zs_tape tape = zs_tape_at(&work->code, &work->grid, &work->map, work->per_cell, point, false);
    zs_dual reading = zs_field_gradient(work->code, tape, point, registers);
    zs_xyz gradient = zs_xyz_of(reading.dx, reading.dy, reading.dz);
    float size = fabsf(gradient.x) + fabsf(gradient.y) + fabsf(gradient.z);
    zs_sighting seen = {{{0, 0, 0}, {0, 0, 0}}, reading.value < 0 ? -ZS_FAR : ZS_FAR};
    if (size > 1e-30f && size < 1e30f && fabsf(reading.value / size) < ZS_FAR) {
        gradient = zs_xyz_scale(gradient, 1 / size);
        float scale = 1 / zs_xyz_length(gradient);
        seen.plane.normal = zs_xyz_scale(gradient, scale);
        seen.distance = reading.value / size * scale;
    }
    zs_cut_off(&work->grid, point, &seen);
    seen.distance *= work->per_cell;
    seen.plane.point =
        zs_xyz_along(zs_offset_between(work, origin, at), seen.plane.normal, -seen.distance);
    return seen;
}

ZS_INLINE zs_xyz zs_fetch_xyz(zs_xyz own, unsigned member) {
    return zs_xyz_of(zs_pair_fetch(own.x, member), zs_pair_fetch(own.y, member),
                     zs_pair_fetch(own.z, member));
}

// The sighting that one of a pair has.
ZS_INLINE zs_sighting zs_fetch_sighting(zs_sighting own, unsigned member) {
    zs_sighting seen = {
        {zs_fetch_xyz(own.plane.point, member), zs_fetch_xyz(own.plane.normal, member)},
        zs_pair_fetch(own.distance, member)};
    return seen;
}

#endif
