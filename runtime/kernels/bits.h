// Counting and finding bits.
#ifndef ZEROSET_KERNELS_BITS_H
#define ZEROSET_KERNELS_BITS_H

#include "engine/model/arithmetic/portable.h"

typedef unsigned long long zs_u64;

ZS_INLINE unsigned zs_count_bits(unsigned bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return (unsigned)__builtin_popcount(bits);
#endif
}

// How many of the bits below bit `place` are set.
ZS_INLINE unsigned zs_count_bits_below(unsigned bits, unsigned place) {
    return zs_count_bits(bits & ((1U << place) - 1));
}

// `bits` is not 0.
ZS_INLINE unsigned zs_lowest_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
    return __ffs(bits) - 1;
#else
    return (unsigned)__builtin_ctz(bits);
#endif
}

#endif
