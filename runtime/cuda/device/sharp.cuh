// Spreads the items of a pass of kernels/sharpen/ over a launch.
#pragma once

#include "runtime/cuda/device/threads.cuh"
#include "runtime/kernels/sharpen/sharpening.h"

// Calls visit(item) for each item below `count`, with `lanes` threads to an item.
template <class Visit>
ZS_INLINE void zs_spread_items(unsigned count, unsigned lanes, Visit visit) {
    unsigned step = gridDim.x * blockDim.x / lanes;
    for (zs_u64 item = (blockIdx.x * blockDim.x + threadIdx.x) / lanes; item < count;
         item += step) {
        visit((unsigned)item);
    }
}

ZS_INLINE zs_reader zs_reader_of(const zs_sharpening &work, char *spill) {
    return {&work.surface, zs_thread_registers<zs_dual>(spill, work.surface.code.register_count)};
}
