// Projects the vertices of each brick that may not be smooth.
#include "runtime/cuda/device/sharp.cuh"
#include "runtime/kernels/sharpen/project.h"

ZS_KERNEL_OF_WARPS(ZS_THREADS, 32)
zs_sharp_project(ZS_GIVEN zs_sharpening work, zs_turn turn, char *spill) {
    zs_reader reader = zs_reader_of(work, spill);
    zs_spread_items(zs_pass_items(&work, ZS_PASS_PROJECT), ZS_WARP, turn,
                    [&](unsigned item) { zs_project_share(&work, item, reader); });
}
