// The passes of sharp/ that read the field. sharp_kernels.c is compiled for each instruction set.
#ifndef ZEROSET_CPU_SHARP_KERNELS_H
#define ZEROSET_CPU_SHARP_KERNELS_H

#include "sharp/work.h"
#include "zeroset/arithmetic/dual.h"

typedef void zs_reading_pass(const zs_sharpening *work, unsigned item, zs_dual *registers);

typedef struct zs_sharp_kernels {
    zs_reading_pass *screen;
    zs_reading_pass *settle;
    zs_reading_pass *feature;
} zs_sharp_kernels;

#endif
