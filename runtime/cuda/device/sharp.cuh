// Spreads the items of a pass of kernels/sharpen/ over a launch.
#pragma once

#include "runtime/cuda/device/threads.cuh"
#include "runtime/kernels/sharpen/sharpening.h"

// Calls visit(item) for each of a turn's items below `count`, with `lanes` threads to an item.
template <class Visit>
ZS_INLINE void zs_spread_items(unsigned count, unsigned lanes, zs_turn turn, Visit visit) {
    zs_u64 step = (zs_u64)(gridDim.x * blockDim.x / lanes) * turn.count;
    for (zs_u64 item = zs_item_in_turn(turn, (blockIdx.x * blockDim.x + threadIdx.x) / lanes);
         item < count; item += step) {
        visit((unsigned)item);
    }
}

ZS_INLINE zs_reader zs_reader_of(const zs_sharpening &work, char *spill) {
    return {&work.surface, zs_thread_registers<zs_dual>(spill, work.surface.code.register_count)};
}
