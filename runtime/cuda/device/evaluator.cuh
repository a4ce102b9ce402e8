// The field for one thread. It is the interpreter; or, when ZS_FIELD_ONLY is defined, the printed
// source that has been put in the namespace `printed`, which has no use for tapes or registers.
#pragma once

#include "runtime/cuda/device/threads.cuh"
#include "runtime/kernels/tape/prune.h"

#ifdef ZS_FIELD_ONLY

ZS_INLINE float zs_field_value(const zs_code &code, zs_tape, const float p[3], float *) {
    return printed::zs_field(printed::zs_point<float>{p[0], p[1], p[2]}, code.arguments);
}

ZS_INLINE zs_dual zs_field_gradient(const zs_code &code, zs_tape, const float p[3], zs_dual *) {
    printed::zs_point<printed::zs_slope> point = {printed::zs_dual_make(p[0], 1, 0, 0),
                                                  printed::zs_dual_make(p[1], 0, 1, 0),
                                                  printed::zs_dual_make(p[2], 0, 0, 1)};
    printed::zs_slope slope = printed::zs_field(point, code.arguments);
    return {slope.value, slope.dx, slope.dy, slope.dz};
}

ZS_INLINE zs_interval zs_field_bound_to_prune(const zs_code &code, zs_tape, zs_pruner &pruner) {
    auto side = [&](unsigned axis) {
        zs_interval box = pruner.registers[axis * pruner.stride];
        return printed::zs_interval_make(box.low, box.high, 0);
    };
    printed::zs_point<printed::zs_range> box = {side(0), side(1), side(2)};
    printed::zs_range range = printed::zs_field(box, code.arguments);
    return {range.low, range.high, range.nan};
}

ZS_INLINE zs_interval zs_field_bound(const zs_code &code, zs_tape tape, zs_interval *registers) {
    zs_pruner box = {registers, ZS_THREADS};
    return zs_field_bound_to_prune(code, tape, box);
}

#else

ZS_INLINE float zs_field_value(const zs_code &code, zs_tape tape, const float p[3],
                               float *registers) {
    return zs_value_at(&code, tape, p, registers, ZS_THREADS);
}

ZS_INLINE zs_dual zs_field_gradient(const zs_code &code, zs_tape tape, const float p[3],
                                    zs_dual *registers) {
    return zs_gradient_at(&code, tape, p, registers, ZS_THREADS);
}

// The box is in the pruner's first three registers.
ZS_INLINE zs_interval zs_field_bound_to_prune(const zs_code &code, zs_tape tape,
                                              zs_pruner &pruner) {
    return zs_prune_bound(&code, tape, &pruner);
}

// The same without the notes that pruning needs.
ZS_INLINE zs_interval zs_field_bound(const zs_code &code, zs_tape tape, zs_interval *registers) {
    return zs_interval_run(&code, tape, registers, ZS_THREADS);
}

#endif
