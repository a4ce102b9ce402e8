#include "engine/geometry/sketch/typeset.h"

#include FT_OUTLINE_H
#include <hb-ft.h>
#include <math.h>
#include <string.h>

enum {
    MOST_BYTES = 1 << 20,
    FINENESS = 64, // FreeType's units for each of the font's, so that implied points are exact.
};

static const int LOAD_FLAGS = FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP;
static const double TOLERANCE = 5e-4; // As a part of the size.

typedef struct typesetter {
    const zs_typesetting *setting;
    FT_Face face;
    hb_font_t *shaper;
    hb_buffer_t *buffer;
    double scale;
    zs_pen *pen;
} typesetter;

static zs_point2 point_of(const FT_Vector *vector) {
    return (zs_point2){(double)vector->x, (double)vector->y};
}

static int on_move(const FT_Vector *to, void *pen) {
    zs_pen_move(pen, point_of(to));
    return 0;
}

static int on_line(const FT_Vector *to, void *pen) {
    zs_pen_line(pen, point_of(to));
    return 0;
}

static int on_quadratic(const FT_Vector *control, const FT_Vector *to, void *pen) {
    zs_pen_quadratic(pen, point_of(control), point_of(to));
    return 0;
}

static int on_cubic(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                    void *pen) {
    zs_pen_cubic(pen, point_of(first), point_of(second), point_of(to));
    return 0;
}

static bool draw_glyph(const typesetter *state, unsigned glyph, zs_point2 origin) {
    static const FT_Outline_Funcs strokes = {on_move, on_line, on_quadratic, on_cubic, 0, 0};
    FT_GlyphSlot slot = state->face->glyph;
    state->pen->map = (zs_affine){state->scale, 0, 0, state->scale, origin.x, origin.y};
    return glyph != 0 && FT_Load_Glyph(state->face, glyph, LOAD_FLAGS) == 0 &&
           slot->format == FT_GLYPH_FORMAT_OUTLINE &&
           FT_Outline_Decompose(&slot->outline, &strokes, state->pen) == 0 &&
           zs_pen_finish(state->pen, NULL);
}

static double capital_height(FT_Face face) {
    unsigned glyph = FT_Get_Char_Index(face, 'H');
    FT_BBox box = {0};
    if (glyph != 0 && FT_Load_Glyph(face, glyph, LOAD_FLAGS) == 0) {
        FT_Outline_Get_CBox(&face->glyph->outline, &box);
    }
    return box.yMax > 0 ? (double)box.yMax : 0.7 * FINENESS * face->units_per_EM;
}

// Tabs are set as spaces.
static bool shape_line(const typesetter *state, const char *line, size_t length) {
    hb_buffer_clear_contents(state->buffer);
    hb_buffer_add_utf8(state->buffer, line, (int)length, 0, -1);
    unsigned count = 0;
    hb_glyph_info_t *characters = hb_buffer_get_glyph_infos(state->buffer, &count);
    for (unsigned i = 0; i < count; i++) {
        characters[i].codepoint = characters[i].codepoint == '\t' ? ' ' : characters[i].codepoint;
    }
    hb_buffer_set_language(state->buffer, hb_language_from_string("und", -1)); // Not the locale's.
    hb_buffer_guess_segment_properties(state->buffer);
    hb_feature_t ligatures = {HB_TAG('l', 'i', 'g', 'a'), state->setting->spacing == 0,
                              HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
    hb_shape(state->shaper, state->buffer, &ligatures, 1);
    return hb_buffer_allocation_successful(state->buffer);
}

// Starts at x = 0, and returns where it ends.
static double draw_line(const typesetter *state, const char *line, double baseline) {
    unsigned count = 0;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(state->buffer, &count);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(state->buffer, NULL);
    double x = 0;
    for (unsigned i = 0; i < count && state->pen->failure.status == ZS_OK; i++) {
        x += i > 0 && glyphs[i].cluster != glyphs[i - 1].cluster ? state->setting->spacing : 0;
        zs_point2 origin = {x + places[i].x_offset * state->scale,
                            baseline + places[i].y_offset * state->scale};
        if (!draw_glyph(state, glyphs[i].codepoint, origin)) {
            FcChar32 code = 0;
            FcUtf8ToUcs4((const FcChar8 *)line + glyphs[i].cluster, &code, FC_UTF8_MAX_LEN);
            state->setting->on_missing(state->setting->user, code);
        }
        x += places[i].x_advance * state->scale;
    }
    return x;
}

// A centred line is centred by what is drawn, without the room beside its first and last letters.
static void align_line(zs_edges *edges, size_t first, double width, zs_text_align align) {
    double left = INFINITY;
    double right = -INFINITY;
    for (size_t i = first; i < edges->count; i++) {
        left = fmin(left, edges->items[i].to.x);
        right = fmax(right, edges->items[i].to.x);
    }
    double shift = align == ZS_ALIGN_CENTER ? (left + right) / 2 : width;
    for (size_t i = first; align != ZS_ALIGN_LEFT && i < edges->count; i++) {
        edges->items[i].from.x -= shift;
        edges->items[i].to.x -= shift;
    }
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : *line != '\0');
}

static bool draw_lines(const typesetter *state) {
    const zs_typesetting *setting = state->setting;
    double own_step =
        fmax(state->face->height, state->face->units_per_EM) * FINENESS * state->scale;
    double step = setting->line_step > 0 ? setting->line_step : own_step;
    double height = setting->size;
    for (const char *line = next_line(setting->text); *line; line = next_line(line)) {
        height += step;
    }
    double baseline = setting->is_on_baseline ? 0 : height / 2 - setting->size;
    for (const char *line = setting->text; *line; line = next_line(line)) {
        size_t first = state->pen->edges.count;
        if (!shape_line(state, line, strcspn(line, "\r\n"))) {
            return false;
        }
        align_line(&state->pen->edges, first, draw_line(state, line, baseline), setting->align);
        baseline -= step;
    }
    return true;
}

bool zs_typeset(const zs_font *font, const zs_typesetting *setting, zs_pen *pen, zs_error *error) {
    size_t length = strlen(setting->text);
    int characters = 0;
    int width = 0;
    if (length > MOST_BYTES) {
        return zs_fail(error, "the text is over the limit of %d bytes", MOST_BYTES);
    }
    if (!FcUtf8Len((const FcChar8 *)setting->text, (int)length, &characters, &width)) {
        return zs_fail(error, "the text is not UTF-8; save the scene in that encoding");
    }
    if (FT_Set_Pixel_Sizes(font->face, 0, font->face->units_per_EM) != 0) {
        return zs_fail(error, "the font cannot be scaled");
    }
    typesetter state = {
        .setting = setting,
        .face = font->face,
        .shaper = hb_ft_font_create(font->face, NULL),
        .buffer = hb_buffer_create(),
        .scale = setting->size / capital_height(font->face),
        .pen = pen,
    };
    hb_ft_font_set_load_flags(state.shaper, LOAD_FLAGS);
    pen->tolerance = TOLERANCE * setting->size;
    bool fits = draw_lines(&state);
    hb_buffer_destroy(state.buffer);
    hb_font_destroy(state.shaper);
    return fits ? zs_pen_finish(pen, error) : zs_fail_memory(error);
}
