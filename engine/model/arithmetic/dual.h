// The functions of functions.def on dual numbers, which carry a value and its gradient.
//
// Every tie is settled as if the first operand were slightly the smaller, and zero slightly
// negative. So the kinks of min and abs still cancel in the middle of a blend.
#ifndef ZEROSET_ARITHMETIC_DUAL_H
#define ZEROSET_ARITHMETIC_DUAL_H

#include "engine/model/arithmetic/elementary.h"

typedef struct zs_dual {
    float value;
    float dx;
    float dy;
    float dz;
} zs_dual;

ZS_INLINE zs_dual zs_dual_make(float value, float dx, float dy, float dz) {
    zs_dual made = {value, dx, dy, dz};
    return made;
}

ZS_INLINE zs_dual zs_dual_constant(float number) {
    return zs_dual_make(number, 0, 0, 0);
}

// The chain rule, for a value that changes by `rate` for each unit of `a`.
ZS_INLINE zs_dual zs_dual_chain(float value, zs_dual a, float rate) {
    return zs_dual_make(value, a.dx * rate, a.dy * rate, a.dz * rate);
}

// Adds what one more operand contributes.
ZS_INLINE zs_dual zs_dual_also(zs_dual sum, zs_dual a, float rate) {
    return zs_dual_make(sum.value, fmaf(a.dx, rate, sum.dx), fmaf(a.dy, rate, sum.dy),
                        fmaf(a.dz, rate, sum.dz));
}

// Part by part, which vectorises where choosing a whole struct does not.
ZS_INLINE zs_dual zs_dual_choose(bool first, zs_dual a, zs_dual b) {
    return zs_dual_make(first ? a.value : b.value, first ? a.dx : b.dx, first ? a.dy : b.dy,
                        first ? a.dz : b.dz);
}

ZS_INLINE zs_dual zs_dual_add(zs_dual a, zs_dual b) {
    return zs_dual_make(a.value + b.value, a.dx + b.dx, a.dy + b.dy, a.dz + b.dz);
}

ZS_INLINE zs_dual zs_dual_sub(zs_dual a, zs_dual b) {
    return zs_dual_make(a.value - b.value, a.dx - b.dx, a.dy - b.dy, a.dz - b.dz);
}

ZS_INLINE zs_dual zs_dual_mul(zs_dual a, zs_dual b) {
    return zs_dual_also(zs_dual_chain(zs_real_mul(a.value, b.value), a, b.value), b, a.value);
}

ZS_INLINE zs_dual zs_dual_div(zs_dual a, zs_dual b) {
    float quotient = a.value / b.value;
    return zs_dual_chain(quotient, zs_dual_also(a, b, -quotient), 1 / b.value);
}

ZS_INLINE zs_dual zs_dual_div_by(zs_dual a, zs_dual b) {
    float quotient = zs_real_div_by(a.value, b.value);
    return zs_dual_chain(quotient, zs_dual_also(a, b, -quotient), 1 / b.value);
}

ZS_INLINE zs_dual zs_dual_neg(zs_dual a) {
    return zs_dual_make(-a.value, -a.dx, -a.dy, -a.dz);
}

ZS_INLINE zs_dual zs_dual_fma(zs_dual a, zs_dual b, zs_dual c) {
    c.value = fmaf(a.value, b.value, c.value);
    return zs_dual_also(zs_dual_also(c, a, b.value), b, a.value);
}

ZS_INLINE zs_dual zs_dual_abs(zs_dual a) {
    return zs_dual_chain(fabsf(a.value), a, a.value > 0 ? 1.0f : -1.0f);
}

ZS_INLINE zs_dual zs_dual_min(zs_dual a, zs_dual b) {
    return zs_dual_choose(a.value <= b.value, a, b);
}

ZS_INLINE zs_dual zs_dual_max(zs_dual a, zs_dual b) {
    return zs_dual_choose(a.value > b.value, a, b);
}

ZS_INLINE zs_dual zs_dual_nan_min(zs_dual a, zs_dual b) {
    return zs_dual_choose(a.value != a.value, a, zs_dual_min(a, b));
}

ZS_INLINE zs_dual zs_dual_nan_max(zs_dual a, zs_dual b) {
    return zs_dual_choose(a.value != a.value, a, zs_dual_max(a, b));
}

ZS_INLINE zs_dual zs_dual_square(zs_dual a) {
    return zs_dual_chain(zs_real_square(a.value), a, 2 * a.value);
}

// A root has no finite slope at zero. Calling it flat lets the other terms of a formula speak.
ZS_INLINE float zs_reciprocal_or_zero(float root) {
    return (root > 0 ? 1.0f : 0.0f) / (root > 0 ? root : 1.0f);
}

ZS_INLINE zs_dual zs_dual_sqrt(zs_dual a) {
    float root = sqrtf(a.value);
    return zs_dual_chain(root, a, zs_reciprocal_or_zero(2 * root));
}

ZS_INLINE zs_dual zs_dual_length2(zs_dual a, zs_dual b) {
    float length = zs_real_length2(a.value, b.value);
    float unit = zs_reciprocal_or_zero(length);
    return zs_dual_also(zs_dual_chain(length, a, a.value * unit), b, b.value * unit);
}

ZS_INLINE zs_dual zs_dual_length3(zs_dual a, zs_dual b, zs_dual c) {
    float length = zs_real_length3(a.value, b.value, c.value);
    float unit = zs_reciprocal_or_zero(length);
    zs_dual sum = zs_dual_also(zs_dual_chain(length, a, a.value * unit), b, b.value * unit);
    return zs_dual_also(sum, c, c.value * unit);
}

ZS_INLINE zs_dual zs_dual_floor(zs_dual a) {
    return zs_dual_constant(floorf(a.value));
}

ZS_INLINE zs_dual zs_dual_ceil(zs_dual a) {
    return zs_dual_constant(ceilf(a.value));
}

ZS_INLINE zs_dual zs_dual_round(zs_dual a) {
    return zs_dual_constant(zs_real_round(a.value));
}

ZS_INLINE zs_dual zs_dual_mod(zs_dual a, zs_dual b) {
    zs_dual remainder = zs_dual_make(zs_real_mod(a.value, b.value), a.dx, a.dy, a.dz);
    return zs_dual_also(remainder, b, -floorf(a.value / b.value));
}

ZS_INLINE zs_dual zs_dual_compare(zs_dual a, zs_dual b) {
    return zs_dual_constant(zs_real_compare(a.value, b.value));
}

ZS_INLINE zs_dual zs_dual_if_less(zs_dual a, zs_dual b, zs_dual c, zs_dual d) {
    return zs_dual_choose(a.value < b.value, c, d);
}

ZS_INLINE zs_dual zs_dual_if_zero(zs_dual a, zs_dual b, zs_dual c) {
    return zs_dual_choose(a.value == 0, b, c);
}

ZS_INLINE zs_dual zs_dual_finite(zs_dual a) {
    return zs_dual_choose(fabsf(a.value) < ZS_FAR, a, zs_dual_constant(zs_real_finite(a.value)));
}

ZS_INLINE zs_dual zs_dual_sin(zs_dual a) {
    return zs_dual_chain(zs_real_sin(a.value), a, zs_real_cos(a.value));
}

ZS_INLINE zs_dual zs_dual_cos(zs_dual a) {
    return zs_dual_chain(zs_real_cos(a.value), a, -zs_real_sin(a.value));
}

ZS_INLINE zs_dual zs_dual_tan(zs_dual a) {
    float tangent = zs_real_tan(a.value);
    return zs_dual_chain(tangent, a, fmaf(tangent, tangent, 1));
}

ZS_INLINE zs_dual zs_dual_asin(zs_dual a) {
    float cosine = sqrtf((1 - a.value) * (1 + a.value));
    return zs_dual_chain(zs_real_asin(a.value), a, zs_reciprocal_or_zero(cosine));
}

ZS_INLINE zs_dual zs_dual_acos(zs_dual a) {
    float sine = sqrtf((1 - a.value) * (1 + a.value));
    return zs_dual_chain(zs_real_acos(a.value), a, -zs_reciprocal_or_zero(sine));
}

ZS_INLINE zs_dual zs_dual_atan(zs_dual a) {
    return zs_dual_chain(zs_real_atan(a.value), a, 1 / fmaf(a.value, a.value, 1));
}

ZS_INLINE zs_dual zs_dual_atan2(zs_dual y, zs_dual x) {
    float scale = zs_reciprocal_or_zero(fmaf(x.value, x.value, y.value * y.value));
    zs_dual angle = zs_dual_chain(zs_real_atan2(y.value, x.value), y, x.value * scale);
    return zs_dual_also(angle, x, -y.value * scale);
}

ZS_INLINE zs_dual zs_dual_exp(zs_dual a) {
    float power = zs_real_exp(a.value);
    return zs_dual_chain(power, a, power);
}

ZS_INLINE zs_dual zs_dual_log(zs_dual a) {
    return zs_dual_chain(zs_real_log(a.value), a, zs_reciprocal_or_zero(a.value));
}

#endif
