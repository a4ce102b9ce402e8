#include "engine/base/text.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/array.h"

static bool make_room(zs_text *text, size_t more) {
    size_t wanted = text->length + more + 1;
    if (!text->failed) {
        text->bytes = zs_array_grown(text->bytes, &text->capacity, wanted, 1);
        text->failed = text->capacity < wanted;
    }
    return !text->failed;
}

void zs_text_append(zs_text *text, const char *bytes, size_t length) {
    if (make_room(text, length)) {
        memcpy(text->bytes + text->length, bytes, length);
        text->length += length;
        text->bytes[text->length] = '\0';
    }
}

void zs_text_add(zs_text *text, const char *string) {
    zs_text_append(text, string, strlen(string));
}

static void format_list(zs_text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    text->failed |= length < 0;
    if (make_room(text, (size_t)length)) {
        vsnprintf(text->bytes + text->length, (size_t)length + 1, format, again);
        text->length += (size_t)length;
    }
    va_end(again);
}

void zs_text_format(zs_text *text, const char *format, ...) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        text->failed = true;
        return;
    }
    locale_t before = uselocale(plain);
    va_list arguments;
    va_start(arguments, format);
    format_list(text, format, arguments);
    va_end(arguments);
    uselocale(before);
    freelocale(plain);
}

char *zs_text_finish(zs_text *text, zs_error *error) {
    zs_text_add(text, "");
    if (text->failed) {
        zs_text_free(text);
        zs_fail_memory(error);
        return NULL;
    }
    char *string = text->bytes;
    *text = (zs_text){0};
    return string;
}

void zs_text_free(zs_text *text) {
    free(text->bytes);
    *text = (zs_text){0};
}
