// The field for one thread: its value, its gradient, and its bounds in a box.
//
// A GPU's kernel can also be built around a scene's printed source, which gives the same bits.
// cuda/sources.c then defines ZS_FIELD_ONLY and puts that source in the namespace `printed`.
#ifndef ZEROSET_KERNELS_TAPE_EVALUATOR_H
#define ZEROSET_KERNELS_TAPE_EVALUATOR_H

#include "runtime/kernels/bits.h"
#include "runtime/kernels/tape/prune.h"

#ifdef __CUDACC__
#define ZS_REGISTER_STRIDE ZS_THREADS // The threads of a block interleave theirs.
#else
#define ZS_REGISTER_STRIDE 1
#endif

#ifndef ZS_FIELD_ONLY

ZS_INLINE float zs_field_value(const zs_code *code, zs_tape tape, const float point[3],
                               float *registers) {
    return zs_value_at(code, tape, point, registers, ZS_REGISTER_STRIDE);
}

ZS_INLINE zs_dual zs_field_gradient(const zs_code *code, zs_tape tape, const float point[3],
                                    zs_dual *registers) {
    return zs_gradient_at(code, tape, point, registers, ZS_REGISTER_STRIDE);
}

// The box is in the first three registers.
ZS_INLINE zs_interval zs_field_bound(const zs_code *code, zs_tape tape, zs_interval *registers) {
    return zs_interval_run(code, tape, registers, ZS_REGISTER_STRIDE);
}

// Likewise, and leaves the notes that pruning needs.
ZS_INLINE zs_interval zs_field_bound_to_prune(const zs_code *code, zs_tape tape,
                                              zs_pruner *pruner) {
    return zs_prune_bound(code, tape, pruner);
}

#else

ZS_INLINE float zs_field_value(const zs_code *code, zs_tape, const float p[3], float *) {
    return printed::zs_field(printed::zs_point<float>{p[0], p[1], p[2]}, code->arguments);
}

ZS_INLINE zs_dual zs_field_gradient(const zs_code *code, zs_tape, const float p[3], zs_dual *) {
    printed::zs_point<printed::zs_slope> point = {printed::zs_dual_make(p[0], 1, 0, 0),
                                                  printed::zs_dual_make(p[1], 0, 1, 0),
                                                  printed::zs_dual_make(p[2], 0, 0, 1)};
    printed::zs_slope field = printed::zs_field(point, code->arguments);
    return {field.value, field.dx, field.dy, field.dz};
}

ZS_INLINE zs_interval zs_field_bound_to_prune(const zs_code *code, zs_tape, zs_pruner *pruner) {
    auto side = [&](unsigned axis) {
        zs_interval box = pruner->registers[axis * pruner->stride];
        return printed::zs_interval_make(box.low, box.high, 0);
    };
    printed::zs_point<printed::zs_range> box = {side(0), side(1), side(2)};
    printed::zs_range field = printed::zs_field(box, code->arguments);
    return {field.low, field.high, field.nan};
}

ZS_INLINE zs_interval zs_field_bound(const zs_code *code, zs_tape tape, zs_interval *registers) {
    zs_pruner box = {registers, ZS_REGISTER_STRIDE};
    return zs_field_bound_to_prune(code, tape, &box);
}

#endif

#endif
