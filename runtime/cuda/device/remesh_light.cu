// The light passes of remeshing, and its scan.
#include "runtime/cuda/device/remesh.cuh"
#include "runtime/cuda/device/scan.cuh"

ZS_KERNEL_OF_WARPS(ZS_THREADS, 48)
zs_remesh_light(ZS_GIVEN zs_remeshing work, unsigned pass, zs_item_span span) {
    switch (pass) { ZS_LIGHT_PASSES(ZS_PLAIN_CASE) }
}

ZS_KERNEL(ZS_SCAN_THREADS)
zs_remesh_scan(ZS_GIVEN zs_filter filter, zs_remesh_counters *counters, unsigned count) {
    // The first block has done this before the last one adds to it.
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        counters->total = 0;
    }
    auto flag = [&](zs_u64 item) { return (zs_u64)filter.flags[item]; };
    auto tally = [&](zs_u64 tile_total) { atomicAdd(&counters->total, tile_total); };
    zs_sum_items(count, flag, tally, filter.sums, &counters->tiles_done);
}
