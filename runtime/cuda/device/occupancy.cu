// Marks the blocks of each brick that may be solid. A warp takes half a brick.
#include "runtime/cuda/device/terrain.cuh"

ZS_KERNEL(ZS_THREADS) zs_mark_occupancy(ZS_GIVEN zs_traced_field traced, char *spill) {
    auto *registers = zs_thread_registers<zs_interval>(spill, traced.code.register_count);
    for (unsigned half = zs_warp_in_grid(); half < 2 * traced.brick_count;
         half += zs_warps_in_grid()) {
        unsigned block = half % 2 * ZS_WARP + zs_lane();
        bool solid = zs_may_be_occupied(&traced, half / 2, block, registers, ZS_THREADS);
        unsigned bits = __ballot_sync(ZS_ALL_LANES, solid);
        if (zs_lane() == 0) {
            ((unsigned *)traced.blocks)[half] = bits;
        }
    }
}
