// Spreads the items of a pass of sharp/ over a launch.
#pragma once

#include "runtime/cuda/device/threads.cuh"
#include "runtime/kernels/sharpen/passes.h"

// Calls visit(item) for each item below `count`, with `team` threads to an item.
template <class Visit>
ZS_INLINE void zs_spread_items(unsigned count, unsigned team, Visit visit) {
    unsigned step = gridDim.x * blockDim.x / team;
    for (zs_u64 item = (blockIdx.x * blockDim.x + threadIdx.x) / team; item < count; item += step) {
        visit((unsigned)item);
    }
}
