// Adds samples to a picture. A warp takes a tile of 8 x 4 pixels, whose rays mostly meet the same
// bricks. Tiles differ greatly in cost, so each warp asks for its next. No estimate of that cost
// would hold, so the warps stop asking once the launch has run long enough, and the host launches
// again for the tiles that are left.
#include "runtime/cuda/device/rays.cuh"
#include "runtime/kernels/raycast/sample.h"

constexpr long long LAUNCH_CYCLES = 1 << 27; // Under 0.1 s: see pacing.h.

ZS_KERNEL(ZS_THREADS) zs_trace(ZS_GIVEN zs_sampling given, unsigned *next_tile, char *spill) {
    zs_sampling job = given;
    zs_lend_registers(job.traced, spill);
#ifdef ZS_COLORLESS // Painting needs an interpreter, which takes long to compile.
    job.traced.has_color = false;
#endif
    const zs_camera &camera = job.view.camera;
    unsigned columns = zs_tile_columns(camera.width);
    unsigned tiles = zs_tile_count(camera.width, camera.height);
    long long start = clock64();
    for (bool is_first = true;; is_first = false) {
        bool asks = zs_lane() == 0 && (is_first || clock64() - start < LAUNCH_CYCLES);
        unsigned tile = __shfl_sync(ZS_ALL_LANES, asks ? atomicAdd(next_tile, 1) : tiles, 0);
        if (tile >= tiles) {
            return;
        }
        int x = tile % columns * ZS_TILE_WIDTH + zs_lane() % ZS_TILE_WIDTH;
        int y = tile / columns * ZS_TILE_HEIGHT + zs_lane() / ZS_TILE_WIDTH;
        if (x < camera.width && y < camera.height) {
            zs_sample_pixel(&job, x, y);
        }
    }
}
