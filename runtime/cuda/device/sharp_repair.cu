// Repairs the submesh in a cooperative launch, since only the device knows how many rounds it
// takes. It stops after about so many `visits`, and leaves in the counters how far it has come.
#include "runtime/cuda/device/threads.cuh"
#include "runtime/kernels/sharpen/repair.h"

ZS_KERNEL_OF_WARPS(ZS_REPAIR_THREADS, 24)
zs_sharp_repair(ZS_GIVEN zs_sharpening work, unsigned visits) {
    zs_repairing repair = work.repair;
    if (repair.progress.round == 0) {
        zs_link_submesh(&repair);
    }
    zs_repair_submesh(&repair, visits);
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        work.counters->repair.progress = repair.progress;
    }
}
