// How every fallible function reports: it returns false or NULL and fills the caller's zs_error.
//
// Nothing in engine/ prints or exits, and running out of memory is an error like any other.
#ifndef ZEROSET_BASE_ERROR_H
#define ZEROSET_BASE_ERROR_H

#include "zeroset/types.h"

#define ZS_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Fills `error`, which may be NULL. The arguments may point into its present message.
void zs_error_set(zs_error *error, zs_status status, const char *format, ...) ZS_PRINTF(3);

// These are false, so that a failing function can end in `return zs_fail(error, ...)`.
#define zs_fail(error, ...) (zs_error_set(error, ZS_FAILED, __VA_ARGS__), zs_false())
#define zs_fail_memory(error) (zs_error_set(error, ZS_OUT_OF_MEMORY, "out of memory"), zs_false())
#define zs_fail_cancelled(error) (zs_error_set(error, ZS_CANCELLED, "cancelled"), zs_false())

static inline bool zs_false(void) {
    return false;
}

#endif
