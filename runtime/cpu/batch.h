// Evaluates a tape at a batch of points: zs_real_batch for values, zs_dual_batch with gradients.
#ifndef ZEROSET_CPU_BATCH_H
#define ZEROSET_CPU_BATCH_H

#include "engine/model/operations.h"
#include "runtime/cpu/kernels.h"

// A statement may write the register that it reads, but only at the same place in the batch.
#ifdef __clang__
#define ZS_INDEPENDENT
#else
#define ZS_INDEPENDENT _Pragma("GCC ivdep")
#endif

ZS_INLINE float zs_real_load(const float *row, size_t i) {
    return row[i];
}

ZS_INLINE void zs_real_store(float *row, size_t i, float number) {
    row[i] = number;
}

zs_table_kernel ZS_TABLE_KERNEL;

ZS_INLINE bool zs_real_read_table(unsigned op, const float *k, const float *point, float *result,
                                  size_t count, float band) {
    return (op == ZS_OP_TRIANGLES || op == ZS_OP_SAMPLED || op == ZS_OP_RULED) &&
           ZS_TABLE_KERNEL(op, k, point, result, count, band);
}

#define zs_dual_read_table(op, k, point, result, count, band) ((void)(band), false)

#define ZS_NUMBER float
#define ZS_FORM(name) zs_real_##name
#include "runtime/cpu/batch_form.h"

#define ZS_NUMBER zs_dual
#define ZS_FORM(name) zs_dual_##name
#include "runtime/cpu/batch_form.h"

#endif
