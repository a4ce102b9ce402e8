// Writes each brick's itinerary, with a thread for each.
#include "cuda/device/threads.cuh"
#include "trace/itinerary.h"

// `used`, zeroed, counts the legs that were asked for. If they exceed the room, some are left out.
ZS_KERNEL(ZS_THREADS)
zs_write_itineraries(ZS_GIVEN zs_itineraries all, const zs_region *bricks, unsigned brick_count,
                     zs_u64 *used) {
    for (unsigned first = zs_warp_in_grid() * ZS_WARP; first < brick_count;
         first += zs_warps_in_grid() * ZS_WARP) {
        unsigned brick = first + zs_lane();
        zs_tape tape = brick < brick_count ? zs_region_tape(bricks[brick]) : zs_tape{};
        unsigned size = zs_itinerary_size(&all.plan, tape);
        zs_u64 start = zs_warp_take(used, size);
        if (size > 0 && start + size <= all.room) {
            all.first_legs[brick] = (unsigned)start;
            zs_write_itinerary(&all, tape, all.legs + start);
        }
    }
}
