#include "engine/io/export/palette.h"

#include <stdlib.h>

enum {
    WORDS = ZS_PALETTE_COLORS / 64
};

static uint64_t bit_of(uint32_t color) {
    return UINT64_C(1) << color % 64;
}

bool zs_palette_add(zs_palette *palette, const uint8_t *rgb) {
    if (!palette->present) {
        palette->present = calloc(WORDS, sizeof *palette->present);
        palette->before = calloc(WORDS, sizeof *palette->before);
    }
    if (!palette->present || !palette->before) {
        zs_palette_free(palette);
        return false;
    }
    palette->present[zs_packed_color(rgb) / 64] |= bit_of(zs_packed_color(rgb));
    return true;
}

void zs_palette_number(zs_palette *palette) {
    for (int word = 1; palette->present && word < WORDS; word++) {
        palette->before[word] =
            palette->before[word - 1] + (uint32_t)__builtin_popcountll(palette->present[word - 1]);
    }
}

bool zs_palette_has(const zs_palette *palette, uint32_t color) {
    return palette->present[color / 64] & bit_of(color);
}

uint32_t zs_palette_index(const zs_palette *palette, const uint8_t *rgb) {
    uint32_t color = zs_packed_color(rgb);
    uint64_t lower = palette->present[color / 64] & (bit_of(color) - 1);
    return palette->before[color / 64] + (uint32_t)__builtin_popcountll(lower);
}

void zs_palette_free(zs_palette *palette) {
    free(palette->present);
    free(palette->before);
    *palette = (zs_palette){0};
}
