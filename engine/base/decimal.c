#include "engine/base/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

// The number digits * 10^exponent.
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

static double power_of_ten(int exponent) {
    static const double units[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    static const double tens[] = {1e-30, 1e-20, 1e-10, 1, 1e10, 1e20, 1e30, 1e40, 1e50};
    return tens[(exponent + 30) / 10] * units[(exponent + 30) % 10];
}

static double float_with_bits(uint32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return isinf(number) ? 0x1p128 : number;
}

// Scales the span of numbers that round to this float until it holds whole numbers, and then drops
// digits while it still does. A double has 29 bits to spare for that.
static decimal shortest(float positive) {
    uint32_t bits;
    memcpy(&bits, &positive, sizeof bits);
    int binary_exponent = (int)(bits >> 23) - 127;
    int magnitude = (binary_exponent * 1233 + 4096 * 40) / 4096 - 40; // 1233 / 4096 is log10(2).
    int shift = 9 - magnitude;
    double scale = power_of_ten(shift);

    const double guard = 1e-14; // More than the rounding here and in a reader's double.
    double below = (positive + float_with_bits(bits - 1)) / 2 * scale * (1 + guard);
    double above = (positive + float_with_bits(bits + 1)) / 2 * scale * (1 - guard);
    uint64_t too_low = (uint64_t)(int64_t)below;
    uint64_t highest = (uint64_t)(int64_t)above;
    while (too_low / 10 < highest / 10) {
        too_low /= 10;
        highest /= 10;
        shift--;
    }
    uint64_t nearest =
        (uint64_t)(int64_t)(positive * power_of_ten(shift < -30 ? -30 : shift) + 0.5);
    if (shift < -30 || nearest > highest) {
        nearest = highest;
    }
    return (decimal){nearest > too_low ? nearest : too_low + 1, -shift};
}

static int digit_count(uint64_t number) {
    int count = 1;
    for (; number >= 10000; number /= 10000) {
        count += 4;
    }
    return count + (number >= 10) + (number >= 100) + (number >= 1000);
}

// Writes the last `count` digits of the number, with leading zeros, and returns the rest of it.
static uint64_t put_digits(char *out, uint64_t number, int count) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; count >= 2; count -= 2, number /= 100) {
        memcpy(out + count - 2, pairs + 2 * (number % 100), 2);
    }
    if (count == 1) {
        out[0] = (char)('0' + number % 10);
        number /= 10;
    }
    return number;
}

char *zs_decimal_integer(char *out, uint64_t number) {
    int count = digit_count(number);
    put_digits(out, number, count);
    return out + count;
}

static char *put_with_point(char *out, uint64_t digits, int whole_places, int decimal_places) {
    put_digits(out, put_digits(out + whole_places + 1, digits, decimal_places), whole_places);
    if (decimal_places == 0) {
        return out + whole_places;
    }
    out[whole_places] = '.';
    return out + whole_places + 1 + decimal_places;
}

static char *put_decimal(char *out, decimal number) {
    int count = digit_count(number.digits);
    int whole_places = count + number.exponent;
    if (whole_places < -4 || whole_places > 9) {
        out = put_with_point(out, number.digits, 1, count - 1);
        *out++ = 'e';
        *out++ = whole_places > 0 ? '+' : '-';
        put_digits(out, (uint64_t)(whole_places > 0 ? whole_places - 1 : 1 - whole_places), 2);
        return out + 2;
    }
    if (number.exponent >= 0) {
        return zs_decimal_integer(out, number.digits * (uint64_t)power_of_ten(number.exponent));
    }
    return put_with_point(out, number.digits, whole_places > 0 ? whole_places : 1,
                          -number.exponent);
}

char *zs_decimal_float(char *out, float number) {
    if (signbit(number) && !isnan(number)) {
        *out++ = '-';
    }
    if (!isfinite(number)) {
        return mempcpy(out, isnan(number) ? "nan" : "inf", 3);
    }
    return number == 0 ? zs_decimal_integer(out, 0) : put_decimal(out, shortest(fabsf(number)));
}

// Such digits and their power of ten are both exact in a double, so one division rounds rightly.
const char *zs_decimal_read_short(const char *text, double *number) {
    const int most_digits = 15;
    bool is_negative = *text == '-';
    uint64_t digits = 0;
    int count = 0;
    int before_point = -1;
    for (text += is_negative; count <= most_digits; text++) {
        if (*text >= '0' && *text <= '9') {
            digits = 10 * digits + (uint64_t)(*text - '0');
            count++;
        } else if (*text == '.' && before_point < 0) {
            before_point = count;
        } else {
            break;
        }
    }
    double size = (double)digits / power_of_ten(before_point < 0 ? 0 : count - before_point);
    *number = is_negative ? -size : size;
    return count > 0 && count <= most_digits ? text : NULL;
}
