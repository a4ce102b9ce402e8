// What each fuzz harness defines. libFuzzer drives it in a fuzzing build, and seeded.c in any
// other.
#ifndef ZEROSET_TESTS_FUZZ_HARNESS_H
#define ZEROSET_TESTS_FUZZ_HARNESS_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void zs_fuzz_require(int condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "broken: %s\n", what);
        abort();
    }
}

#endif
