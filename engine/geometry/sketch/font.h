// Finds fonts with fontconfig, and opens them with FreeType.
#ifndef ZEROSET_GEOMETRY_SKETCH_FONT_H
#define ZEROSET_GEOMETRY_SKETCH_FONT_H

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H

#include "engine/base/error.h"

// The system's list of fonts, which is read when it is first needed. A zeroed one is ready.
typedef struct zs_font_list {
    FcConfig *config;
} zs_font_list;

void zs_font_list_free(zs_font_list *list);

// Starts zeroed, and is closed even after a failure.
typedef struct zs_font {
    FT_Library library;
    FT_Face face;
    bool is_substitute; // The family that was asked for is not installed.
    bool lacks_style;   // The face has another style, weight, slant or width than was asked for.
} zs_font;

// `name` is a fontconfig pattern, such as "DejaVu Serif:bold". A face's full name or PostScript
// name may stand for the family.
bool zs_font_find(zs_font_list *list, const char *name, zs_font *font, zs_error *error);

// The bytes of a font file, which must outlive the font. `name` is for messages.
bool zs_font_load(const char *bytes, size_t size, const char *name, zs_font *font, zs_error *error);

void zs_font_close(zs_font *font);

#endif
