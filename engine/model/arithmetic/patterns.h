// The functions behind threads, strut lattices and noise, in all three forms.
#ifndef ZEROSET_ARITHMETIC_PATTERNS_H
#define ZEROSET_ARITHMETIC_PATTERNS_H

#include "engine/model/arithmetic/dual.h"
#include "engine/model/arithmetic/interval.h"

// The distance to the nearest whole number.
ZS_INLINE float zs_real_zigzag(float a) {
    float size = fabsf(a);
    return 0.5f - fabsf(size - floorf(size) - 0.5f);
}

ZS_INLINE zs_interval zs_interval_zigzag(zs_interval a) {
    if (a.nan || !(a.low > -4e6f && a.high < 4e6f)) {
        return zs_interval_make(0, 0.5f, a.nan);
    }
    float first = zs_real_zigzag(a.low);
    float last = zs_real_zigzag(a.high);
    bool has_trough = floorf(a.high) >= a.low;
    bool has_crest = floorf(a.high + 0.5f) - 0.5f >= a.low;
    return zs_interval_make(has_trough ? 0 : zs_real_min(first, last),
                            has_crest ? 0.5f : zs_real_max(first, last), 0);
}

ZS_INLINE zs_dual zs_dual_zigzag(zs_dual a) {
    return zs_dual_chain(zs_real_zigzag(a.value), a,
                         a.value - floorf(a.value) < 0.5f ? 1.0f : -1.0f);
}

// Noise repeats after this many cells, which keeps a cell's number within an int.
#define ZS_NOISE_PERIOD 65536

// Three random bytes for a corner of the lattice.
ZS_INLINE unsigned zs_noise_hash(int x, int y, int z) {
    unsigned mask = ZS_NOISE_PERIOD - 1;
    unsigned hash = (x & mask) * 0x9e3779b1U + (y & mask) * 0x85ebca77U + (z & mask) * 0xc2b2ae3dU;
    hash = (hash ^ (hash >> 15)) * 0x2c1b3c6dU;
    hash = (hash ^ (hash >> 13)) * 0x297a2d39U;
    return (hash ^ (hash >> 16)) >> 8;
}

// One component of a corner's slope, between -1 and 1.
ZS_INLINE float zs_noise_slope(unsigned hash, int axis) {
    return fmaf((float)(int)(hash >> (8 * axis) & 255), 1.0f / 128, -255.0f / 256);
}

// A place along one axis of the lattice.
typedef struct zs_noise_place {
    int cell;
    float within;
    float weight; // Of the cell's far end.
    float weight_slope;
} zs_noise_place;

ZS_INLINE zs_noise_place zs_noise_locate(float coordinate) {
    float tame = zs_real_finite(coordinate);
    float t = tame - floorf(tame);
    float rest = zs_real_mul(t, 1 - t);
    float cube = zs_real_mul(zs_real_square(t), t);
    zs_noise_place place = {
        (int)zs_real_mod(floorf(tame), ZS_NOISE_PERIOD),
        t,
        zs_real_mul(cube, fmaf(t, fmaf(t, 6, -15), 10)),
        30 * zs_real_square(rest),
    };
    return place;
}

// The plane through one corner of the cell, at the place.
ZS_INLINE zs_dual zs_noise_corner(zs_noise_place x, zs_noise_place y, zs_noise_place z, int i,
                                  int j, int k) {
    unsigned hash = zs_noise_hash(x.cell + i, y.cell + j, z.cell + k);
    float dx = zs_noise_slope(hash, 0);
    float dy = zs_noise_slope(hash, 1);
    float dz = zs_noise_slope(hash, 2);
    float along_x = zs_real_mul(dx, x.within - (float)i);
    float value = fmaf(dz, z.within - (float)k, fmaf(dy, y.within - (float)j, along_x));
    return zs_dual_make(value, dx, dy, dz);
}

ZS_INLINE zs_dual zs_noise_mix(zs_dual near, zs_dual far, zs_dual weight) {
    return zs_dual_fma(zs_dual_sub(far, near), weight, near);
}

ZS_INLINE zs_dual zs_noise_edge(zs_noise_place x, zs_noise_place y, zs_noise_place z, int j,
                                int k) {
    return zs_noise_mix(zs_noise_corner(x, y, z, 0, j, k), zs_noise_corner(x, y, z, 1, j, k),
                        zs_dual_make(x.weight, x.weight_slope, 0, 0));
}

ZS_INLINE zs_dual zs_noise_face(zs_noise_place x, zs_noise_place y, zs_noise_place z, int k) {
    return zs_noise_mix(zs_noise_edge(x, y, z, 0, k), zs_noise_edge(x, y, z, 1, k),
                        zs_dual_make(y.weight, 0, y.weight_slope, 0));
}

// Gradient noise and its slopes. Where only the value is used, the compiler drops the rest.
ZS_INLINE zs_dual zs_noise_at(float a, float b, float c) {
    zs_noise_place x = zs_noise_locate(a);
    zs_noise_place y = zs_noise_locate(b);
    zs_noise_place z = zs_noise_locate(c);
    return zs_noise_mix(zs_noise_face(x, y, z, 0), zs_noise_face(x, y, z, 1),
                        zs_dual_make(z.weight, 0, 0, z.weight_slope));
}

ZS_INLINE float zs_real_noise(float a, float b, float c) {
    return zs_noise_at(a, b, c).value;
}

// Along one axis the slope is at most 1 from the corners' planes, plus the weight's 15/8 times the
// 3 by which opposite faces can differ.
ZS_INLINE zs_interval zs_interval_noise(zs_interval a, zs_interval b, zs_interval c) {
    float widths = (a.high - a.low) + (b.high - b.low) + (c.high - c.low);
    if ((a.nan | b.nan | c.nan) || !(widths < 0.5f)) {
        return zs_interval_make(-1.5f, 1.5f, 0);
    }
    float x = fmaf(a.high - a.low, 0.5f, a.low);
    float y = fmaf(b.high - b.low, 0.5f, b.low);
    float z = fmaf(c.high - c.low, 0.5f, c.low);
    float reach = zs_real_max(x - a.low, a.high - x) + zs_real_max(y - b.low, b.high - y) +
                  zs_real_max(z - c.low, c.high - z);
    float middle = zs_real_noise(x, y, z);
    float spread = fmaf(reach, 6.625f, 1e-5f);
    return zs_interval_make(middle - spread, middle + spread, 0);
}

ZS_INLINE zs_dual zs_dual_noise(zs_dual a, zs_dual b, zs_dual c) {
    zs_dual noise = zs_noise_at(a.value, b.value, c.value);
    zs_dual sum = zs_dual_also(zs_dual_chain(noise.value, a, noise.dx), b, noise.dy);
    return zs_dual_also(sum, c, noise.dz);
}

#endif
