// Screens each brick for creases.
#include "cuda/device/evaluator.cuh"
#include "cuda/device/sharp.cuh"
#include "sharp/screen.h"

ZS_KERNEL(ZS_THREADS) zs_sharp_screen(ZS_GIVEN zs_sharpening work, char *spill) {
    auto *registers = zs_thread_registers<zs_dual>(spill, work.code.register_count);
    zs_spread_items(work.brick_count, 1,
                    [&](unsigned item) { zs_screen_brick(&work, item, registers); });
}
