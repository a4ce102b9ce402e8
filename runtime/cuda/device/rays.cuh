// Gives a thread its registers for the logic of kernels/raycast/.
#pragma once

#include "runtime/cuda/device/threads.cuh"
#include "runtime/kernels/raycast/traced_field.h"

// The host has put the duals of the whole launch in `traced.work`. They stay in global memory,
// since a ray uses them once and plain values many times.
ZS_INLINE void zs_lend_registers(zs_traced_field &traced, char *spill) {
    unsigned count = traced.code.register_count;
    zs_dual *duals = traced.work.duals + (size_t)blockIdx.x * ZS_THREADS * 2 * count + threadIdx.x;
    traced.work = {zs_thread_registers<float>(spill, count), duals, ZS_THREADS};
}
