// Each function of functions.def in double precision, as zs_double_NAME.
#ifndef ZEROSET_MODEL_EVALUATE_DOUBLE_FUNCTIONS_H
#define ZEROSET_MODEL_EVALUATE_DOUBLE_FUNCTIONS_H

#include <math.h>

#include "engine/model/arithmetic/patterns.h"

#define ZS_DOUBLE_FAR 1e15

static inline double zs_double_add(double a, double b) {
    return a + b;
}

static inline double zs_double_sub(double a, double b) {
    return a - b;
}

static inline double zs_double_mul(double a, double b) {
    return a * b;
}

static inline double zs_double_div(double a, double b) {
    return a / b;
}

static inline double zs_double_div_by(double a, double b) {
    return a / b;
}

static inline double zs_double_neg(double a) {
    return -a;
}

static inline double zs_double_fma(double a, double b, double c) {
    return a * b + c;
}

static inline double zs_double_abs(double a) {
    return fabs(a);
}

static inline double zs_double_min(double a, double b) {
    return a < b ? a : b;
}

static inline double zs_double_max(double a, double b) {
    return a > b ? a : b;
}

static inline double zs_double_nan_min(double a, double b) {
    return isnan(a) || a < b ? a : b;
}

static inline double zs_double_nan_max(double a, double b) {
    return isnan(a) || a > b ? a : b;
}

static inline double zs_double_square(double a) {
    return a * a;
}

static inline double zs_double_sqrt(double a) {
    return sqrt(a);
}

static inline double zs_double_length2(double a, double b) {
    return sqrt(a * a + b * b);
}

static inline double zs_double_length3(double a, double b, double c) {
    return sqrt(a * a + b * b + c * c);
}

static inline double zs_double_floor(double a) {
    return floor(a);
}

static inline double zs_double_ceil(double a) {
    return ceil(a);
}

static inline double zs_double_round(double a) {
    return round(a);
}

static inline double zs_double_mod(double a, double b) {
    return a - b * floor(a / b);
}

static inline double zs_double_compare(double a, double b) {
    return isunordered(a, b) ? NAN : (double)((a > b) - (a < b));
}

static inline double zs_double_if_less(double a, double b, double c, double d) {
    return a < b ? c : d;
}

static inline double zs_double_if_zero(double a, double b, double c) {
    return a == 0 ? b : c;
}

static inline double zs_double_finite(double a) {
    return a < ZS_DOUBLE_FAR ? fmax(a, -ZS_DOUBLE_FAR) : ZS_DOUBLE_FAR;
}

static inline double zs_double_zigzag(double a) {
    return fabs(a - round(a));
}

static inline double zs_double_noise(double a, double b, double c) {
    const double point[3] = {zs_double_finite(a), zs_double_finite(b), zs_double_finite(c)};
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int cell[3];
        double offset[3];
        for (int axis = 0; axis < 3; axis++) {
            double whole = floor(point[axis]) + (corner >> axis & 1);
            cell[axis] = (int)zs_double_mod(whole, ZS_NOISE_PERIOD);
            offset[axis] = point[axis] - whole;
        }
        unsigned hash = zs_noise_hash(cell[0], cell[1], cell[2]);
        double plane = 0;
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            double t = 1 - fabs(offset[axis]);
            plane += zs_noise_slope(hash, axis) * offset[axis];
            weight *= t * t * t * (t * (6 * t - 15) + 10);
        }
        sum += weight * plane;
    }
    return sum;
}

static inline double zs_double_sin(double a) {
    return sin(a);
}

static inline double zs_double_cos(double a) {
    return cos(a);
}

static inline double zs_double_tan(double a) {
    return tan(a);
}

static inline double zs_double_asin(double a) {
    return asin(a);
}

static inline double zs_double_acos(double a) {
    return acos(a);
}

static inline double zs_double_atan(double a) {
    return atan(a);
}

static inline double zs_double_atan2(double a, double b) {
    return atan2(a, b);
}

static inline double zs_double_exp(double a) {
    return exp(a);
}

static inline double zs_double_log(double a) {
    return log(a);
}

#endif
