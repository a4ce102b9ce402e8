// Rays in float32, for both back ends.
#ifndef ZEROSET_KERNELS_RAYCAST_RAY_H
#define ZEROSET_KERNELS_RAYCAST_RAY_H

#include "runtime/kernels/xyz.h"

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
