#include "engine/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void zs_error_set(zs_error *error, zs_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    zs_error fresh = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}
