// Mends the draft in one cooperative launch, since only the device knows how many rounds it takes.
#include "runtime/cuda/device/sharp.cuh"

// Waits for every thread of the launch, and then sees all that they wrote.
ZS_INLINE void wait_for_all(unsigned *arrivals) {
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        unsigned all_here = (atomicAdd(arrivals, 1) / gridDim.x + 1) * gridDim.x;
        while (*(volatile unsigned *)arrivals < all_here) {
        }
        __threadfence();
    }
    __syncthreads();
}

// The subgroups of a warp hold each other up, so a short list is given a warp for each item, and
// those warps are taken from all blocks in turn.
template <class Visit>
ZS_INLINE void spread_thinly(unsigned count, unsigned lanes, Visit visit) {
    unsigned warps = zs_warps_in_grid();
    unsigned warp = threadIdx.x / ZS_WARP * gridDim.x + blockIdx.x;
    unsigned in_warp = min(count / warps + 1, ZS_WARP / lanes);
    for (zs_u64 first = warp * in_warp; first < count; first += warps * in_warp) {
        unsigned own = zs_lane() / lanes;
        if (own < in_warp && first + own < count) {
            visit((unsigned)first + own);
        }
        __syncwarp();
    }
}

#define ZS_FOR_ALL(mender, count, lanes, pass)                                                     \
    (spread_thinly(count, lanes, [&](unsigned item) { pass(mender, item); }),                      \
     wait_for_all(&(mender)->counters->arrivals))

#include "runtime/kernels/sharpen/repair/mend.h"

ZS_KERNEL_OF_WARPS(ZS_SUBGROUP_BLOCK_THREADS, 24) zs_sharp_repair(ZS_GIVEN zs_sharpening work) {
    zs_mender mender = work.mender;
    zs_link_draft(&mender);
    zs_mend_draft(&mender);
}
