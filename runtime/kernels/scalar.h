// Small arithmetic that the passes share.
#ifndef ZEROSET_KERNELS_SCALAR_H
#define ZEROSET_KERNELS_SCALAR_H

#include "runtime/kernels/atomics.h"
#include "runtime/kernels/xyz.h"

// A function that is large, or has many callers. Inlined, it would take long to compile.
#ifdef __CUDACC__
#define ZS_CALLED static __device__ __noinline__
#else
#define ZS_CALLED ZS_OUT_OF_LINE
#endif

// These give `b` when `a` is NaN, on both back ends.
ZS_INLINE float zs_lesser(float a, float b) {
    return a < b ? a : b;
}

ZS_INLINE float zs_greater(float a, float b) {
    return a > b ? a : b;
}

ZS_INLINE float zs_clamped(float value, float low, float high) {
    return zs_lesser(zs_greater(value, low), high);
}

// Scrambles a word. No two words give the same result.
ZS_INLINE unsigned zs_scramble(unsigned word) {
    word = (word ^ word >> 16) * 0x9e3779b1U;
    word = (word ^ word >> 15) * 0x2c9277b5U;
    return word ^ word >> 14;
}

ZS_INLINE zs_xyz zs_xyz_zero(void) {
    return zs_xyz_of(0, 0, 0);
}

ZS_INLINE bool zs_xyz_is_zero(zs_xyz a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
}

ZS_INLINE zs_xyz zs_xyz_between(zs_xyz a, zs_xyz b, float part) {
    return zs_xyz_along(a, zs_xyz_subtract(b, a), part);
}

ZS_INLINE float zs_xyz_distance(zs_xyz a, zs_xyz b) {
    return zs_xyz_length(zs_xyz_subtract(a, b));
}

// The point of a triangle with these weights for its second and third corners.
ZS_INLINE zs_xyz zs_triangle_point(const zs_xyz corners[3], float u, float v) {
    zs_xyz offset = zs_xyz_scale(zs_xyz_subtract(corners[1], corners[0]), u);
    return zs_xyz_add(corners[0], zs_xyz_along(offset, zs_xyz_subtract(corners[2], corners[0]), v));
}

// For sums in which float32 would cancel to noise.
typedef struct zs_xyz64 {
    double x, y, z;
} zs_xyz64;

ZS_INLINE zs_xyz64 zs_xyz64_of(double x, double y, double z) {
    zs_xyz64 result = {x, y, z};
    return result;
}

ZS_INLINE zs_xyz64 zs_xyz64_difference(zs_xyz a, zs_xyz b) {
    return zs_xyz64_of((double)a.x - b.x, (double)a.y - b.y, (double)a.z - b.z);
}

ZS_INLINE zs_xyz64 zs_xyz64_along(zs_xyz64 a, zs_xyz64 b, double factor) {
    return zs_xyz64_of(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

ZS_INLINE double zs_xyz64_dot(zs_xyz64 a, zs_xyz64 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ZS_INLINE zs_xyz64 zs_xyz64_cross(zs_xyz64 a, zs_xyz64 b) {
    return zs_xyz64_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

typedef struct zs_triangle_shape {
    zs_xyz normal; // Zero if it has no area.
    float longest; // Edge.
    float height;  // Over that edge.
} zs_triangle_shape;

ZS_INLINE zs_triangle_shape zs_shape_of(zs_xyz a, zs_xyz b, zs_xyz c) {
    zs_xyz64 u = zs_xyz64_difference(b, a);
    zs_xyz64 v = zs_xyz64_difference(c, a);
    zs_xyz64 w = zs_xyz64_along(v, u, -1);
    zs_xyz64 normal = zs_xyz64_cross(u, v);
    double size = sqrt(zs_xyz64_dot(normal, normal));
    float longest =
        sqrtf(zs_greater((float)zs_xyz64_dot(u, u),
                         zs_greater((float)zs_xyz64_dot(v, v), (float)zs_xyz64_dot(w, w))));
    double scale = size > 0 ? 1 / size : 0;
    zs_triangle_shape shape = {
        zs_xyz_of((float)(normal.x * scale), (float)(normal.y * scale), (float)(normal.z * scale)),
        longest, size > 0 ? (float)size / longest : 0};
    return shape;
}

ZS_INLINE float zs_segment_distance(zs_xyz point, zs_xyz a, zs_xyz b) {
    zs_xyz along = zs_xyz_subtract(b, a);
    zs_xyz offset = zs_xyz_subtract(point, a);
    float part = zs_clamped(zs_xyz_dot(offset, along) / zs_xyz_dot(along, along), 0, 1);
    return zs_xyz_length(zs_xyz_along(offset, along, -part));
}

ZS_CALLED float zs_triangle_distance(zs_xyz point, zs_xyz a, zs_xyz b, zs_xyz c) {
    zs_xyz64 to_a = zs_xyz64_difference(a, point);
    zs_xyz64 to_b = zs_xyz64_difference(b, point);
    zs_xyz64 to_c = zs_xyz64_difference(c, point);
    zs_xyz64 normal = zs_xyz64_cross(zs_xyz64_difference(b, a), zs_xyz64_difference(c, a));
    if (zs_xyz64_dot(normal, zs_xyz64_cross(to_a, to_b)) > 0 &&
        zs_xyz64_dot(normal, zs_xyz64_cross(to_b, to_c)) > 0 &&
        zs_xyz64_dot(normal, zs_xyz64_cross(to_c, to_a)) > 0) {
        return (float)(fabs(zs_xyz64_dot(normal, to_a)) / sqrt(zs_xyz64_dot(normal, normal)));
    }
    return zs_lesser(zs_segment_distance(point, a, b),
                     zs_lesser(zs_segment_distance(point, b, c), zs_segment_distance(point, c, a)));
}

#endif
