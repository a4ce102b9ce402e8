// Samples bricks for the adaptive contour: one warp for each brick.
#include "runtime/cuda/device/threads.cuh"
#include "runtime/kernels/contour/inspection.h"

ZS_KERNEL(ZS_THREADS) zs_classify(ZS_GIVEN zs_remeshing work, zs_item_span span, char *spill) {
    __shared__ float values_of_each[ZS_WARPS][ZS_BRICK_SAMPLES];
    float *values = values_of_each[zs_warp_in_block()];
    const zs_surface &surface = work.surface;
    float *registers = zs_thread_registers<float>(spill, surface.code.register_count);
    for (unsigned rank = span.first + zs_warp_in_grid(); rank < span.end;
         rank += zs_warps_in_grid()) {
        zs_tape tape = zs_region_tape(surface.map.bricks[rank]);
        zs_grid_point origin = zs_brick_origin(&work, rank);
        ZS_ROLLED for (unsigned index = zs_lane(); index < ZS_BRICK_SAMPLES; index += ZS_WARP) {
            float point[3];
            zs_xyz_store(point, zs_grid_position(&work, zs_sample_point(&work, origin, index)));
            values[index] = zs_field_value(&surface.code, tape, point, registers);
        }

        __syncwarp();
        zs_classify_brick(&work, rank, values, zs_lane(), ZS_WARP);
        __syncwarp();
    }
}
