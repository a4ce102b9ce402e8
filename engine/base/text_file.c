#include "engine/base/text_file.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/file.h"

static const char UTF8_MARK[] = "\xef\xbb\xbf";

// The name that iconv knows, or NULL if the bytes are not UTF-16. Without a mark, that shows in the
// zero half of the first character, which is ASCII.
static const char *utf16_encoding(const uint8_t *bytes, size_t size) {
    if (size < 2) {
        return NULL;
    }
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] != 0 && bytes[1] == 0)) {
        return "UTF-16LE";
    }
    bool is_big = (bytes[0] == 0xfe && bytes[1] == 0xff) || (bytes[0] == 0 && bytes[1] != 0);
    return is_big ? "UTF-16BE" : NULL;
}

// Returns the end of the UTF-8, or NULL if the bytes are malformed.
static char *convert(const char *encoding, const char *bytes, size_t size, char *out, size_t room) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return NULL;
    }
    bool converted = iconv(converter, (char **)&bytes, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    return converted ? out : NULL;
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
    const char *encoding = utf16_encoding((const uint8_t *)bytes, size);
    size_t room = encoding ? size / 2 * 3 : size; // Two bytes of UTF-16 make at most three.
    char *text = malloc(room + 1);
    if (!text) {
        zs_fail_memory(error);
        return NULL;
    }
    // Other bytes go unchecked, so that a comment in Latin-1 does no harm.
    char *end = encoding ? convert(encoding, bytes, size, text, room) : mempcpy(text, bytes, size);
    if (!end || memchr(text, '\0', (size_t)(end - text))) {
        free(text);
        zs_fail(error, "%s is not text in UTF-8 or UTF-16", name);
        return NULL;
    }
    *end = '\0';
    tidy(text);
    return text;
}

char *zs_text_file_read(const char *path, size_t limit, zs_error *error) {
    size_t size = 0;
    char *bytes = zs_file_read(path, limit, &size, error);
    char *text = bytes ? zs_text_decode(bytes, size, path, error) : NULL;
    free(bytes);
    return text;
}
