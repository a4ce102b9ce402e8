// Settles the vertices of each suspect brick.
#include "cuda/device/evaluator.cuh"
#include "cuda/device/sharp.cuh"
#include "sharp/settle.h"

ZS_KERNEL(ZS_THREADS) zs_sharp_settle(ZS_GIVEN zs_sharpening work, char *spill) {
    auto *registers = zs_thread_registers<zs_dual>(spill, work.code.register_count);
    zs_spread_items(work.counters->bricks[ZS_SUSPECT_BRICKS], ZS_TEAM,
                    [&](unsigned item) { zs_settle_brick(&work, item, registers); });
}
