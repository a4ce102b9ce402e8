// Spreads the items of a pass of remeshing over a launch. A kernel holds one list of passes.
#pragma once

#include "runtime/cuda/device/threads.cuh"
#include "runtime/kernels/passes.h"

// Where lanes cannot share an item, the spare ones still keep items out of each other's warps.
// Threads that are too few to make up an item's lanes take none.
#define ZS_EACH_ITEM(item, span, most_lanes)                                                       \
    _Pragma("unroll 1") for (zs_u64 item = (span).first +                                          \
                                           (blockIdx.x * blockDim.x + threadIdx.x) / work.lanes;   \
                             item < (span).end &&                                                  \
                             blockIdx.x * blockDim.x + threadIdx.x <                               \
                                 (gridDim.x * blockDim.x & -work.lanes) &&                         \
                             zs_lanes_of(work.lanes).own < (most_lanes);                           \
                             item += gridDim.x * blockDim.x / work.lanes)

#define ZS_PLAIN_CASE(ID, function, step, most_lanes)                                              \
    case ZS_REMESH_##ID:                                                                           \
        ZS_EACH_ITEM(item, span, most_lanes) {                                                     \
            function(&work, (unsigned)item);                                                       \
        }                                                                                          \
        break;

#define ZS_FIELD_CASE(ID, function, step, most_lanes)                                              \
    case ZS_REMESH_##ID:                                                                           \
        ZS_EACH_ITEM(item, span, most_lanes) {                                                     \
            function(&work, (unsigned)item, reader);                                               \
        }                                                                                          \
        break;

#define ZS_FIELD_KERNEL(name, PASSES)                                                              \
    ZS_KERNEL_OF_WARPS(ZS_THREADS, 16)                                                             \
    name(ZS_GIVEN zs_remeshing work, unsigned pass, zs_item_span span, char *spill) {              \
        zs_reader reader = {                                                                       \
            &work.surface, zs_thread_registers<zs_dual>(spill, work.surface.code.register_count)}; \
        switch (pass) { PASSES(ZS_FIELD_CASE) }                                                    \
    }
