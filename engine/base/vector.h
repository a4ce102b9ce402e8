// Points and directions in double precision, for work on meshes.
#ifndef ZEROSET_BASE_VECTOR_H
#define ZEROSET_BASE_VECTOR_H

#include <math.h>
#include <stddef.h>

typedef struct zs_vector {
    double x, y, z;
} zs_vector;

// Item `index` of an array that holds x, y, z for each item.
static inline zs_vector zs_vector_load(const float *triples, size_t index) {
    return (zs_vector){triples[3 * index], triples[3 * index + 1], triples[3 * index + 2]};
}

static inline void zs_vector_store(float *triples, size_t index, zs_vector a) {
    triples[3 * index] = (float)a.x;
    triples[3 * index + 1] = (float)a.y;
    triples[3 * index + 2] = (float)a.z;
}

// The unit vector along x, y or z.
static inline zs_vector zs_vector_axis(int axis) {
    return (zs_vector){axis == 0, axis == 1, axis == 2};
}

static inline zs_vector zs_vector_from(const double numbers[3]) {
    return (zs_vector){numbers[0], numbers[1], numbers[2]};
}

static inline void zs_vector_to(double numbers[3], zs_vector vector) {
    numbers[0] = vector.x;
    numbers[1] = vector.y;
    numbers[2] = vector.z;
}

static inline zs_vector zs_vector_add(zs_vector a, zs_vector b) {
    return (zs_vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline zs_vector zs_vector_subtract(zs_vector a, zs_vector b) {
    return (zs_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline zs_vector zs_vector_scale(zs_vector a, double factor) {
    return (zs_vector){a.x * factor, a.y * factor, a.z * factor};
}

// The point `distance` times `direction` from `start`.
static inline zs_vector zs_vector_along(zs_vector start, zs_vector direction, double distance) {
    return zs_vector_add(start, zs_vector_scale(direction, distance));
}

// Along each axis. Neither may hold a NaN.
static inline zs_vector zs_vector_min(zs_vector a, zs_vector b) {
    return (zs_vector){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}

static inline zs_vector zs_vector_max(zs_vector a, zs_vector b) {
    return (zs_vector){a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}

static inline double zs_vector_dot(zs_vector a, zs_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// The part of `a` at right angles to a unit vector.
static inline zs_vector zs_vector_across(zs_vector a, zs_vector unit) {
    return zs_vector_along(a, unit, -zs_vector_dot(a, unit));
}

static inline zs_vector zs_vector_cross(zs_vector a, zs_vector b) {
    return (zs_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double zs_vector_length(zs_vector a) {
    return sqrt(zs_vector_dot(a, a));
}

static inline double zs_vector_distance(zs_vector a, zs_vector b) {
    return zs_vector_length(zs_vector_subtract(a, b));
}

// The zero vector when `a` has no direction.
static inline zs_vector zs_vector_unit(zs_vector a) {
    double length = zs_vector_length(a);
    return length > 0 && isfinite(length) ? zs_vector_scale(a, 1 / length) : (zs_vector){0, 0, 0};
}

// A counter-clockwise triangle's normal, twice as long as its area.
static inline zs_vector zs_triangle_normal(zs_vector a, zs_vector b, zs_vector c) {
    return zs_vector_cross(zs_vector_subtract(b, a), zs_vector_subtract(c, a));
}

#endif
