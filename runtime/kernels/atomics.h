// Atomics for passes that run on both back ends. They return what was there before, and order
// nothing else.
#ifndef ZEROSET_KERNELS_ATOMICS_H
#define ZEROSET_KERNELS_ATOMICS_H

#include "runtime/kernels/bits.h"

#ifdef __CUDACC__

#define zs_atomic_add atomicAdd
#define zs_atomic_or atomicOr
#define zs_atomic_swap atomicExch
#define zs_atomic_max atomicMax
#define zs_atomic_min atomicMin
#define zs_atomic_compare_swap atomicCAS
#define zs_atomic_put(place, value) (*(place) = (value))

template <class T>
ZS_INLINE T zs_atomic_get(const T *place) {
    return *(const volatile T *)place;
}

// Reads a word that nothing in this pass writes, and so need not wait for any store.
#define zs_fetch_word __ldg

#else

#define zs_atomic_add(place, amount) __atomic_fetch_add(place, amount, __ATOMIC_RELAXED)
#define zs_atomic_or(place, bits) __atomic_fetch_or(place, bits, __ATOMIC_RELAXED)
#define zs_atomic_swap(place, value) __atomic_exchange_n(place, value, __ATOMIC_RELAXED)
#define zs_atomic_put(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
#define zs_atomic_get(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define zs_atomic_compare_swap __sync_val_compare_and_swap

#define zs_fetch_word(place) (*(place))

ZS_INLINE unsigned zs_atomic_min(unsigned *place, unsigned value) {
    unsigned seen = __atomic_load_n(place, __ATOMIC_RELAXED);
    while (seen > value && !__atomic_compare_exchange_n(place, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
    return seen;
}

ZS_INLINE zs_u64 zs_atomic_max(zs_u64 *place, zs_u64 value) {
    zs_u64 seen = __atomic_load_n(place, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(place, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
    return seen;
}

#endif

#endif
