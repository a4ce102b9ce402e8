// When an operand of a join cannot matter, and what a join makes of two intervals.
#ifndef ZEROSET_KERNELS_TAPE_BINARY_H
#define ZEROSET_KERNELS_TAPE_BINARY_H

#include "codegen/forms.h"
#include "codegen/schedule/statement.h"

// Each extends a test of `join`. A switch would cost a GPU an indirect branch.
#define ZS_OR_KEEPS_HIGHER(ID, op, higher, gap, level) || ((higher) && join == (op))
#define ZS_OR_REACHES_GAP(ID, op, higher, gap, level) || ((gap) && join == (op))
#define ZS_OR_REACHES_LEVEL(ID, op, higher, gap, level) || ((level) && join == (op))

ZS_INLINE zs_binary_rule zs_rule_of(unsigned join, const float *k) {
    bool keeps_higher = false ZS_EACH_BINARY(ZS_OR_KEEPS_HIGHER);
    bool reaches_gap = false ZS_EACH_BINARY(ZS_OR_REACHES_GAP);
    bool reaches_level = false ZS_EACH_BINARY(ZS_OR_REACHES_LEVEL);
    zs_binary_rule rule = {keeps_higher, reaches_gap ? k[0] : 0.0f,
                           reaches_level ? k[0] : -ZS_INFINITY};
    return rule;
}

// Turns an operand so that lower wins, whichever the join keeps.
ZS_INLINE zs_interval zs_rule_turn(zs_binary_rule rule, zs_interval operand) {
    return rule.keeps_higher ? zs_interval_neg(operand) : operand;
}

// The least that a turned operand can be. One that may be NaN is never dropped.
ZS_INLINE float zs_least_of(zs_interval operand) {
    return operand.nan ? -ZS_INFINITY : operand.low;
}

// Whether a turned operand of at least `least` cannot matter, when the other is at most `rival`.
// It is also the test for a join whose result matters only up to `rival`.
ZS_INLINE bool zs_rule_drops(zs_binary_rule rule, float least, float rival) {
    return least > rival && least - rival >= rule.gap && least >= rule.level;
}

// A join's result must be exact within `band` of zero. This is the band of one operand, when the
// other, turned, is at least `other`. It solves the blend's formula, with a margin for rounding.
ZS_INLINE float zs_rule_widen(zs_binary_rule rule, float band, float other) {
    float beyond = zs_real_max(other - band, 0);
    float growth = rule.gap + beyond - 2 * zs_root_of_squares(rule.gap * beyond);
    return zs_real_max(band + (rule.gap > 0 ? growth + 0.001f * rule.gap : 0.0f), rule.level);
}

#define ZS_BINARY_CASE(ID, op, higher, reaches_gap, reaches_level)                                 \
    case op:                                                                                       \
        zs_real_##ID(lows, k, k, &joined.low);                                                     \
        zs_real_##ID(highs, k, k, &joined.high);                                                   \
        break;

// A join rises with both operands, so its corners bound it far better than its formula would.
ZS_INLINE zs_interval zs_binary_intervals(unsigned op, const float *k, zs_binary_rule rule,
                                          zs_interval a, zs_interval b) {
    zs_interval joined = {0, 0, a.nan | b.nan};
    float lows[5] = {0, 0, 0, a.low, b.low};
    float highs[5] = {0, 0, 0, a.high, b.high};
    switch (op) {
        ZS_EACH_BINARY(ZS_BINARY_CASE)
    default:
        break;
    }
    // A rounded blend may stray from rising by its last bits.
    float reach = zs_real_max(rule.gap, rule.level);
    if (reach > 0) {
        joined.low -= 2e-6f * (fabsf(joined.low) + reach);
        joined.high += 2e-6f * (fabsf(joined.high) + reach);
    }
    return joined;
}

#endif
