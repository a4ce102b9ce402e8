// Gives a thread its registers for the logic of trace/.
#pragma once

#include "cuda/device/evaluator.cuh"
#include "trace/terrain.h"

static_assert(ZS_WALK_STRIDE == ZS_THREADS, "generated code shares these registers");

// The host has put the duals of the whole launch in `terrain.work`. They stay in global memory,
// since a ray uses them once and plain values many times.
ZS_INLINE void zs_lend_registers(zs_terrain &terrain, char *spill) {
    unsigned count = terrain.code.register_count;
    zs_dual *duals = terrain.work.duals + (size_t)blockIdx.x * ZS_THREADS * 2 * count + threadIdx.x;
    terrain.work = {zs_thread_registers<float>(spill, count), duals, ZS_THREADS};
}
