// A counting sort of points by their bricks, so that the lanes of a warp mostly run the same tape.
// The order within a brick varies from run to run, which changes no point's result.
#include "runtime/cuda/device/point_bricks.cuh"
#include "runtime/cuda/device/scan.cuh"

// Calls visit(index, bin). Points with no brick are the slowest. They go in the first bin, where
// the launches are still short.
template <class Visit>
ZS_INLINE void for_each_bin(const zs_points &batch, const zs_point_order &order, Visit visit) {
    for (size_t index = blockIdx.x * ZS_THREADS + threadIdx.x; index < batch.count;
         index += gridDim.x * ZS_THREADS) {
        unsigned rank = zs_brick_of_point(order, batch.points + 3 * index);
        visit((unsigned)index, rank == ZS_NONE ? 0 : rank + 1);
    }
}

ZS_KERNEL(ZS_THREADS) zs_count_points(ZS_GIVEN zs_points batch, ZS_GIVEN zs_point_order order) {
    for_each_bin(batch, order, [&](unsigned, unsigned bin) { atomicAdd(&order.sizes[bin], 1U); });
}

ZS_KERNEL(ZS_SCAN_THREADS) zs_sum_bins(ZS_GIVEN zs_points, ZS_GIVEN zs_point_order order) {
    auto size = [&](zs_u64 bin) { return (zs_u64)order.sizes[bin]; };
    zs_sum_items(
        order.bin_count, size, [](zs_u64) {}, order.starts, order.tiles_done);
}

ZS_KERNEL(ZS_THREADS) zs_list_points(ZS_GIVEN zs_points batch, ZS_GIVEN zs_point_order order) {
    for_each_bin(batch, order, [&](unsigned index, unsigned bin) {
        unsigned place = atomicSub(&order.sizes[bin], 1U) - 1;
        order.indices[zs_sum_before(order.starts, bin) + place] = index;
    });
}
