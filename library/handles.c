#include "library/handles.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/text.h"

const char *zs_version(void) {
    return ZS_VERSION;
}

void zs_free(void *memory) {
    free(memory);
}

bool zs_receive_bytes(void *ours, size_t size, const void *theirs, zs_error *error) {
    memset(ours, 0, size);
    if (!theirs) {
        return true;
    }
    size_t their_size = *(const size_t *)theirs;
    if (their_size < sizeof(size_t)) {
        return zs_fail(error, "a struct's `size` member must be set to its sizeof");
    }
    for (size_t i = size; i < their_size; i++) {
        if (((const char *)theirs)[i] != 0) {
            return zs_fail(error, "an option needs a newer libzeroset than " ZS_VERSION);
        }
    }
    memcpy(ours, theirs, their_size < size ? their_size : size);
    return true;
}

void zs_deliver_bytes(void *theirs, const void *ours, size_t size) {
    if (theirs) {
        size_t their_size = *(size_t *)theirs;
        memcpy(theirs, ours, their_size < size ? their_size : size);
        *(size_t *)theirs = their_size;
    }
}

bool zs_choose(const char *what, const char *name, const char *const *choices, int *choice,
               zs_error *error) {
    for (*choice = 0; choices[*choice]; ++*choice) {
        if (!name || strcmp(name, choices[*choice]) == 0) {
            return true;
        }
    }
    zs_text list = {0};
    for (int i = 0; choices[i]; i++) {
        zs_text_format(&list, "%s%s", i > 0 ? ", " : "", choices[i]);
    }
    zs_fail(error, "the %s \"%s\" is none of: %s", what, name, list.bytes ? list.bytes : "");
    zs_text_free(&list);
    return false;
}

bool zs_check_positive(const char *name, double number, zs_error *error) {
    return (number >= 0 && isfinite(number)) ||
           zs_fail(error, "the %s must be a positive number", name);
}

zs_progress zs_listener_progress(const zs_listener *listener) {
    return (zs_progress){listener->progress, listener->user};
}

static void warn(const zs_listener *listener, const double *place, const char *format,
                 va_list arguments) {
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    if (place && listener->warning_at) {
        listener->warning_at(listener->user, message, place);
    } else if (listener->warning) {
        listener->warning(listener->user, message);
    }
}

void zs_listener_warn(const zs_listener *listener, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    warn(listener, NULL, format, arguments);
    va_end(arguments);
}

void zs_listener_warn_at(const zs_listener *listener, const double place[3], const char *format,
                         ...) {
    va_list arguments;
    va_start(arguments, format);
    warn(listener, place, format, arguments);
    va_end(arguments);
}
