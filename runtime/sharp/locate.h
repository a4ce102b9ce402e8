// From a point to its brick, and from a vertex to its normal.
#ifndef ZEROSET_SHARP_LOCATE_H
#define ZEROSET_SHARP_LOCATE_H

#include "sharp/work.h"

// The layer of bricks that holds a coordinate, or ZS_NONE. Comparing floats makes it exact.
ZS_INLINE unsigned zs_layer_at(const zs_sharpening *work, unsigned axis, float coordinate) {
    const zs_lattice *lattice = &work->lattice;
    if (!(coordinate >= lattice->origin[axis] && coordinate < lattice->end[axis])) {
        return ZS_NONE;
    }
    float cells = (coordinate - lattice->origin[axis]) * work->mender.draft.per_cell;
    unsigned nearest = (unsigned)(cells * (1.0f / ZS_BRICK_CELLS) + 0.5f);
    return nearest - (zs_sample_coordinate(lattice, axis, nearest * ZS_BRICK_CELLS) > coordinate);
}

// The rank of the brick that holds a point, and would own a vertex there; or ZS_NONE.
ZS_INLINE unsigned zs_brick_at(const zs_sharpening *work, zs_xyz point) {
    const zs_lattice *lattice = &work->lattice;
    unsigned x = zs_layer_at(work, 0, point.x);
    unsigned y = zs_layer_at(work, 1, point.y);
    unsigned z = zs_layer_at(work, 2, point.z) - lattice->first_layer;
    return zs_lattice_holds(lattice, x, y, z)
               ? zs_brick_rank(&work->map, zs_brick_number(lattice, x, y, z))
               : ZS_NONE;
}

// Only the vertices of suspect bricks have had their own normals read.
ZS_INLINE zs_xyz zs_normal_of(const zs_sharpening *work, unsigned vertex) {
    zs_screened_brick owner = work->screened[zs_brick_at(work, zs_mesh_position(work, vertex))];
    return owner.is_suspect ? zs_xyz_load(work->normals + 3 * (zs_u64)vertex)
                            : zs_xyz_load(owner.normal);
}

#endif
