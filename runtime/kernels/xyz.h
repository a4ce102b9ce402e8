// Points and directions in float32, for both back ends.
#ifndef ZEROSET_KERNELS_XYZ_H
#define ZEROSET_KERNELS_XYZ_H

#include "engine/model/arithmetic/real.h"

typedef struct zs_xyz {
    float x, y, z;
} zs_xyz;

ZS_INLINE zs_xyz zs_xyz_of(float x, float y, float z) {
    zs_xyz result = {x, y, z};
    return result;
}

ZS_INLINE zs_xyz zs_xyz_load(const float triple[3]) {
    return zs_xyz_of(triple[0], triple[1], triple[2]);
}

ZS_INLINE void zs_xyz_store(float triple[3], zs_xyz a) {
    triple[0] = a.x;
    triple[1] = a.y;
    triple[2] = a.z;
}

ZS_INLINE zs_xyz zs_xyz_add(zs_xyz a, zs_xyz b) {
    return zs_xyz_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

ZS_INLINE zs_xyz zs_xyz_subtract(zs_xyz a, zs_xyz b) {
    return zs_xyz_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

ZS_INLINE zs_xyz zs_xyz_scale(zs_xyz a, float factor) {
    return zs_xyz_of(a.x * factor, a.y * factor, a.z * factor);
}

// a + b * factor
ZS_INLINE zs_xyz zs_xyz_along(zs_xyz a, zs_xyz b, float factor) {
    return zs_xyz_of(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

ZS_INLINE float zs_xyz_dot(zs_xyz a, zs_xyz b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ZS_INLINE zs_xyz zs_xyz_cross(zs_xyz a, zs_xyz b) {
    return zs_xyz_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

ZS_INLINE float zs_xyz_length(zs_xyz a) {
    return sqrtf(zs_xyz_dot(a, a));
}

// `otherwise` when `a` has no direction.
ZS_INLINE zs_xyz zs_xyz_unit(zs_xyz a, zs_xyz otherwise) {
    float length = zs_xyz_length(a);
    return length > 0 && length < ZS_INFINITY ? zs_xyz_scale(a, 1 / length) : otherwise;
}

#endif
