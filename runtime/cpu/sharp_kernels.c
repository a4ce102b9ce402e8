#include "runtime/cpu/sharp_kernels.h"

#include "runtime/kernels/tape/interpreter.h"

ZS_OUT_OF_LINE zs_dual zs_field_gradient(zs_code code, zs_tape tape, const float point[3],
                                         zs_dual *registers) {
    return zs_gradient_at(&code, tape, point, registers, 1);
}

#include "runtime/kernels/sharpen/features.h"
#include "runtime/kernels/sharpen/patches.h"
#include "runtime/kernels/sharpen/screen.h"
#include "runtime/kernels/sharpen/settle.h"
#include "runtime/kernels/sharpen/zone.h"

static void screen(const zs_sharpening *work, unsigned rank, zs_dual *registers) {
    zs_dual corners[ZS_CORNERS];
    for (unsigned corner = 0; corner < ZS_CORNERS; corner++) {
        corners[corner] = zs_read_corner(work, rank, corner, registers);
    }
    zs_screen_brick(work, rank, corners, 0, 1);
}

static void run(const zs_sharpening *work, enum zs_sharp_pass pass, unsigned begin, unsigned end,
                zs_dual *registers) {
    static void (*const reading[ZS_SHARP_PASSES])(const zs_sharpening *, unsigned, zs_dual *) = {
        [ZS_PASS_SCREEN] = screen,
        [ZS_PASS_SETTLE] = zs_settle_share,
        [ZS_PASS_FEATURES] = zs_feature_patch,
    };
    static void (*const others[ZS_SHARP_PASSES])(const zs_sharpening *, unsigned) = {
        [ZS_PASS_SEARCH] = zs_search_brick,  [ZS_PASS_FANS] = zs_put_fan_part,
        [ZS_PASS_MARK] = zs_mark_zone,       [ZS_PASS_DRAFT] = zs_draft_zone,
        [ZS_PASS_RESTORE] = zs_restore_zone, [ZS_PASS_CLOSE] = zs_close_holes,
    };
    for (unsigned item = begin; item < end; item++) {
        if (reading[pass]) {
            reading[pass](work, item, registers);
        } else {
            others[pass](work, item);
        }
    }
}

const zs_sharp_kernels ZS_SHARP_KERNELS = {run};
