// Points, directions and rays in float32, for both back ends.
#ifndef ZEROSET_TRACE_RAY_H
#define ZEROSET_TRACE_RAY_H

#include "zeroset/arithmetic/real.h"

typedef struct zs_xyz {
    float x, y, z;
} zs_xyz;

typedef struct zs_ray {
    zs_xyz origin;
    zs_xyz direction; // A unit vector.
} zs_ray;

// The part of a ray from `enter` to `leave`, which is empty unless they are in that order.
typedef struct zs_span {
    float enter;
    float leave;
    zs_xyz face; // The outward normal of the plane that it enters by, or zero.
} zs_span;

ZS_INLINE zs_xyz zs_xyz_of(float x, float y, float z) {
    zs_xyz result = {x, y, z};
    return result;
}

ZS_INLINE zs_xyz zs_xyz_load(const float triple[3]) {
    return zs_xyz_of(triple[0], triple[1], triple[2]);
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

// `otherwise` when `a` has no direction.
ZS_INLINE zs_xyz zs_xyz_unit(zs_xyz a, zs_xyz otherwise) {
    float length = sqrtf(zs_xyz_dot(a, a));
    return length > 0 && length < ZS_INFINITY ? zs_xyz_scale(a, 1 / length) : otherwise;
}

ZS_INLINE zs_xyz zs_ray_at(zs_ray ray, float distance) {
    return zs_xyz_along(ray.origin, ray.direction, distance);
}

// Keeps the part of the span where dot(normal, point) <= offset.
ZS_INLINE zs_span zs_span_clip(zs_span span, zs_ray ray, zs_xyz normal, float offset) {
    float room = offset - zs_xyz_dot(normal, ray.origin);
    float rate = zs_xyz_dot(normal, ray.direction);
    if (rate > 0) {
        span.leave = zs_real_min(span.leave, room / rate);
    } else if (rate < 0 && room / rate > span.enter) {
        span.enter = room / rate;
        span.face = normal;
    } else if (rate == 0 && room < 0) {
        span.leave = -ZS_INFINITY;
    }
    return span;
}

#endif
