// Trigonometry, exp and log on floats, to a few units in the last place. The C library's and
// CUDA's own differ from each other in the last bit; these do not, and they vectorise.
#ifndef ZEROSET_ARITHMETIC_ELEMENTARY_H
#define ZEROSET_ARITHMETIC_ELEMENTARY_H

#include "engine/model/arithmetic/real.h"

// Adding this to a float rounds it to an integer, which is left in the low bits of the sum.
#define ZS_ROUNDER 12582912.0f

// The sine of `angle` plus `quarters` right angles, by Taylor series about the nearest axis.
ZS_INLINE float zs_turned_sine(float angle, unsigned quarters) {
    float rounded = fmaf(angle, 2 / ZS_PI, ZS_ROUNDER);
    float turns = rounded - ZS_ROUNDER;
    float rest = fmaf(turns, 4.37113883e-8f, fmaf(turns, -ZS_PI / 2, angle));
    rest = fabsf(rest) > 1 ? 0.0f : rest; // Past millions of turns, a float holds no phase.
    float square = rest * rest;
    float sine = fmaf(square, 1.0f / 362880, -1.0f / 5040);
    sine = fmaf(square, fmaf(square, sine, 1.0f / 120), -1.0f / 6);
    sine = fmaf(square * rest, sine, rest);
    float cosine = fmaf(square, 1.0f / 40320, -1.0f / 720);
    cosine = fmaf(square, fmaf(square, cosine, 1.0f / 24), -0.5f);
    cosine = fmaf(square, cosine, 1.0f);
    unsigned quadrant = zs_float_bits(rounded) + quarters;
    float size = quadrant & 1 ? cosine : sine;
    return zs_bits_float(zs_float_bits(size) ^ ((quadrant & 2) << 30));
}

ZS_INLINE float zs_real_sin(float a) {
    return zs_turned_sine(a, 0);
}

ZS_INLINE float zs_real_cos(float a) {
    return zs_turned_sine(a, 1);
}

ZS_INLINE float zs_real_tan(float a) {
    return zs_real_sin(a) / zs_real_cos(a);
}

// The arctangent of a slope from 0 to 1, by Taylor series about 0 or 45 degrees.
ZS_INLINE float zs_octant_angle(float slope) {
    bool steep = slope > 0.41421356f;
    float rest = steep ? (slope - 1) / (slope + 1) : slope;
    float square = rest * rest;
    float series = fmaf(square, fmaf(square, 1.0f / 17, -1.0f / 15), 1.0f / 13);
    series = fmaf(square, fmaf(square, series, -1.0f / 11), 1.0f / 9);
    series = fmaf(square, fmaf(square, series, -1.0f / 7), 1.0f / 5);
    series = fmaf(square * rest, fmaf(square, series, -1.0f / 3), rest);
    return series + (steep ? ZS_PI / 4 : 0.0f);
}

// The sign of a zero is ignored: back ends do not agree on it.
ZS_INLINE float zs_real_atan2(float y, float x) {
    float rise = fabsf(y);
    float run = fabsf(x);
    float slope = (rise > run ? run : rise) / (rise > run ? rise : run);
    float diagonal = rise == 0 ? 0.0f : 1.0f;
    float angle = zs_octant_angle(rise == run ? diagonal : slope);
    angle = rise > run ? ZS_PI / 2 - angle : angle;
    angle = x < 0 ? ZS_PI - angle : angle;
    return y < 0 ? -angle : angle;
}

ZS_INLINE float zs_real_atan(float a) {
    return zs_real_atan2(a, 1);
}

ZS_INLINE float zs_real_asin(float a) {
    return zs_real_atan2(a, sqrtf((1 - a) * (1 + a)));
}

ZS_INLINE float zs_real_acos(float a) {
    return zs_real_atan2(sqrtf((1 - a) * (1 + a)), a);
}

#define ZS_LOG_2 0.693147182f

// Two to the power of a whole number from -126 to 127.
ZS_INLINE float zs_power_of_two(float exponent) {
    return zs_bits_float((zs_float_bits(exponent + ZS_ROUNDER) + 127) << 23);
}

ZS_INLINE float zs_real_exp(float a) {
    float power = a < -110 ? -110.0f : (a > 90 ? 90.0f : a);
    float doublings = fmaf(power, 1 / ZS_LOG_2, ZS_ROUNDER) - ZS_ROUNDER;
    float rest = fmaf(doublings, 1.90465421e-9f, fmaf(doublings, -ZS_LOG_2, power));
    float series = fmaf(rest, fmaf(rest, 1.0f / 5040, 1.0f / 720), 1.0f / 120);
    series = fmaf(rest, fmaf(rest, series, 1.0f / 24), 1.0f / 6);
    series = fmaf(rest, fmaf(rest, fmaf(rest, series, 0.5f), 1.0f), 1.0f);
    // In two steps, so that the result itself overflows or fades, and not a factor.
    float half = floorf(doublings / 2);
    return zs_real_mul(series * zs_power_of_two(half), zs_power_of_two(doublings - half));
}

ZS_INLINE float zs_real_log(float a) {
    bool tiny = a < 1e-30f;
    unsigned bits = zs_float_bits(tiny ? a * 4294967296.0f : a);
    unsigned from_root_half = bits - zs_float_bits(0.70710678f);
    float exponent = (float)((int)from_root_half >> 23) - (tiny ? 32.0f : 0.0f);
    float mantissa = zs_bits_float(bits - (from_root_half & 0xff800000U));
    float ratio = (mantissa - 1) / (mantissa + 1);
    float square = ratio * ratio;
    float series = fmaf(square, fmaf(square, 2.0f / 9, 2.0f / 7), 2.0f / 5);
    series = fmaf(square, fmaf(square, series, 2.0f / 3), 2.0f);
    float finite = fmaf(exponent, ZS_LOG_2, ratio * series);
    float not_positive = a == 0 ? -ZS_INFINITY : ZS_NAN;
    return a > 0 ? (a < ZS_INFINITY ? finite : a) : not_positive;
}

#endif
