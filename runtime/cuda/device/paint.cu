// Colours a mesh's vertices, with a thread for each.
#include "runtime/cuda/device/terrain.cuh"
#include "runtime/kernels/raycast/paint.h"

ZS_KERNEL(ZS_THREADS) zs_paint_mesh(ZS_GIVEN zs_painting given) {
    zs_painting job = given;
    zs_lend_registers(job.traced, nullptr);
    for (size_t vertex = blockIdx.x * ZS_THREADS + threadIdx.x; vertex < job.count;
         vertex += gridDim.x * ZS_THREADS) {
        zs_paint_vertex(&job, vertex);
    }
}
