// The threads that share one item of a pass.
//
// A GPU thread is slow, so when a pass has few items each is given several. A CPU gives it one.
// No result may depend on their number.
#ifndef ZEROSET_KERNELS_LANES_H
#define ZEROSET_KERNELS_LANES_H

#include "runtime/kernels/scalar.h"

typedef struct zs_lanes {
    unsigned own;
    unsigned count; // A power of two.
} zs_lanes;

// The reductions are for lanes within one warp, all of which must make the call.
#ifdef __CUDACC__

ZS_INLINE zs_lanes zs_lanes_of(unsigned count) {
    return {(blockIdx.x * blockDim.x + threadIdx.x) & (count - 1), count};
}

ZS_INLINE unsigned zs_lanes_mask(zs_lanes lanes) {
    return ~0U >> (32 - lanes.count) << (threadIdx.x % 32 - lanes.own);
}

ZS_INLINE zs_u64 zs_lanes_max(zs_lanes lanes, zs_u64 value) {
    ZS_ROLLED for (unsigned distance = 1; distance < lanes.count; distance *= 2) {
        value = max(value, __shfl_xor_sync(zs_lanes_mask(lanes), value, distance));
    }
    return value;
}

ZS_INLINE int zs_lanes_sum(zs_lanes lanes, int value) {
    ZS_ROLLED for (unsigned distance = 1; distance < lanes.count; distance *= 2) {
        value += __shfl_xor_sync(zs_lanes_mask(lanes), value, distance);
    }
    return value;
}

// Afterwards each lane sees what the others wrote.
ZS_INLINE void zs_lanes_wait(zs_lanes lanes) {
    __syncwarp(zs_lanes_mask(lanes));
}

// All of a warp must make these three calls, though it may hold several items.

ZS_INLINE bool zs_warp_any(bool value) {
    return __any_sync(~0U, value);
}

// The value that one of an item's lanes has.
ZS_INLINE float zs_warp_fetch(zs_lanes lanes, float value, unsigned lane) {
    return __shfl_sync(~0U, value, lane, lanes.count);
}

// Gives each lane the sum of `running` and the amounts of those before it, and then adds all the
// amounts to `running`.
ZS_INLINE unsigned zs_warp_reserve(unsigned *running, unsigned amount) {
    unsigned sum = amount;
    for (unsigned distance = 1; distance < ZS_WARP; distance *= 2) {
        unsigned earlier = __shfl_up_sync(~0U, sum, distance);
        sum += threadIdx.x % ZS_WARP >= distance ? earlier : 0;
    }
    unsigned own = *running + sum - amount;
    *running += __shfl_sync(~0U, sum, ZS_WARP - 1);
    return own;
}

#else

ZS_INLINE zs_lanes zs_lanes_of(unsigned count) {
    (void)count;
    return (zs_lanes){0, 1};
}

ZS_INLINE zs_u64 zs_lanes_max(zs_lanes lanes, zs_u64 value) {
    (void)lanes;
    return value;
}

ZS_INLINE int zs_lanes_sum(zs_lanes lanes, int value) {
    (void)lanes;
    return value;
}

ZS_INLINE void zs_lanes_wait(zs_lanes lanes) {
    (void)lanes;
}

ZS_INLINE bool zs_warp_any(bool value) {
    return value;
}

ZS_INLINE float zs_warp_fetch(zs_lanes lanes, float value, unsigned lane) {
    (void)lanes, (void)lane;
    return value;
}

ZS_INLINE unsigned zs_warp_reserve(unsigned *running, unsigned amount) {
    *running += amount;
    return *running - amount;
}

#endif

// For numbers that are not negative, whose bits sort as they do.
ZS_INLINE float zs_lanes_greatest(zs_lanes lanes, float value) {
    return zs_bits_float((unsigned)zs_lanes_max(lanes, zs_float_bits(value)));
}

ZS_INLINE bool zs_lanes_any(zs_lanes lanes, bool value) {
    return zs_lanes_sum(lanes, value) > 0;
}

// Divides lanes into at most `most` subgroups, and gives this thread's place among those.
ZS_INLINE zs_lanes zs_subgroups_of(zs_lanes lanes, unsigned most) {
    unsigned count = lanes.count < most ? lanes.count : most;
    zs_lanes subgroups = {lanes.own / (lanes.count / count), count};
    return subgroups;
}

// The lanes of this thread's subgroup.
ZS_INLINE zs_lanes zs_own_subgroup(zs_lanes lanes, zs_lanes subgroups) {
    return zs_lanes_of(lanes.count / subgroups.count);
}

#endif
