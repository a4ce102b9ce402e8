// What lets one header compile both as C and as CUDA. In this folder, a float form gives the same
// bits on every CPU and GPU, and an interval form holds all that the float form gives.
//
// The generator prints only the definitions that a scene uses, each with the comments before it. So
// the names here are released, in saved kernel folders, and keep words that the rest has dropped.
#ifndef ZEROSET_ARITHMETIC_PORTABLE_H
#define ZEROSET_ARITHMETIC_PORTABLE_H

#ifdef __CUDACC__
#define ZS_INLINE static __device__ __forceinline__
// Inlined here all the same: lanes loop apart in such a function, and after a call of one, the
// ptxas of CUDA 13.0 takes them to be together again and drops the __syncwarp that follows.
#define ZS_OUT_OF_LINE ZS_INLINE
#else
#include <math.h>
#include <stdbool.h>
#include <string.h>
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define ZS_INLINE static inline __attribute__((unused)) // Instrumented, it would swell for minutes.
#else
#define ZS_INLINE static inline __attribute__((always_inline, unused))
#endif
#define ZS_OUT_OF_LINE static __attribute__((noinline, unused))
#endif

ZS_INLINE unsigned zs_float_bits(float number) {
    unsigned bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

ZS_INLINE float zs_bits_float(unsigned bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// A node's table. The two numbers after its `count` arguments say how far on that starts.
ZS_INLINE const float *zs_table_after(const float *arguments, int count) {
    return arguments + ((unsigned)arguments[count] * 4096U + (unsigned)arguments[count + 1]);
}

#define ZS_INFINITY zs_bits_float(0x7f800000U)

#define ZS_NAN zs_bits_float(0x7fffffffU)

// Stands for "no surface anywhere near". Its square is still finite.
#define ZS_FAR 1e15f

#define ZS_PI 3.14159265f

#endif
