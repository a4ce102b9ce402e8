#include "engine/base/escape.h"

#include <stdint.h>

#include "engine/base/array.h"

static const struct {
    zs_escape style;
    char character;
    const char *replacement;
} replacements[] = {
    {ZS_ESCAPE_XML, '<', "&lt;"},   {ZS_ESCAPE_XML, '>', "&gt;"},  {ZS_ESCAPE_XML, '&', "&amp;"},
    {ZS_ESCAPE_XML, '"', "&quot;"}, {ZS_ESCAPE_JSON, '"', "\\\""}, {ZS_ESCAPE_JSON, '\\', "\\\\"},
    {ZS_ESCAPE_WORD, ' ', "_"},     {ZS_ESCAPE_WORD, '#', "_"},    {ZS_ESCAPE_WORD, '\\', "_"},
};

static bool is_printable(uint32_t code) {
    bool controls = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool ends_line = code == 0x2028 || code == 0x2029;
    bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return !controls && !ends_line && !reserved && code <= 0x10ffff;
}

// The bytes of the first character, or 0 if it is malformed or not printable.
static size_t printable_length(const unsigned char *bytes) {
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) {
        return bytes[0] < 0x80 && is_printable(bytes[0]);
    }
    size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    return code >= least_code[length] && is_printable(code) ? length : 0;
}

static const char *replacement_for(char character, zs_escape style) {
    for (size_t i = 0; i < ZS_COUNT_OF(replacements); i++) {
        if (replacements[i].style == style && replacements[i].character == character) {
            return replacements[i].replacement;
        }
    }
    return NULL;
}

void zs_text_add_escaped(zs_text *text, const char *string, zs_escape style) {
    while (*string) {
        size_t length = printable_length((const unsigned char *)string);
        const char *replacement = length == 0 ? "_" : replacement_for(*string, style);
        if (replacement) {
            zs_text_add(text, replacement);
            string++;
        } else {
            zs_text_append(text, string, length);
            string += length;
        }
    }
}
