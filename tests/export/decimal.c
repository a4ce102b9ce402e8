#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/decimal.h"
#include "support/check.h"

static const char *spell(char *text, float number) {
    *zs_decimal_float(text, number) = '\0';
    return text;
}

static void floats_take_few_digits(void **state) {
    (void)state;
    static const struct {
        float number;
        const char *text;
    } cases[] = {
        {0, "0"},
        {-0.0F, "-0"},
        {1, "1"},
        {0.1F, "0.1"},
        {-2.5F, "-2.5"},
        {1200, "1200"},
        {0.003F, "0.003"},
        {1.5e-7F, "1.5e-07"},
        {1e10F, "1e+10"},
        {NAN, "nan"},
        {-INFINITY, "-inf"},
        {FLT_MAX, "3.4028235e+38"},
        {1.0F / 3, "0.33333334"},
        {FLT_TRUE_MIN, "1e-45"},
    };
    char text[ZS_DECIMAL_SIZE];
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_string_equal(spell(text, cases[i].number), cases[i].text);
    }
}

static void check_reads_back(uint32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    char text[ZS_DECIMAL_SIZE];
    spell(text, number);
    if (strtof(text, NULL) != number || (float)strtod(text, NULL) != number) {
        fail_msg("%a was written as %s", number, text);
    }
}

static void floats_read_back_exactly(void **state) {
    (void)state;
    for (uint32_t bits = 0; bits < 0x7f800000; bits += 4099) {
        check_reads_back(bits);
    }
    for (uint32_t exponent = 1; exponent < 255; exponent++) {
        check_reads_back((exponent << 23) - 1);
        check_reads_back(exponent << 23);
    }
}

static void integers_match_printf(void **state) {
    (void)state;
    char text[ZS_DECIMAL_SIZE];
    char expected[ZS_DECIMAL_SIZE];
    unsigned long long power = 1;
    for (int digits = 0; digits < 20; digits++, power *= 10) {
        for (unsigned long long number = power - 1; number <= power + 1; number++) {
            *zs_decimal_integer(text, number) = '\0';
            snprintf(expected, sizeof expected, "%llu", number);
            assert_string_equal(text, expected);
        }
    }
}

static void short_numbers_read_as_strtod_reads_them(void **state) {
    (void)state;
    unsigned short random[3] = {1, 2, 3};
    for (int i = 0; i < 100000; i++) {
        char text[32];
        int length = snprintf(text, sizeof text, "%.*f", i % 12, 2e4 * (erand48(random) - 0.5));
        double number = 0;
        assert_ptr_equal(zs_decimal_read_short(text, &number), text + length);
        assert_true(number == strtod(text, NULL));
    }
    double number = 0;
    assert_string_equal(zs_decimal_read_short("-.5.5", &number), ".5");
    assert_true(number == -0.5);
    assert_null(zs_decimal_read_short("1234567890.123456", &number));
    assert_null(zs_decimal_read_short("-.", &number));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_take_few_digits),
        cmocka_unit_test(floats_read_back_exactly),
        cmocka_unit_test(integers_match_printf),
        cmocka_unit_test(short_numbers_read_as_strtod_reads_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
