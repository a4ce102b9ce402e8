// Numbers as text, quickly and the same in every locale.
#ifndef ZEROSET_BASE_DECIMAL_H
#define ZEROSET_BASE_DECIMAL_H

#include <stdint.h>

// The room that writing a number may use.
enum {
    ZS_DECIMAL_SIZE = 24
};

// Each writes no NUL, and returns the end of what it wrote.

// Just enough digits to read back as the same float, whether directly or by way of a double.
char *zs_decimal_float(char *out, float number);

char *zs_decimal_integer(char *out, uint64_t number);

// Reads a number of at most 15 digits with no exponent, as strtod would but much faster. Returns
// what follows it, or NULL if the text does not begin with one.
const char *zs_decimal_read_short(const char *text, double *number);

#endif
