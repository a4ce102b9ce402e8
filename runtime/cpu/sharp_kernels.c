#include "cpu/sharp_kernels.h"

#include "shared/interpreter.h"

ZS_OUT_OF_LINE zs_dual zs_field_slope(zs_code code, zs_tape tape, const float point[3],
                                      zs_dual *registers) {
    return zs_slope_at(&code, tape, point, registers, 1);
}

#include "sharp/features.h"
#include "sharp/screen.h"
#include "sharp/settle.h"

const zs_sharp_kernels ZS_SHARP_KERNELS = {zs_screen_brick, zs_settle_brick, zs_feature_patch};
