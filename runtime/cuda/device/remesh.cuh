// Spreads the items of a pass of remeshing over a launch. A kernel holds one list of passes.
#pragma once

#include "cuda/device/evaluator.cuh"
#include "kernels/passes.h"

#define ZS_EACH_ITEM(item, count)                                                                  \
    _Pragma("unroll 1") for (zs_u64 item = blockIdx.x * blockDim.x + threadIdx.x; item < (count);  \
                             item += gridDim.x * blockDim.x)

#define ZS_PLAIN_CASE(ID, function, step)                                                          \
    case ZS_REMESH_##ID:                                                                           \
        ZS_EACH_ITEM(item, count) {                                                                \
            function(&work, (unsigned)item);                                                       \
        }                                                                                          \
        break;
