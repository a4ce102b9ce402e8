// cmocka, the headers that it needs before it, and a comparison of doubles.
#ifndef ZEROSET_TESTS_CHECK_H
#define ZEROSET_TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Meshing is some twenty times as slow under a sanitizer, which needs each path taken, but not
// often.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define ZS_TEST_SIZE(usual, sanitized) (sanitized)
#else
#define ZS_TEST_SIZE(usual, sanitized) (usual)
#endif

#define assert_near(actual, expected, tolerance)                                                   \
    zs_check_near(actual, expected, tolerance, __FILE__, __LINE__)

static inline void zs_check_near(double actual, double expected, double tolerance, const char *file,
                                 int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.12g is not within %g of %.12g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

#endif
