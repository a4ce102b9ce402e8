#include "engine/geometry/sketch/font.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/array.h"

enum {
    // Half the step between named weights, in OpenType's units. Book and regular are 20 apart.
    WEIGHT_TOLERANCE = 50,
};

static const char *const GENERIC_FAMILIES[] = {
    "sans-serif", "sans", "serif", "monospace", "mono", "cursive", "fantasy", "system-ui", NULL};
static const char *const REGULAR_STYLES[] = {"regular", "book", "normal", "roman", "plain", NULL};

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

// Case, spaces and hyphens are all that tell many a PostScript name from the full name.
static bool is_same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " -");
        b += strspn(b, " -");
        if (FcToLower(*a) != FcToLower(*b) || *a == '\0') {
            return *a == *b;
        }
    }
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && !is_same_name(name, *names)) {
        names++;
    }
    return *names != NULL;
}

// NULL past a property's last value.
static const char *name_in(const FcPattern *pattern, const char *property, int index) {
    FcChar8 *name = NULL;
    FcPatternGetString(pattern, property, index, &name);
    return (const char *)name;
}

// The face's own spelling of a name, or NULL if it has no such name.
static const char *find_name(const FcPattern *face, const char *property, const char *wanted) {
    const char *name = name_in(face, property, 0);
    for (int i = 1; name && !is_same_name(name, wanted); i++) {
        name = name_in(face, property, i);
    }
    return name;
}

// The list keeps the result.
static FcPattern *find_face(FcConfig *config, const char *property, const char *name) {
    const FcFontSet *faces = FcConfigGetFonts(config, FcSetSystem);
    for (int i = 0; faces && i < faces->nfont; i++) {
        FcBool has_outlines = FcFalse;
        FcPatternGetBool(faces->fonts[i], FC_OUTLINE, 0, &has_outlines);
        if (has_outlines && find_name(faces->fonts[i], property, name)) {
            return faces->fonts[i];
        }
    }
    return NULL;
}

static FcPattern *find_face_by_own_name(FcConfig *config, const char *name) {
    FcPattern *face = find_face(config, FC_POSTSCRIPT_NAME, name);
    return face ? face : find_face(config, FC_FULLNAME, name);
}

static bool has_property(const FcPattern *pattern, const char *property) {
    FcValue value;
    return FcPatternGet(pattern, property, 0, &value) == FcResultMatch;
}

static bool ask_for_family(FcPattern *asked, const char *family) {
    FcPatternDel(asked, FC_FAMILY);
    return !family || FcPatternAddString(asked, FC_FAMILY, (const FcChar8 *)family);
}

// What is asked for already takes precedence, so "DejaVuSans-Bold:italic" is bold and italic.
static bool ask_for_face(FcPattern *asked, const FcPattern *face) {
    static const char *const traits[] = {FC_WEIGHT, FC_SLANT, FC_WIDTH};
    bool is_restyled = has_property(asked, FC_STYLE);
    bool fits = ask_for_family(asked, name_in(face, FC_FAMILY, 0));
    for (size_t i = 0; i < ZS_COUNT_OF(traits); i++) {
        FcValue value;
        if (has_property(asked, traits[i])) {
            is_restyled = true;
        } else if (FcPatternGet(face, traits[i], 0, &value) == FcResultMatch) {
            fits = fits && FcPatternAdd(asked, traits[i], value, FcTrue);
        }
    }
    const char *style = is_restyled ? NULL : name_in(face, FC_STYLE, 0);
    return fits && (!style || FcPatternAddString(asked, FC_STYLE, (const FcChar8 *)style));
}

// `head` is a name up to its first colon. Fontconfig takes it for a family, and drops what follows
// a hyphen unless that is a size.
static bool ask_for_head(FcConfig *config, const char *head, FcPattern *asked) {
    const FcPattern *face = find_face(config, FC_FAMILY, head);
    if (face) {
        return ask_for_family(asked, find_name(face, FC_FAMILY, head));
    }
    const char *own_name = name_in(asked, FC_POSTSCRIPT_NAME, 0);
    own_name = own_name ? own_name : name_in(asked, FC_FULLNAME, 0);
    face = find_face_by_own_name(config, own_name ? own_name : head);
    if (face) {
        return ask_for_face(asked, face);
    }
    if (own_name && *head == '\0') {
        return ask_for_family(asked, own_name); // So that it is found to be missing.
    }
    const char *hyphen = strchr(head, '-');
    bool names_style = hyphen && isalpha((unsigned char)hyphen[1]) && !strpbrk(head, ",\\") &&
                       !is_among(head, GENERIC_FAMILIES);
    return !names_style || FcPatternAddString(asked, FC_STYLE, (const FcChar8 *)hyphen + 1);
}

// Adds to a parsed name what fontconfig passed over. After a colon, that is any word but its own
// constants, such as "Bold Oblique", which is taken for a style.
static bool complete_pattern(FcConfig *config, const char *name, FcPattern *asked) {
    char *head = strdup(name);
    bool fits = head != NULL;
    for (char *colon; fits && (colon = strrchr(head, ':'));) {
        const char *word = colon + 1 + strspn(colon + 1, " ");
        *colon = '\0';
        if (*word && !strpbrk(word, "=_") && !FcNameGetConstant((const FcChar8 *)word)) {
            fits = FcPatternAddString(asked, FC_STYLE, (const FcChar8 *)word);
        }
    }
    fits = fits && ask_for_head(config, head, asked);
    free(head);
    return fits;
}

static bool has_family(const FcPattern *match, const FcPattern *asked) {
    const char *family = name_in(asked, FC_FAMILY, 0);
    return !family || is_among(family, GENERIC_FAMILIES) || find_name(match, FC_FAMILY, family);
}

static bool has_style_name(const FcPattern *match, const FcPattern *asked) {
    const char *style = name_in(asked, FC_STYLE, 0);
    bool is_found = !style || find_name(match, FC_STYLE, style);
    for (size_t i = 0; !is_found && is_among(style, REGULAR_STYLES) && REGULAR_STYLES[i]; i++) {
        is_found = find_name(match, FC_STYLE, REGULAR_STYLES[i]);
    }
    return is_found;
}

// False if either pattern leaves the trait open.
static bool read_trait(const FcPattern *match, const FcPattern *asked, const char *trait, int *got,
                       int *wanted) {
    return FcPatternGetInteger(match, trait, 0, got) == FcResultMatch &&
           FcPatternGetInteger(asked, trait, 0, wanted) == FcResultMatch;
}

// Oblique does for italic, and any narrow face for condensed.
static bool has_traits(const FcPattern *match, const FcPattern *asked) {
    int got = 0;
    int wanted = 0;
    bool is_met = true;
    if (read_trait(match, asked, FC_WEIGHT, &got, &wanted)) {
        is_met &= abs(FcWeightToOpenType(got) - FcWeightToOpenType(wanted)) < WEIGHT_TOLERANCE;
    }
    if (read_trait(match, asked, FC_SLANT, &got, &wanted)) {
        is_met &= (got == FC_SLANT_ROMAN) == (wanted == FC_SLANT_ROMAN);
    }
    if (read_trait(match, asked, FC_WIDTH, &got, &wanted)) {
        is_met &= got == wanted || (got - FC_WIDTH_NORMAL) * (double)(wanted - FC_WIDTH_NORMAL) > 0;
    }
    return is_met;
}

// A match may claim a weight or a slant on condition that the program thickens or shears the
// glyphs, which this one does not.
static bool needs_synthesis(const FcPattern *match) {
    FcBool is_emboldened = FcFalse;
    FcPatternGetBool(match, FC_EMBOLDEN, 0, &is_emboldened);
    return is_emboldened || has_property(match, FC_MATRIX);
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
    int index = 0;
    if (!match || FcPatternGetString(match, FC_FILE, 0, &path) != FcResultMatch) {
        return zs_fail(error,
                       "no font is installed; install fonts-dejavu-core, or name a font file");
    }
    FcPatternGetInteger(match, FC_INDEX, 0, &index);
    font->is_substitute = !has_family(match, asked);
    font->lacks_style =
        !has_style_name(match, asked) || !has_traits(match, asked) || needs_synthesis(match);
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
    bool ok = complete_pattern(list->config, name, asked) || zs_fail_memory(error);
    FcPattern *match = ok ? best_match(list->config, asked) : NULL;
    ok = ok && open_match(match, asked, font, error);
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
