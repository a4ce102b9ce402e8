// Mends the draft in one cooperative launch, since only the device knows how many rounds it takes.
#include "cuda/device/sharp.cuh"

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

#define ZS_FOR_ALL(mender, count, team, pass)                                                      \
    (zs_spread_items(count, team, [&](unsigned item) { pass(mender, item); }),                     \
     wait_for_all(&(mender)->counters->arrivals))

#include "draft/mend.h"

ZS_KERNEL_OF_WARPS(ZS_CREW_BLOCK_THREADS, 24) zs_sharp_mend(ZS_GIVEN zs_sharpening work) {
    zs_mender mender = work.mender;
    zs_link_draft(&mender);
    zs_mend_draft(&mender);
}
