// Settles the vertices of each suspect brick.
#include "runtime/cuda/device/evaluator.cuh"
#include "runtime/cuda/device/sharp.cuh"
#include "runtime/kernels/sharpen/settle.h"

ZS_KERNEL_OF_WARPS(ZS_THREADS, 32) zs_sharp_project(ZS_GIVEN zs_sharpening work, char *spill) {
    auto *registers = zs_thread_registers<zs_dual>(spill, work.code.register_count);
    zs_spread_items(zs_pass_items(&work, ZS_PASS_SETTLE), ZS_WARP_LANES,
                    [&](unsigned item) { zs_settle_share(&work, item, registers); });
}
