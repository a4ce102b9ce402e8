// A direction is a normal in one word, with ten bits for each axis. A settled vertex has its own,
// and its full normal besides. Any other has its brick's, which is within a few degrees of that.
#ifndef ZEROSET_KERNELS_SHARPEN_DIRECTIONS_H
#define ZEROSET_KERNELS_SHARPEN_DIRECTIONS_H

#include "runtime/kernels/sharpen/work.h"

#define ZS_DIRECTION_STEPS 511 // In a length of 1.
#define ZS_SETTLED (1U << 30)

// The chord of ZS_CREASE_COSINE, less what rounding may take from it.
#define ZS_CREASE_STEPS 100

ZS_INLINE unsigned zs_direction_of(const float normal[3]) {
    unsigned direction = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        direction |= (unsigned)fmaf(normal[axis], ZS_DIRECTION_STEPS, ZS_DIRECTION_STEPS + 0.5f)
                     << 10 * axis;
    }
    return direction;
}

ZS_INLINE int zs_direction_part(unsigned direction, unsigned axis) {
    return (int)(direction >> 10 * axis & 0x3ff) - ZS_DIRECTION_STEPS;
}

ZS_INLINE bool zs_directions_differ(unsigned a, unsigned b) {
    int squared = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        int difference = zs_direction_part(a, axis) - zs_direction_part(b, axis);
        squared += difference * difference;
    }
    return squared > ZS_CREASE_STEPS * ZS_CREASE_STEPS;
}

// Of a plain vertex.
ZS_INLINE zs_xyz zs_normal_of(const zs_sharpening *work, unsigned vertex) {
    unsigned direction = work->directions[vertex];
    if (direction & ZS_SETTLED) {
        return zs_xyz_load(work->normals + 3 * (zs_u64)vertex);
    }
    zs_xyz steps =
        zs_xyz_of((float)zs_direction_part(direction, 0), (float)zs_direction_part(direction, 1),
                  (float)zs_direction_part(direction, 2));
    return zs_xyz_unit(steps, steps);
}

#endif
