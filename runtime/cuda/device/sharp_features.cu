// Places the feature of each creased patch, with a pair of threads.
#include "runtime/cuda/device/sharp.cuh"
#include "runtime/kernels/sharpen/features.h"

ZS_KERNEL_OF_WARPS(ZS_THREADS, 20)
zs_sharp_features(ZS_GIVEN zs_sharpening work, zs_turn turn, char *spill) {
    zs_reader reader = zs_reader_of(work, spill);
    constexpr unsigned pairs = ZS_WARP / ZS_PAIR;
    unsigned groups = (zs_pass_items(&work, ZS_PASS_FEATURES) + pairs - 1) / pairs;
    zs_spread_items(groups, ZS_WARP, turn, [&](unsigned group) {
        zs_feature_patch(&work, group * pairs + zs_lane() / ZS_PAIR, reader);
    });
}
