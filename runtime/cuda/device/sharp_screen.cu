// Screens each brick for creases, with a thread for each of its corners.
#include "runtime/cuda/device/sharp.cuh"
#include "runtime/kernels/sharpen/project.h"

ZS_KERNEL_OF_WARPS(ZS_THREADS, 28)
zs_sharp_screen(ZS_GIVEN zs_sharpening work, zs_turn turn, char *spill) {
    constexpr unsigned bricks_in_warp = ZS_WARP / ZS_CORNERS;
    __shared__ __align__(16) zs_dual readings[ZS_THREADS];
    zs_reader reader = zs_reader_of(work, spill);
    unsigned corner = threadIdx.x % ZS_CORNERS;
    unsigned count = zs_pass_items(&work, ZS_PASS_SCREEN);
    zs_spread_items(
        (count + bricks_in_warp - 1) / bricks_in_warp, ZS_WARP, turn, [&](unsigned group) {
            unsigned rank = group * bricks_in_warp + zs_lane() / ZS_CORNERS;
            if (rank < count) {
                readings[threadIdx.x] = zs_read_corner(&work, rank, corner, reader);
            }
            __syncwarp();
            if (rank < count) {
                zs_screen_brick(&work, rank, readings + threadIdx.x - corner, corner, ZS_CORNERS);
            }
            __syncwarp();
        });
}
