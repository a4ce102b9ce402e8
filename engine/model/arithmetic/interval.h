// The functions of functions.def on intervals.
//
// An interval holds every result that the float form gives for operands within the given ones.
// Rounding to nearest never reverses an order, so taking the same steps on the ends bounds the
// computed values exactly, with no outward rounding.
#ifndef ZEROSET_ARITHMETIC_INTERVAL_H
#define ZEROSET_ARITHMETIC_INTERVAL_H

#include "engine/model/arithmetic/elementary.h"

// `low` and `high` bound the results that are not NaN. `nan` is 0 if none is, and otherwise
// ZS_MAYBE_NAN or ZS_ALWAYS_NAN, which are chosen so that OR gives the result of an operation.
typedef struct zs_interval {
    float low;
    float high;
    unsigned nan;
} zs_interval;

#define ZS_MAYBE_NAN 1U

#define ZS_ALWAYS_NAN 3U

ZS_INLINE zs_interval zs_interval_make(float low, float high, unsigned nan) {
    zs_interval made = {low, high, nan};
    return made;
}

ZS_INLINE zs_interval zs_interval_constant(float number) {
    return zs_interval_make(number, number, 0);
}

ZS_INLINE zs_interval zs_interval_anything(unsigned nan) {
    return zs_interval_make(-ZS_INFINITY, ZS_INFINITY, nan | ZS_MAYBE_NAN);
}

// Follows each step of a formula. An infinite end may make NaN of any later step, so it is marked
// here once, and the other functions need not look for it.
ZS_INLINE zs_interval zs_interval_settle(zs_interval a) {
    bool finite = fabsf(a.low) < ZS_INFINITY && fabsf(a.high) < ZS_INFINITY;
    return zs_interval_make(a.low == a.low ? a.low : -ZS_INFINITY,
                            a.high == a.high ? a.high : ZS_INFINITY,
                            finite ? a.nan : a.nan | ZS_MAYBE_NAN);
}

// Allows for a function whose last bits do not rise as steadily as the function does.
ZS_INLINE zs_interval zs_interval_loose(float low, float high, unsigned nan) {
    return zs_interval_make(zs_real_mul(low, low < 0 ? 1.000001f : 0.999999f),
                            zs_real_mul(high, high < 0 ? 0.999999f : 1.000001f), nan);
}

// The smallest interval that holds both.
ZS_INLINE zs_interval zs_interval_hull(zs_interval a, zs_interval b) {
    unsigned nan = (a.nan & b.nan) | ((a.nan | b.nan) & ZS_MAYBE_NAN);
    return zs_interval_make(zs_real_min(a.low, b.low), zs_real_max(a.high, b.high), nan);
}

// Passes over NaN, which is what 0 times infinity gives at a corner.
ZS_INLINE float zs_lower_number(float a, float b) {
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return b != b ? a : (a < b ? a : b);
#endif
}

ZS_INLINE zs_interval zs_interval_of_corners(float a, float b, float c, float d, unsigned nan) {
    float low = zs_lower_number(zs_lower_number(a, b), zs_lower_number(c, d));
    float high = -zs_lower_number(zs_lower_number(-a, -b), zs_lower_number(-c, -d));
    return zs_interval_make(low, high, nan);
}

ZS_INLINE zs_interval zs_interval_add(zs_interval a, zs_interval b) {
    return zs_interval_make(a.low + b.low, a.high + b.high, a.nan | b.nan);
}

ZS_INLINE zs_interval zs_interval_sub(zs_interval a, zs_interval b) {
    return zs_interval_make(a.low - b.high, a.high - b.low, a.nan | b.nan);
}

ZS_INLINE zs_interval zs_interval_mul(zs_interval a, zs_interval b) {
    return zs_interval_of_corners(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high,
                                  a.nan | b.nan);
}

ZS_INLINE zs_interval zs_interval_div(zs_interval a, zs_interval b) {
    if (b.low <= 0 && b.high >= 0) {
        return zs_interval_anything(a.nan | b.nan);
    }
    return zs_interval_of_corners(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high,
                                  a.nan | b.nan);
}

ZS_INLINE zs_interval zs_interval_div_by(zs_interval a, zs_interval b) {
    if (b.low != b.high || !(fabsf(b.low) > 1e-30f && fabsf(b.low) < 1e30f)) {
        return zs_interval_anything(a.nan | b.nan);
    }
    float first = zs_real_div_by(a.low, b.low);
    float last = zs_real_div_by(a.high, b.low);
    return zs_interval_loose(zs_real_min(first, last), zs_real_max(first, last), a.nan | b.nan);
}

ZS_INLINE zs_interval zs_interval_neg(zs_interval a) {
    return zs_interval_make(-a.high, -a.low, a.nan);
}

ZS_INLINE zs_interval zs_interval_fma(zs_interval a, zs_interval b, zs_interval c) {
    float low_by_low = zs_real_min(fmaf(a.low, b.low, c.low), fmaf(a.high, b.low, c.low));
    float low_by_high = zs_real_min(fmaf(a.low, b.high, c.low), fmaf(a.high, b.high, c.low));
    float high_by_low = zs_real_max(fmaf(a.low, b.low, c.high), fmaf(a.high, b.low, c.high));
    float high_by_high = zs_real_max(fmaf(a.low, b.high, c.high), fmaf(a.high, b.high, c.high));
    return zs_interval_make(zs_real_min(low_by_low, low_by_high),
                            zs_real_max(high_by_low, high_by_high), a.nan | b.nan | c.nan);
}

ZS_INLINE zs_interval zs_interval_abs(zs_interval a) {
    return zs_interval_make(zs_real_max(zs_real_max(a.low, -a.high), 0),
                            zs_real_max(-a.low, a.high), a.nan);
}

ZS_INLINE zs_interval zs_interval_min(zs_interval a, zs_interval b) {
    return zs_interval_make(zs_real_min(a.low, b.low), zs_real_min(a.high, b.high), a.nan | b.nan);
}

ZS_INLINE zs_interval zs_interval_max(zs_interval a, zs_interval b) {
    return zs_interval_make(zs_real_max(a.low, b.low), zs_real_max(a.high, b.high), a.nan | b.nan);
}

ZS_INLINE zs_interval zs_interval_nan_min(zs_interval a, zs_interval b) {
    return zs_interval_min(a, b);
}

ZS_INLINE zs_interval zs_interval_nan_max(zs_interval a, zs_interval b) {
    return zs_interval_max(a, b);
}

ZS_INLINE zs_interval zs_interval_square(zs_interval a) {
    zs_interval size = zs_interval_abs(a);
    return zs_interval_make(zs_real_square(size.low), zs_real_square(size.high), a.nan);
}

// The part of `a` from `low` to `high`, for a function that is NaN elsewhere.
ZS_INLINE zs_interval zs_interval_domain(zs_interval a, float low, float high) {
    unsigned nan = a.low < low || a.high > high ? ZS_MAYBE_NAN : 0;
    nan = a.high < low || a.low > high ? ZS_ALWAYS_NAN : nan;
    return zs_interval_make(zs_real_min(zs_real_max(a.low, low), high),
                            zs_real_max(zs_real_min(a.high, high), low), a.nan | nan);
}

ZS_INLINE zs_interval zs_interval_sqrt(zs_interval a) {
    a = zs_interval_domain(a, 0, ZS_INFINITY);
    return zs_interval_make(sqrtf(a.low), sqrtf(a.high), a.nan);
}

ZS_INLINE zs_interval zs_interval_length2(zs_interval a, zs_interval b) {
    a = zs_interval_abs(a);
    b = zs_interval_abs(b);
    return zs_interval_make(zs_real_length2(a.low, b.low), zs_real_length2(a.high, b.high),
                            a.nan | b.nan);
}

ZS_INLINE zs_interval zs_interval_length3(zs_interval a, zs_interval b, zs_interval c) {
    a = zs_interval_abs(a);
    b = zs_interval_abs(b);
    c = zs_interval_abs(c);
    return zs_interval_make(zs_real_length3(a.low, b.low, c.low),
                            zs_real_length3(a.high, b.high, c.high), a.nan | b.nan | c.nan);
}

ZS_INLINE zs_interval zs_interval_floor(zs_interval a) {
    return zs_interval_make(floorf(a.low), floorf(a.high), a.nan);
}

ZS_INLINE zs_interval zs_interval_ceil(zs_interval a) {
    return zs_interval_make(ceilf(a.low), ceilf(a.high), a.nan);
}

ZS_INLINE zs_interval zs_interval_round(zs_interval a) {
    return zs_interval_make(zs_real_round(a.low), zs_real_round(a.high), a.nan);
}

ZS_INLINE zs_interval zs_interval_mod(zs_interval a, zs_interval b) {
    zs_interval periods = zs_interval_settle(zs_interval_floor(zs_interval_div(a, b)));
    if (periods.nan) {
        return zs_interval_anything(periods.nan);
    }
    if (periods.low == periods.high) {
        return zs_interval_fma(zs_interval_neg(b), periods, a);
    }
    // A quotient that rounds to a whole number leaves a remainder just out of range.
    float slack = zs_real_mul(zs_interval_abs(a).high, 1e-6f);
    return zs_interval_loose(zs_real_min(b.low, 0) - slack, zs_real_max(b.high, 0) + slack, 0);
}

ZS_INLINE zs_interval zs_interval_compare(zs_interval a, zs_interval b) {
    return zs_interval_make(zs_real_compare(a.low, b.high), zs_real_compare(a.high, b.low),
                            a.nan | b.nan);
}

ZS_INLINE zs_interval zs_interval_if_less(zs_interval a, zs_interval b, zs_interval c,
                                          zs_interval d) {
    unsigned nan = a.nan | b.nan;
    if (a.low >= b.high || nan == ZS_ALWAYS_NAN) {
        return d;
    }
    return a.high < b.low && !nan ? c : zs_interval_hull(c, d);
}

ZS_INLINE zs_interval zs_interval_if_zero(zs_interval a, zs_interval b, zs_interval c) {
    if (a.low > 0 || a.high < 0 || a.nan == ZS_ALWAYS_NAN) {
        return c;
    }
    return a.low == a.high && !a.nan ? b : zs_interval_hull(b, c);
}

ZS_INLINE zs_interval zs_interval_finite(zs_interval a) {
    return zs_interval_make(a.nan == ZS_ALWAYS_NAN ? ZS_FAR : zs_real_finite(a.low),
                            a.nan ? ZS_FAR : zs_real_finite(a.high), 0);
}

// Whether an angle within `a` may be `phase` turns, plus any whole number of turns.
ZS_INLINE bool zs_interval_passes(zs_interval a, float phase) {
    float first = fmaf(a.low, 0.5f / ZS_PI, -phase);
    float last = fmaf(a.high, 0.5f / ZS_PI, -phase);
    float slack = fmaf(zs_real_max(-first, last), 4e-7f, 1e-6f);
    return !(floorf(last + slack) < first - slack);
}

ZS_INLINE zs_interval zs_interval_turned_sine(zs_interval a, unsigned quarters) {
    float first = zs_turned_sine(a.low, quarters);
    float last = zs_turned_sine(a.high, quarters);
    float crest = quarters ? 0.0f : 0.25f;
    float low = zs_interval_passes(a, crest + 0.5f) ? -1.0f : zs_real_min(first, last) - 3e-7f;
    float high = zs_interval_passes(a, crest) ? 1.0f : zs_real_max(first, last) + 3e-7f;
    return zs_interval_make(zs_real_max(low, -1), zs_real_min(high, 1), a.nan);
}

ZS_INLINE zs_interval zs_interval_sin(zs_interval a) {
    return zs_interval_turned_sine(a, 0);
}

ZS_INLINE zs_interval zs_interval_cos(zs_interval a) {
    return zs_interval_turned_sine(a, 1);
}

ZS_INLINE zs_interval zs_interval_tan(zs_interval a) {
    if (zs_interval_passes(a, 0.25f) || zs_interval_passes(a, 0.75f)) {
        return zs_interval_anything(a.nan);
    }
    return zs_interval_loose(zs_real_tan(a.low), zs_real_tan(a.high), a.nan);
}

ZS_INLINE zs_interval zs_interval_asin(zs_interval a) {
    a = zs_interval_domain(a, -1, 1);
    return zs_interval_loose(zs_real_asin(a.low), zs_real_asin(a.high), a.nan);
}

ZS_INLINE zs_interval zs_interval_acos(zs_interval a) {
    a = zs_interval_domain(a, -1, 1);
    return zs_interval_loose(zs_real_acos(a.high), zs_real_acos(a.low), a.nan);
}

ZS_INLINE zs_interval zs_interval_atan(zs_interval a) {
    return zs_interval_loose(zs_real_atan(a.low), zs_real_atan(a.high), a.nan);
}

// Away from the cut along the negative X axis, the extremes are at the corners.
ZS_INLINE zs_interval zs_interval_atan2(zs_interval y, zs_interval x) {
    if (x.low <= 0 && y.low <= 0 && y.high >= 0) {
        return zs_interval_make(-ZS_PI, ZS_PI, x.nan | y.nan);
    }
    zs_interval angles =
        zs_interval_of_corners(zs_real_atan2(y.low, x.low), zs_real_atan2(y.low, x.high),
                               zs_real_atan2(y.high, x.low), zs_real_atan2(y.high, x.high), 0);
    return zs_interval_loose(angles.low, angles.high, x.nan | y.nan);
}

ZS_INLINE zs_interval zs_interval_exp(zs_interval a) {
    return zs_interval_loose(zs_real_exp(a.low), zs_real_exp(a.high), a.nan);
}

ZS_INLINE zs_interval zs_interval_log(zs_interval a) {
    a = zs_interval_domain(a, 0, ZS_INFINITY);
    return zs_interval_loose(zs_real_log(a.low), zs_real_log(a.high), a.nan);
}

#endif
