// Adds samples to a picture. A warp takes a tile of 8 x 4 pixels, whose rays mostly meet the same
// bricks. Tiles differ greatly in cost, so each warp asks for its next.
#include "runtime/cuda/device/terrain.cuh"
#include "runtime/kernels/raycast/sample.h"

ZS_KERNEL(ZS_THREADS) zs_trace(ZS_GIVEN zs_sampling given, unsigned *next_tile, char *spill) {
    zs_sampling job = given;
    zs_lend_registers(job.traced, spill);
#ifdef ZS_COLORLESS // Painting needs an interpreter, which takes long to compile.
    job.traced.has_color = false;
#endif
    const zs_camera &camera = job.view.camera;
    unsigned columns = (camera.width + 7) / 8;
    unsigned tiles = columns * ((camera.height + 3) / 4);
    for (;;) {
        unsigned tile = __shfl_sync(ZS_ALL_LANES, zs_lane() == 0 ? atomicAdd(next_tile, 1) : 0, 0);
        if (tile >= tiles) {
            return;
        }
        int x = tile % columns * 8 + zs_lane() % 8;
        int y = tile / columns * 4 + zs_lane() / 8;
        if (x < camera.width && y < camera.height) {
            zs_sample_pixel(&job, x, y);
        }
    }
}
