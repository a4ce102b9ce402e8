// The three forms of every function agree with each other, and with the C library.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "engine/base/array.h"
#include "engine/model/arithmetic.h"

enum {
    TRIALS = 20000
};

typedef struct forms {
    const char *name;
    float (*real)(const float *operands);
    zs_interval (*interval)(const zs_interval *operands);
    zs_dual (*dual)(const zs_dual *operands);
} forms;

#define OPERANDS_1(v) (v)[0]
#define OPERANDS_2(v) (v)[0], (v)[1]
#define OPERANDS_3(v) (v)[0], (v)[1], (v)[2]
#define OPERANDS_4(v) (v)[0], (v)[1], (v)[2], (v)[3]

// Functions that read a table are tested with the nodes that own it.
#define ADAPT_true(name, operands)
#define ADAPT_false(name, operands)                                                                \
    static float real_##name(const float *v) {                                                     \
        return zs_real_##name(OPERANDS_##operands(v));                                             \
    }                                                                                              \
    static zs_interval interval_##name(const zs_interval *v) {                                     \
        return zs_interval_settle(zs_interval_##name(OPERANDS_##operands(v)));                     \
    }                                                                                              \
    static zs_dual dual_##name(const zs_dual *v) {                                                 \
        return zs_dual_##name(OPERANDS_##operands(v));                                             \
    }
#define ZS_FUNCTION(ID, name, operands, reads_data, exact) ADAPT_##reads_data(name, operands)
#include "engine/model/functions.def"
#undef ZS_FUNCTION

#define LIST_true(name)
#define LIST_false(name) {#name, real_##name, interval_##name, dual_##name},
static const forms functions[] = {
#define ZS_FUNCTION(ID, name, operands, reads_data, exact) LIST_##reads_data(name)
#include "engine/model/functions.def"
#undef ZS_FUNCTION
};

static float between(unsigned short seed[3], float low, float high) {
    return fminf(high, low + (float)erand48(seed) * (high - low));
}

static zs_interval random_interval(unsigned short seed[3]) {
    float low = between(seed, -1, 1) * powf(10, between(seed, -2, 3));
    low = erand48(seed) < 0.1 ? roundf(low) : low;
    float width = erand48(seed) < 0.2 ? 0 : powf(10, between(seed, -7, 1.5f));
    return zs_interval_make(low, low + width, 0);
}

static bool holds(zs_interval range, float value) {
    if (isnan(value)) {
        return range.nan != 0;
    }
    return range.nan != ZS_ALWAYS_NAN && range.low <= value && value <= range.high;
}

static void intervals_hold_every_value(void **state) {
    (void)state;
    unsigned short seed[3] = {1};
    for (size_t trial = 0; trial < TRIALS * ZS_COUNT_OF(functions); trial++) {
        const forms *function = &functions[trial % ZS_COUNT_OF(functions)];
        zs_interval ranges[4];
        float values[4];
        for (int i = 0; i < 4; i++) {
            ranges[i] = random_interval(seed);
            float end = erand48(seed) < 0.5 ? ranges[i].low : ranges[i].high;
            values[i] = erand48(seed) < 0.3 ? end : between(seed, ranges[i].low, ranges[i].high);
        }
        if (!holds(function->interval(ranges), function->real(values))) {
            fail_msg("%s at %.9g, %.9g", function->name, values[0], values[1]);
        }
    }
}

static double slope(const forms *function, const float *at, int operand, float step) {
    float moved[4] = {OPERANDS_4(at)};
    moved[operand] += step;
    return ((double)function->real(moved) - function->real(at)) / (moved[operand] - at[operand]);
}

static void duals_give_the_value_and_its_slope(void **state) {
    (void)state;
    unsigned short seed[3] = {2};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const forms *function = &functions[trial % ZS_COUNT_OF(functions)];
        int varied = (int)(erand48(seed) * 4);
        float values[4];
        zs_dual duals[4];
        for (int i = 0; i < 4; i++) {
            values[i] = between(seed, -2, 2);
            duals[i] = zs_dual_make(values[i], 0, i == varied, 0);
        }
        zs_dual result = function->dual(duals);
        double before = slope(function, values, varied, -1e-3f);
        double after = slope(function, values, varied, 1e-3f);
        bool smooth = fabs(before - after) < 5e-3;
        if (smooth && (result.value != function->real(values) ||
                       fabs(result.dy - (before + after) / 2) > 1e-2 * (1 + fabs(after)))) {
            fail_msg("%s at %.9g, %.9g", function->name, values[0], values[1]);
        }
    }
}

static void elementary_functions_are_accurate(void **state) {
    (void)state;
    const struct {
        float (*ours)(const float *);
        double (*exact)(double);
        float low, high;
    } cases[] = {
        {real_sin, sin, -1000, 1000}, {real_cos, cos, -1000, 1000}, {real_tan, tan, -1.5f, 1.5f},
        {real_asin, asin, -1, 1},     {real_acos, acos, -1, 1},     {real_atan, atan, -20, 20},
        {real_exp, exp, -80, 88},     {real_log, log, 1e-3f, 9},    {real_log, log, 1e-44f, 1e-37f},
        {real_round, round, -9, 9},
    };
    unsigned short seed[3] = {3};
    for (size_t trial = 0; trial < TRIALS * ZS_COUNT_OF(cases); trial++) {
        size_t i = trial % ZS_COUNT_OF(cases);
        float at = between(seed, cases[i].low, cases[i].high);
        double exact = cases[i].exact(at);
        assert_true(fabs(cases[i].ours(&at) - exact) <= 4e-7 * fabs(exact) + 1e-9);
    }
}

static void special_values_follow_the_c_library(void **state) {
    (void)state;
    assert_true(zs_real_cos(0) == 1 && zs_real_sin(0) == 0 && isnan(zs_real_sin(INFINITY)));
    assert_true(zs_real_exp(0) == 1 && zs_real_exp(-INFINITY) == 0 && isinf(zs_real_exp(89)));
    assert_true(zs_real_log(1) == 0 && zs_real_log(0) == -INFINITY && isnan(zs_real_log(-1)));
    assert_true(zs_real_atan2(0, 0) == 0 && zs_real_atan2(0, -1) == ZS_PI);
    assert_true(isnan(zs_real_exp(NAN)) && isnan(zs_real_atan2(NAN, 1)) && isnan(zs_real_asin(2)));
    assert_true(zs_real_round(-2.5f) == -3 && zs_real_finite(NAN) == ZS_FAR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_hold_every_value),
        cmocka_unit_test(duals_give_the_value_and_its_slope),
        cmocka_unit_test(elementary_functions_are_accurate),
        cmocka_unit_test(special_values_follow_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
