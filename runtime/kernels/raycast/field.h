// The field's value, gradient and range within a brick.
#ifndef ZEROSET_KERNELS_RAYCAST_FIELD_H
#define ZEROSET_KERNELS_RAYCAST_FIELD_H

#include "runtime/kernels/raycast/terrain.h"

// Each back end defines these three: see cpu/picture_kernels.c and cuda/device/terrain.cuh.
ZS_INLINE float zs_tape_value(const zs_terrain *terrain, zs_tape tape, zs_xyz point);
ZS_INLINE zs_dual zs_tape_gradient(const zs_terrain *terrain, zs_tape tape, zs_xyz point);
// The box is in the first three registers.
ZS_INLINE zs_interval zs_tape_range(const zs_terrain *terrain, zs_tape tape,
                                    zs_interval *registers);

// Whether the field may be negative in this block of a brick.
ZS_INLINE bool zs_survey_block(const zs_terrain *terrain, unsigned brick, unsigned block,
                               zs_interval *registers, unsigned stride) {
    const zs_lattice *lattice = &terrain->lattice;
    zs_region region = terrain->map.bricks[brick];
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned first =
            zs_first_sample(lattice, region, axis) + (block >> 2 * axis & 3) * ZS_BLOCK_CELLS;
        float low = zs_sample_coordinate(lattice, axis, first);
        float high = zs_sample_coordinate(lattice, axis, first + ZS_BLOCK_CELLS);
        registers[axis * stride] = zs_interval_make(low, high, 0);
    }
    return !(zs_tape_range(terrain, zs_region_tape(region), registers).low >= 0);
}

// In cells.
ZS_INLINE float zs_terrain_value(const zs_terrain *terrain, unsigned brick, zs_xyz place) {
    zs_xyz point = zs_terrain_point(terrain, place);
    return zs_tape_value(terrain, zs_terrain_tape(terrain, brick), point) / terrain->lattice.cell;
}

ZS_INLINE zs_xyz zs_terrain_gradient(const zs_terrain *terrain, unsigned brick, zs_xyz place) {
    zs_xyz point = zs_terrain_point(terrain, place);
    zs_dual slope = zs_tape_gradient(terrain, zs_terrain_tape(terrain, brick), point);
    return zs_xyz_of(slope.dx, slope.dy, slope.dz);
}

#endif
