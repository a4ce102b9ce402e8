// Gives a thread its registers and its field for the logic of kernels/raycast/.
#pragma once

#include "runtime/cuda/device/evaluator.cuh"
#include "runtime/kernels/raycast/field.h"

// These two take no pointer into the traced, which would keep all of it out of registers.
ZS_CALLED float zs_call_value(const zs_statement *statements, const float *arguments, zs_tape tape,
                              zs_xyz point, float *registers) {
    const float coordinates[3] = {point.x, point.y, point.z};
    return zs_field_value({statements, arguments}, tape, coordinates, registers);
}

ZS_CALLED zs_dual zs_call_gradient(const zs_statement *statements, const float *arguments,
                                   zs_tape tape, zs_xyz point, zs_dual *registers) {
    const float coordinates[3] = {point.x, point.y, point.z};
    return zs_field_gradient({statements, arguments}, tape, coordinates, registers);
}

ZS_INLINE float zs_tape_value(const zs_traced_field *traced, zs_tape tape, zs_xyz point) {
    const zs_code &code = traced->code;
    return zs_call_value(code.statements, code.arguments, tape, point, traced->work.values);
}

ZS_INLINE zs_dual zs_tape_gradient(const zs_traced_field *traced, zs_tape tape, zs_xyz point) {
    const zs_code &code = traced->code;
    return zs_call_gradient(code.statements, code.arguments, tape, point, traced->work.duals);
}

ZS_INLINE zs_interval zs_tape_range(const zs_traced_field *traced, zs_tape tape,
                                    zs_interval *registers) {
    return zs_field_bound(traced->code, tape, registers);
}

// The host has put the duals of the whole launch in `traced.work`. They stay in global memory,
// since a ray uses them once and plain values many times.
ZS_INLINE void zs_lend_registers(zs_traced_field &traced, char *spill) {
    unsigned count = traced.code.register_count;
    zs_dual *duals = traced.work.duals + (size_t)blockIdx.x * ZS_THREADS * 2 * count + threadIdx.x;
    traced.work = {zs_thread_registers<float>(spill, count), duals, ZS_THREADS};
}
