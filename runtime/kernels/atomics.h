// What lets one data-parallel pass run on both back ends: atomics, and warps.
//
// A warp works on one item together. On a CPU it is a single thread. All of a warp must make the
// same calls to the zs_warp and zs_pair functions. A GPU's warp is made of pairs, and also of
// subgroups, which go their own ways: only a subgroup must agree on zs_subgroup calls.
#ifndef ZEROSET_KERNELS_ATOMICS_H
#define ZEROSET_KERNELS_ATOMICS_H

#include "runtime/kernels/bits.h"

#define ZS_SUBGROUP_BLOCK_THREADS 256 // In a block of a kernel that has subgroups.

// The atomics return what was there before, and order nothing else.
#ifdef __CUDACC__

#define ZS_WARP_LANES 32
#define ZS_SUBGROUP_LANES 8
#define ZS_PAIR 2

// Goes before a loop with a large body, such as the interpreter, so that the kernel has one copy.
#define ZS_ROLLED _Pragma("unroll 1")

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

ZS_INLINE unsigned zs_warp_lane() {
    return threadIdx.x % ZS_WARP_LANES;
}

// Gives each member the sum of `running` and the amounts of those before it, and then adds all the
// amounts to `running`.
ZS_INLINE unsigned zs_warp_reserve(unsigned *running, unsigned amount) {
    unsigned sum = amount;
    for (unsigned distance = 1; distance < ZS_WARP_LANES; distance *= 2) {
        unsigned earlier = __shfl_up_sync(~0U, sum, distance);
        sum += zs_warp_lane() >= distance ? earlier : 0;
    }
    unsigned own = *running + sum - amount;
    *running += __shfl_sync(~0U, sum, ZS_WARP_LANES - 1);
    return own;
}

ZS_INLINE bool zs_warp_any(bool own) {
    return __any_sync(~0U, own);
}

// Declares a pointer to a variable that a subgroup has in common.
#define ZS_SUBGROUP_VARIABLE(type, name)                                                           \
    __shared__ type name##_of_each[ZS_SUBGROUP_BLOCK_THREADS / ZS_SUBGROUP_LANES];                 \
    type *name = &name##_of_each[threadIdx.x / ZS_SUBGROUP_LANES]

ZS_INLINE int zs_subgroup_lane() {
    return threadIdx.x % ZS_SUBGROUP_LANES;
}

ZS_INLINE unsigned zs_subgroup_mask() {
    return ((1U << ZS_SUBGROUP_LANES) - 1) << (zs_warp_lane() - zs_subgroup_lane());
}

// Afterwards each member sees what the others wrote.
ZS_INLINE void zs_subgroup_wait() {
    __syncwarp(zs_subgroup_mask());
}

ZS_INLINE zs_u64 zs_subgroup_greatest(zs_u64 own) {
    for (unsigned distance = 1; distance < ZS_SUBGROUP_LANES; distance *= 2) {
        zs_u64 other = __shfl_xor_sync(zs_subgroup_mask(), own, distance);
        own = other > own ? other : own;
    }
    return own;
}

ZS_INLINE unsigned zs_pair_member() {
    return threadIdx.x % ZS_PAIR;
}

// The value that one of the pair has.
ZS_INLINE float zs_pair_fetch(float own, unsigned member) {
    return __shfl_sync(~0U, own, member, ZS_PAIR);
}

#else

#define ZS_WARP_LANES 1
#define ZS_SUBGROUP_LANES 1
#define ZS_PAIR 1
#define ZS_ROLLED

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

ZS_INLINE unsigned zs_warp_lane(void) {
    return 0;
}

ZS_INLINE unsigned zs_warp_reserve(unsigned *running, unsigned amount) {
    *running += amount;
    return *running - amount;
}

ZS_INLINE bool zs_warp_any(bool own) {
    return own;
}

#define ZS_SUBGROUP_VARIABLE(type, name) type name[1]

ZS_INLINE int zs_subgroup_lane(void) {
    return 0;
}

ZS_INLINE void zs_subgroup_wait(void) {}

ZS_INLINE zs_u64 zs_subgroup_greatest(zs_u64 own) {
    return own;
}

ZS_INLINE unsigned zs_pair_member(void) {
    return 0;
}

ZS_INLINE float zs_pair_fetch(float own, unsigned member) {
    (void)member;
    return own;
}

#endif

// Puts an item at the front of a chain, and returns the link to the rest. A link is an item plus 1,
// so a zeroed chain is empty.
ZS_INLINE unsigned zs_chain_push(unsigned *head, unsigned item) {
    return zs_atomic_swap(head, item + 1);
}

// Mixes a word into a hash, whose high bits are the good ones.
ZS_INLINE unsigned zs_hash_add(unsigned hash, unsigned word) {
    return (hash ^ hash >> 15 ^ word) * 0x9e3779b1U;
}

// Adding zero turns -0 into 0.
ZS_INLINE unsigned zs_hash_position(const float position[3]) {
    unsigned hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        hash = zs_hash_add(hash, zs_float_bits(position[axis] + 0.0f));
    }
    return hash;
}

ZS_INLINE unsigned zs_hash_bucket(unsigned hash, unsigned bucket_count) {
    return (unsigned)((zs_u64)hash * bucket_count >> 32);
}

#endif
