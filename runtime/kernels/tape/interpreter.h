// A switch interpreter for one point or one box at a time. For FORM as real, interval and dual:
//
//     T zs_FORM_run(code, tape, registers, stride)       after the point is in registers 0 to 2
//     void zs_FORM_step(code, statement, mode, registers, stride)
//
// Register r is registers[r * stride], so that the threads of a GPU can interleave theirs.
#ifndef ZEROSET_KERNELS_TAPE_INTERPRETER_H
#define ZEROSET_KERNELS_TAPE_INTERPRETER_H

#include "codegen/forms.h"
#include "runtime/kernels/tape/tape.h"

#ifdef ZS_PLAIN_OPERATIONS_ONLY
#define ZS_EACH_INTERPRETED ZS_EACH_PLAIN_OPERATION
#else
#define ZS_EACH_INTERPRETED ZS_EACH_OPERATION
#endif

// The start of a variable that is copied about, but set wherever it is used. A C compiler would
// warn of it, and a GPU would spend a tenth of a step on the zeros.
#ifdef __CUDACC__
#define ZS_UNREAD
#else
#define ZS_UNREAD = {0}
#endif

#define ZS_NUMBER float
#define ZS_FORM(name) zs_real_##name
#include "runtime/kernels/tape/interpreter_form.h"

#define ZS_NUMBER zs_interval
#define ZS_FORM(name) zs_interval_##name
#include "runtime/kernels/tape/interpreter_form.h"

#define ZS_NUMBER zs_dual
#define ZS_FORM(name) zs_dual_##name
#include "runtime/kernels/tape/interpreter_form.h"

ZS_INLINE float zs_value_at(const zs_code *code, zs_tape tape, const float point[3],
                            float *registers, unsigned stride) {
    for (unsigned axis = 0; axis < 3; axis++) {
        registers[axis * stride] = point[axis];
    }
    return zs_real_run(code, tape, registers, stride);
}

// A coordinate, as the variable that it is.
ZS_INLINE zs_dual zs_dual_coordinate(float coordinate, unsigned axis) {
    return zs_dual_make(coordinate, axis == 0, axis == 1, axis == 2);
}

ZS_INLINE zs_dual zs_gradient_at(const zs_code *code, zs_tape tape, const float point[3],
                                 zs_dual *registers, unsigned stride) {
    for (unsigned axis = 0; axis < 3; axis++) {
        registers[axis * stride] = zs_dual_coordinate(point[axis], axis);
    }
    return zs_dual_run(code, tape, registers, stride);
}

#endif
