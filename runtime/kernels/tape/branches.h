// Runs statements at one point and keeps the value of each, which is what picking needs.
#ifndef ZEROSET_KERNELS_TAPE_BRANCHES_H
#define ZEROSET_KERNELS_TAPE_BRANCHES_H

#include "runtime/kernels/tape/interpreter.h"

// `values` has a place for each statement of the program.
ZS_INLINE void zs_run_keeping_values(const zs_code *code, unsigned begin, unsigned end,
                                     float *registers, unsigned stride, float *values) {
    for (unsigned index = begin; index < end; index++) {
        zs_statement statement = zs_fetch_statement(code, index);
        zs_real_step(code, statement, ZS_BOTH, registers, stride);
        values[index] = registers[statement.result * stride];
    }
}

#endif
