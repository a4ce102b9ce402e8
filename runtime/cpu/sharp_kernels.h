// The passes of kernels/sharpen/. sharp_kernels.c is compiled once for each instruction set.
#ifndef ZEROSET_CPU_SHARP_KERNELS_H
#define ZEROSET_CPU_SHARP_KERNELS_H

#include "engine/model/arithmetic/dual.h"
#include "runtime/kernels/sharpen/passes.h"

typedef struct zs_sharp_kernels {
    // Takes some items of any pass but mending.
    void (*run)(const zs_sharpening *work, enum zs_sharp_pass pass, unsigned begin, unsigned end,
                zs_dual *registers);
} zs_sharp_kernels;

#endif
