// The distinct colours of a mesh, numbered in rising order. A zeroed palette is empty.
#ifndef ZEROSET_IO_EXPORT_PALETTE_H
#define ZEROSET_IO_EXPORT_PALETTE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    ZS_PALETTE_COLORS = 1 << 24
};

typedef struct zs_palette {
    uint64_t *present; // A bit for each 0xRRGGBB.
    uint32_t *before;  // For each word of those, the colours in earlier words.
} zs_palette;

static inline uint32_t zs_packed_color(const uint8_t *rgb) {
    return (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
}

// False when memory runs out.
bool zs_palette_add(zs_palette *palette, const uint8_t *rgb);

// Call between the last addition and the first look-up.
void zs_palette_number(zs_palette *palette);

bool zs_palette_has(const zs_palette *palette, uint32_t color);
uint32_t zs_palette_index(const zs_palette *palette, const uint8_t *rgb);

void zs_palette_free(zs_palette *palette);

#endif
