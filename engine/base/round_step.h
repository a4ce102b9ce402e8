// The steps that dragged values snap to.
#ifndef ZEROSET_BASE_ROUND_STEP_H
#define ZEROSET_BASE_ROUND_STEP_H

#include <math.h>

// The greatest of 1 or 5 times a power of ten that is at most `length`, give or take rounding.
static inline double zs_round_step(double length) {
    double power = pow(10, floor(log10(length) + 1e-9));
    return length >= 5 * power * (1 - 1e-9) ? 5 * power : power;
}

#endif
