// The functions of functions.def on floats. Each gives the same bits on every CPU and GPU.
#ifndef ZEROSET_ARITHMETIC_REAL_H
#define ZEROSET_ARITHMETIC_REAL_H

#include "engine/model/arithmetic/portable.h"

ZS_INLINE float zs_real_constant(float number) {
    return number;
}

ZS_INLINE float zs_real_add(float a, float b) {
    return a + b;
}

ZS_INLINE float zs_real_sub(float a, float b) {
    return a - b;
}

// On a GPU the intrinsic keeps a compiler from fusing the product with a later sum.
ZS_INLINE float zs_real_mul(float a, float b) {
#ifdef __CUDA_ARCH__
    return __fmul_rn(a, b);
#else
    return a * b;
#endif
}

ZS_INLINE float zs_real_div(float a, float b) {
    return a / b;
}

ZS_INLINE float zs_real_neg(float a) {
    return -a;
}

ZS_INLINE float zs_real_fma(float a, float b, float c) {
    return fmaf(a, b, c);
}

// The reciprocal is found once for many points, and one correction makes up for its rounding.
ZS_INLINE float zs_real_div_by(float a, float b) {
    float inverse = 1 / b;
    float rough = a * inverse;
    float corrected = fmaf(fmaf(-rough, b, a), inverse, rough);
    return fabsf(corrected) < ZS_INFINITY ? corrected : rough;
}

ZS_INLINE float zs_real_abs(float a) {
    return fabsf(a);
}

// Each form is one instruction where it is used.
ZS_INLINE float zs_real_min(float a, float b) {
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

ZS_INLINE float zs_real_max(float a, float b) {
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

ZS_INLINE float zs_real_nan_min(float a, float b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
#else
    return a != a ? a : (a < b ? a : b);
#endif
}

ZS_INLINE float zs_real_nan_max(float a, float b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
#else
    return a != a ? a : (a > b ? a : b);
#endif
}

ZS_INLINE float zs_real_square(float a) {
    return zs_real_mul(a, a);
}

// A GPU's sqrtf leaves the warp's path for zero, which distances meet all the time. One Newton
// step rounds just as correctly, for zero and from 1e-30 up, and has no branch.
ZS_INLINE float zs_root_of_squares(float sum) {
#ifdef __CUDA_ARCH__
    float inverse;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(sum + 2e-38f));
    float root = __fmul_rn(sum, inverse);
    return fmaf(fmaf(-root, root, sum), 0.5f * inverse, root);
#else
    return sqrtf(sum);
#endif
}

ZS_INLINE float zs_real_sqrt(float a) {
    return sqrtf(a);
}

ZS_INLINE float zs_real_length2(float a, float b) {
    return zs_root_of_squares(fmaf(b, b, a * a));
}

ZS_INLINE float zs_real_length3(float a, float b, float c) {
    return zs_root_of_squares(fmaf(c, c, fmaf(b, b, a * a)));
}

ZS_INLINE float zs_real_floor(float a) {
    return floorf(a);
}

ZS_INLINE float zs_real_ceil(float a) {
    return ceilf(a);
}

// The float just below a half, so that the sum does not itself round up.
ZS_INLINE float zs_real_round(float a) {
    return truncf(a + copysignf(0.49999997f, a));
}

ZS_INLINE float zs_real_mod(float a, float b) {
    return fmaf(-b, floorf(a / b), a);
}

ZS_INLINE float zs_real_compare(float a, float b) {
    float unless_less = a > b ? 1.0f : (a == b ? 0.0f : ZS_NAN);
    return a < b ? -1.0f : unless_less;
}

ZS_INLINE float zs_real_if_less(float a, float b, float c, float d) {
    return a < b ? c : d;
}

ZS_INLINE float zs_real_if_zero(float a, float b, float c) {
    return a == 0 ? b : c;
}

// zs_real_min gives its second operand when the first is NaN.
ZS_INLINE float zs_real_finite(float a) {
    return zs_real_max(zs_real_min(a, ZS_FAR), -ZS_FAR);
}

#endif
