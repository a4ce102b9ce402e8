// Places the feature of each creased patch.
#include "cuda/device/evaluator.cuh"
#include "cuda/device/sharp.cuh"
#include "sharp/features.h"

ZS_KERNEL(ZS_THREADS) zs_sharp_features(ZS_GIVEN zs_sharpening work, char *spill) {
    auto *registers = zs_thread_registers<zs_dual>(spill, work.code.register_count);
    zs_spread_items(zs_pass_items(&work, ZS_PASS_FEATURES), 1,
                    [&](unsigned item) { zs_feature_patch(&work, item, registers); });
}
