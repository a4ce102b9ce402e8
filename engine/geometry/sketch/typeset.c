#include "engine/geometry/sketch/typeset.h"

#include FT_OUTLINE_H
#include <float.h>
#include <fribidi.h>
#include <hb-ft.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/geometry/sketch/fill.h"
#include "engine/geometry/sketch/itemize.h"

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
    uint32_t *codes; // The characters of the present line, which a glyph's cluster indexes.
    int code_count;
    zs_text_runs runs;
} typesetter;

// Where the next glyph of a line goes.
typedef struct cursor {
    zs_point2 at;
    int last_cluster; // That of the glyph on its left, or -1.
} cursor;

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
static void decode_line(typesetter *state, const char *line) {
    const char *end = line + strcspn(line, "\r\n");
    state->code_count = 0;
    while (line < end) {
        FcChar32 code = 0;
        line += FcUtf8ToUcs4((const FcChar8 *)line, &code, (int)(end - line));
        state->codes[state->code_count++] = code == '\t' ? ' ' : code;
    }
}

static bool shape_run(const typesetter *state, const zs_text_run *run) {
    hb_buffer_clear_contents(state->buffer);
    hb_buffer_add_utf32(state->buffer, state->codes, state->code_count, run->first, run->count);
    hb_buffer_set_direction(state->buffer, run->direction);
    hb_buffer_set_script(state->buffer, run->script);
    hb_buffer_set_language(state->buffer, hb_language_from_string("und", -1)); // Not the locale's.
    hb_feature_t ligatures = {HB_TAG('l', 'i', 'g', 'a'), state->setting->spacing == 0,
                              HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
    hb_shape(state->shaper, state->buffer, &ligatures, 1);
    return hb_buffer_allocation_successful(state->buffer);
}

// Whether a right-to-left letter joins the one before it, past any accents, as in Arabic.
static bool joins_preceding(const uint32_t *codes, int index) {
    if (!FRIBIDI_JOINS_RIGHT(fribidi_get_joining_type(codes[index]))) {
        return false;
    }
    while (index-- > 0) {
        FriBidiJoiningType type = fribidi_get_joining_type(codes[index]);
        if (!FRIBIDI_IS_JOIN_SKIPPED(type)) {
            return FRIBIDI_JOINS_LEFT(type);
        }
    }
    return false;
}

// Spacing parts neither a letter from its accents nor letters that join.
static double spacing_between(const typesetter *state, int left_cluster, int right_cluster) {
    bool is_joined = left_cluster > right_cluster && joins_preceding(state->codes, left_cluster);
    bool is_spaced = left_cluster >= 0 && left_cluster != right_cluster && !is_joined;
    return is_spaced ? state->setting->spacing : 0;
}

static void draw_run(const typesetter *state, cursor *next) {
    unsigned count = 0;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(state->buffer, &count);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(state->buffer, NULL);
    unsigned space = FT_Get_Char_Index(state->face, ' ');
    for (unsigned i = 0; i < count && state->pen->failure.status == ZS_OK; i++) {
        if (space != 0 && glyphs[i].codepoint == space && places[i].x_advance == 0) {
            continue; // An invisible character, such as a direction mark, takes no spacing.
        }
        int cluster = (int)glyphs[i].cluster;
        next->at.x += spacing_between(state, next->last_cluster, cluster);
        zs_point2 origin = {next->at.x + places[i].x_offset * state->scale,
                            next->at.y + places[i].y_offset * state->scale};
        if (!draw_glyph(state, glyphs[i].codepoint, origin)) {
            state->setting->on_missing(state->setting->user, state->codes[cluster]);
        }
        next->at.x += places[i].x_advance * state->scale;
        next->last_cluster = cluster;
    }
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

static bool draw_line(typesetter *state, const char *line, double baseline, zs_error *error) {
    decode_line(state, line);
    if (!zs_itemize(state->codes, state->code_count, &state->runs, error)) {
        return false;
    }
    size_t first = state->pen->edges.count;
    cursor next = {{0, baseline}, -1};
    for (size_t i = 0; i < state->runs.count; i++) {
        if (!shape_run(state, &state->runs.items[i])) {
            return zs_fail_memory(error);
        }
        draw_run(state, &next);
    }
    align_line(&state->pen->edges, first, next.at.x, state->setting->align);
    return true;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : *line != '\0');
}

static bool draw_lines(typesetter *state, zs_error *error) {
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
        if (!draw_line(state, line, baseline, error)) {
            return false;
        }
        baseline -= step;
    }
    return true;
}

// Lines that do not touch are filled one by one, which is faster on a page. A band of
// them ends where all later edges lie lower, by more than filling rounds a coordinate.
static bool fill_in_bands(zs_edges *edges, const zs_progress *progress, zs_error *error) {
    zs_edges drawn = *edges;
    double *later_top = malloc((drawn.count + 1) * sizeof *later_top);
    if (!later_top) {
        return zs_fail_memory(error);
    }
    double extent = 0;
    later_top[drawn.count] = -INFINITY;
    for (size_t i = drawn.count; i-- > 0;) {
        zs_edge edge = drawn.items[i];
        later_top[i] = fmax(later_top[i + 1], fmax(edge.from.y, edge.to.y));
        extent = fmax(extent, fmax(fabs(edge.to.x), fabs(edge.to.y)));
    }
    *edges = (zs_edges){0};
    double bottom = INFINITY;
    bool ok = true;
    for (size_t i = 0, first = 0; ok && i < drawn.count; i++) {
        ok = zs_array_push(edges, drawn.items[i]) || zs_fail_memory(error);
        bottom = fmin(bottom, drawn.items[i].to.y);
        if (ok && bottom - later_top[i + 1] > 2 * FLT_EPSILON * extent) {
            ok = zs_edges_fill(edges, first, ZS_FILL_NONZERO, progress, error);
            first = edges->count;
        }
    }
    free(later_top);
    free(drawn.items);
    return ok;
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
        .codes = calloc((size_t)characters + 1, sizeof *state.codes),
    };
    hb_ft_font_set_load_flags(state.shaper, LOAD_FLAGS);
    pen->tolerance = TOLERANCE * setting->size;
    bool ok = state.codes ? draw_lines(&state, error) : zs_fail_memory(error);
    free(state.runs.items);
    free(state.codes);
    hb_buffer_destroy(state.buffer);
    hb_font_destroy(state.shaper);
    return ok && zs_pen_finish(pen, error) && fill_in_bands(&pen->edges, setting->progress, error);
}
