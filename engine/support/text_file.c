#include "zeroset/text_file.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "zeroset/file.h"
#include "zeroset/text.h"

typedef enum encoding {
    UTF8,
    UTF16_LITTLE,
    UTF16_BIG,
} encoding;

static const char UTF8_MARK[] = "\xef\xbb\xbf";

// Without a mark, UTF-16 shows in the zero half of its first character, which is ASCII.
static encoding encoding_of(const uint8_t *bytes, size_t size) {
    if (size < 2) {
        return UTF8;
    }
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] != 0 && bytes[1] == 0)) {
        return UTF16_LITTLE;
    }
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (bytes[0] == 0 && bytes[1] != 0)) {
        return UTF16_BIG;
    }
    return UTF8;
}

static void append_utf8(zs_text *text, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (int i = trailing; i > 0; i--) {
        bytes[i] = (char)(0x80 | (code & 0x3f));
        code >>= 6;
    }
    bytes[0] = (char)(leads[trailing] | code);
    zs_text_append(text, bytes, (size_t)trailing + 1);
}

static bool append_utf16(zs_text *text, const uint8_t *bytes, size_t size, encoding order) {
    uint32_t high_half = 0; // Of a surrogate pair that has begun.
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t unit =
            order == UTF16_BIG ? bytes[i] << 8 | bytes[i + 1] : bytes[i + 1] << 8 | bytes[i];
        bool is_low_half = unit >> 10 == 0x37;
        if (is_low_half != (high_half != 0)) {
            return false;
        }
        if (is_low_half) {
            append_utf8(text, 0x10000 + ((high_half & 0x3ff) << 10) + (unit & 0x3ff));
            high_half = 0;
        } else if (unit >> 10 == 0x36) {
            high_half = unit;
        } else {
            append_utf8(text, unit);
        }
    }
    return size % 2 == 0 && high_half == 0;
}

static void tidy(char *text) {
    const char *from = text;
    while (strncmp(from, UTF8_MARK, strlen(UTF8_MARK)) == 0) {
        from += strlen(UTF8_MARK);
    }
    if (from == text && !strchr(text, '\r')) {
        return;
    }
    for (; *from; from++) {
        if (from[0] != '\r') {
            *text++ = *from;
        } else if (from[1] != '\n') {
            *text++ = '\n';
        }
    }
    *text = '\0';
}

char *zs_text_decode(const char *bytes, size_t size, const char *name, zs_error *error) {
    zs_text text = {0};
    encoding found = encoding_of((const uint8_t *)bytes, size);
    bool is_text = true;
    if (found == UTF8) {
        zs_text_append(&text, bytes, size);
    } else {
        is_text = append_utf16(&text, (const uint8_t *)bytes, size, found);
    }
    if (!is_text || (text.bytes && memchr(text.bytes, '\0', text.length))) {
        zs_text_free(&text);
        zs_fail(error, "%s is not text in UTF-8 or UTF-16", name);
        return NULL;
    }
    char *decoded = zs_text_finish(&text, error);
    if (decoded) {
        tidy(decoded);
    }
    return decoded;
}

char *zs_text_file_read(const char *path, size_t limit, zs_error *error) {
    size_t size = 0;
    char *bytes = zs_file_read(path, limit, &size, error);
    char *text = bytes ? zs_text_decode(bytes, size, path, error) : NULL;
    free(bytes);
    return text;
}
