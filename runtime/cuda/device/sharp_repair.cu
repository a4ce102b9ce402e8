// Repairs the submesh in one cooperative launch, since only the device knows how many rounds it
// takes.
#include "runtime/cuda/device/threads.cuh"
#include "runtime/kernels/sharpen/repair.h"

ZS_KERNEL_OF_WARPS(ZS_REPAIR_THREADS, 24) zs_sharp_repair(ZS_GIVEN zs_sharpening work) {
    zs_repairing repair = work.repair;
    zs_link_submesh(&repair);
    zs_repair_submesh(&repair);
}
