#include "engine/geometry/sketch/font.h"

#include <string.h>

#include "engine/base/array.h"

static const char *const GENERIC_FAMILIES[] = {"sans-serif", "sans",    "serif",   "monospace",
                                               "mono",       "cursive", "fantasy", "system-ui"};

void zs_font_list_free(zs_font_list *list) {
    if (list->config) {
        FcConfigDestroy(list->config);
    }
    *list = (zs_font_list){0};
}

static bool open_face(const FT_Open_Args *source, long index, const char *name, zs_font *font,
                      zs_error *error) {
    if (FT_Init_FreeType(&font->library) != 0) {
        return zs_fail_memory(error);
    }
    if (FT_Open_Face(font->library, source, index, &font->face) != 0) {
        return zs_fail(error, "%.600s is damaged, or is not a font", name);
    }
    if (!FT_IS_SCALABLE(font->face) || font->face->units_per_EM == 0) {
        return zs_fail(error, "the font %.600s has no outlines", name);
    }
    return true;
}

// Fontconfig compares families without regard to case or spaces.
static bool is_same_family(const FcChar8 *a, const FcChar8 *b) {
    for (;; a++, b++) {
        a += strspn((const char *)a, " ");
        b += strspn((const char *)b, " ");
        if (FcToLower(*a) != FcToLower(*b) || *a == '\0') {
            return *a == *b;
        }
    }
}

static bool has_family(FcPattern *match, const FcChar8 *wanted) {
    bool is_found = false;
    for (size_t i = 0; i < ZS_COUNT_OF(GENERIC_FAMILIES); i++) {
        is_found |= is_same_family(wanted, (const FcChar8 *)GENERIC_FAMILIES[i]);
    }
    FcChar8 *family = NULL;
    for (int i = 0; FcPatternGetString(match, FC_FAMILY, i, &family) == FcResultMatch; i++) {
        is_found |= is_same_family(wanted, family);
    }
    return is_found;
}

static FcPattern *best_match(FcConfig *config, const FcPattern *asked) {
    FcPattern *pattern = FcPatternDuplicate(asked);
    FcPattern *match = NULL;
    if (pattern) {
        FcResult result;
        FcPatternAddBool(pattern, FC_OUTLINE, FcTrue);
        FcConfigSubstitute(config, pattern, FcMatchPattern);
        FcDefaultSubstitute(pattern);
        match = FcFontMatch(config, pattern, &result);
        FcPatternDestroy(pattern);
    }
    return match;
}

static bool open_match(FcPattern *match, FcPattern *asked, zs_font *font, zs_error *error) {
    FcChar8 *path = NULL;
    FcChar8 *family = NULL;
    int index = 0;
    if (!match || FcPatternGetString(match, FC_FILE, 0, &path) != FcResultMatch) {
        return zs_fail(error,
                       "no font is installed; install fonts-dejavu-core, or name a font file");
    }
    FcPatternGetInteger(match, FC_INDEX, 0, &index);
    font->is_substitute = FcPatternGetString(asked, FC_FAMILY, 0, &family) == FcResultMatch &&
                          !has_family(match, family);
    FT_Open_Args source = {.flags = FT_OPEN_PATHNAME, .pathname = (char *)path};
    return open_face(&source, index, source.pathname, font, error);
}

bool zs_font_find(zs_font_list *list, const char *name, zs_font *font, zs_error *error) {
    list->config = list->config ? list->config : FcInitLoadConfigAndFonts();
    if (!list->config) {
        return zs_fail(error, "fontconfig could not list the system's fonts");
    }
    FcPattern *asked = FcNameParse((const FcChar8 *)name);
    if (!asked) {
        return zs_fail(error, "'%.200s' is not a font's name, such as 'DejaVu Serif:bold'", name);
    }
    FcPatternDel(asked, FC_FILE); // A scene may read only the fonts that are installed.
    FcPattern *match = best_match(list->config, asked);
    bool ok = open_match(match, asked, font, error);
    if (match) {
        FcPatternDestroy(match);
    }
    FcPatternDestroy(asked);
    return ok;
}

bool zs_font_load(const char *bytes, size_t size, const char *name, zs_font *font,
                  zs_error *error) {
    FT_Open_Args source = {.flags = FT_OPEN_MEMORY,
                           .memory_base = (const FT_Byte *)bytes,
                           .memory_size = (FT_Long)size};
    return open_face(&source, 0, name, font, error);
}

void zs_font_close(zs_font *font) {
    if (font->library) {
        FT_Done_FreeType(font->library);
    }
    *font = (zs_font){0};
}
