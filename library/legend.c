// The colours of an inspection, and the legend that explains them.
#include <stdio.h>
#include <string.h>

#include "engine/geometry/sketch/font.h"
#include "library/inspection.h"

// Warm is hard to print. The colours are evenly spaced from 0 to the range.
static const struct {
    const char *title;
    uint32_t count;
    uint32_t colors[ZS_MOST_LEGEND_MARKS];
} SCALES[] = {
    [ZS_FIGURE_THICKNESS] = {"Wall thickness, mm",
                             5,
                             {0xd7282d, 0xf88c32, 0xf5e150, 0x5fc88c, 0x6ea0dc}},
    [ZS_FIGURE_OVERHANG] = {"Overhang, degrees",
                            7,
                            {0x6ea0dc, 0x5ab9be, 0x6ecd78, 0xf5e150, 0xf88c32, 0xe6462d, 0xb41446}},
    [ZS_FIGURE_CLEARANCE] = {"Clearance, mm",
                             5,
                             {0xd7282d, 0xf88c32, 0xf5e150, 0x5fc88c, 0x6ea0dc}},
};

static const uint8_t INK[3] = {45, 50, 60};

// In heights of the text.
enum {
    LEGEND_HEIGHT = 5,
    BAR_WIDTH = 20,
};

// `share` runs from 0 to 1 along the scale.
static void color_at(zs_figure figure, double share, uint8_t color[4]) {
    uint32_t last = SCALES[figure].count - 1;
    double place = fmin(fmax(share, 0), 1) * last;
    uint32_t below = (uint32_t)fmin(place, last - 1);
    for (int channel = 0; channel < 3; channel++) {
        double low = SCALES[figure].colors[below] >> (16 - 8 * channel) & 255;
        double high = SCALES[figure].colors[below + 1] >> (16 - 8 * channel) & 255;
        color[channel] = (uint8_t)lround(low + (high - low) * (place - below));
    }
    color[3] = 255;
}

void zs_inspector_color(const zs_inspector *self, double value, uint8_t color[4]) {
    color_at(self->figure, value / self->range, color);
}

zs_legend zs_inspector_legend(const zs_inspector *self) {
    zs_legend legend = {sizeof legend, SCALES[self->figure].title, self->range,
                        .mark_count = SCALES[self->figure].count};
    uint32_t last = legend.mark_count - 1;
    for (uint32_t mark = 0; mark <= last; mark++) {
        bool is_open_ended = mark == last && self->figure != ZS_FIGURE_OVERHANG;
        snprintf(legend.labels[mark], sizeof legend.labels[mark], "%.4g%s",
                 self->range * mark / last, is_open_ended ? "+" : "");
        legend.colors[mark] = SCALES[self->figure].colors[mark];
    }
    return legend;
}

// The text is as large as in a figure of a book, and the bar leaves a margin at each end.
int zs_legend_height(int width, int height) {
    int text = (int)fmin(fmax(height / 48.0, 11), width / (BAR_WIDTH + 4.0));
    return LEGEND_HEIGHT * (int)fmin(text, height / (3.0 * LEGEND_HEIGHT));
}

typedef struct sheet {
    zs_pixel *pixels;
    int width;
    int height;
} sheet;

static void paint(const sheet *self, int x, int y, const uint8_t color[3], int alpha) {
    if (x < 0 || x >= self->width || y < 0 || y >= self->height) {
        return;
    }
    uint8_t *bytes = self->pixels[(size_t)y * (size_t)self->width + (size_t)x].color;
    for (int channel = 0; channel < 4; channel++) {
        int level = channel < 3 ? color[channel] : 255;
        bytes[channel] = (uint8_t)((level * alpha + bytes[channel] * (255 - alpha)) / 255);
    }
}

// Returns the width of the ASCII text. With no sheet, it only measures.
static int write_text(const sheet *self, FT_Face face, const char *text, int left, int baseline) {
    int x = left;
    for (; *text && FT_Load_Char(face, (FT_ULong)*text, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP) == 0;
         text++) {
        const FT_GlyphSlotRec *glyph = face->glyph;
        for (int row = 0; self && row < (int)glyph->bitmap.rows; row++) {
            for (int column = 0; column < (int)glyph->bitmap.width; column++) {
                paint(self, x + glyph->bitmap_left + column, baseline - glyph->bitmap_top + row,
                      INK, glyph->bitmap.buffer[row * glyph->bitmap.pitch + column]);
            }
        }
        x += (int)(glyph->advance.x / 64); // FreeType counts 64ths of a pixel.
    }
    return x - left;
}

static void write_centered(const sheet *self, FT_Face face, const char *text, int x, int baseline) {
    write_text(self, face, text, x - write_text(NULL, face, text, 0, 0) / 2, baseline);
}

void zs_inspector_draw_legend(const zs_inspector *self, zs_pixel *pixels, int width, int height) {
    sheet strip = {pixels, width, height};
    int text = height / LEGEND_HEIGHT;
    int length = BAR_WIDTH * text;
    int left = (width - length) / 2;
    for (int x = 0; x < length; x++) {
        uint8_t color[4];
        color_at(self->figure, (x + 0.5) / length, color);
        for (int y = 7 * text / 4; y < 11 * text / 4; y++) {
            paint(&strip, left + x, y, color, 255);
        }
    }
    zs_font_list fonts = {0};
    zs_font font = {0};
    zs_error cause = {.message = "the font cannot be scaled"};
    if (zs_font_find(&fonts, "DejaVu Sans", &font, &cause) &&
        FT_Set_Pixel_Sizes(font.face, 0, (FT_UInt)text) == 0) {
        zs_legend legend = zs_inspector_legend(self);
        write_centered(&strip, font.face, legend.title, width / 2, 5 * text / 4);
        for (int mark = 0, last = (int)legend.mark_count - 1; mark <= last; mark++) {
            write_centered(&strip, font.face, legend.labels[mark], left + length * mark / last,
                           4 * text);
        }
    } else {
        zs_listener_warn(&self->task->listener, "the legend has no words: %s", cause.message);
    }
    zs_font_close(&font);
    zs_font_list_free(&fonts);
}
