// Draws lines of text. HarfBuzz chooses and places the glyphs.
#ifndef ZEROSET_GEOMETRY_SKETCH_TYPESET_H
#define ZEROSET_GEOMETRY_SKETCH_TYPESET_H

#include "engine/base/progress.h"
#include "engine/geometry/sketch/font.h"
#include "engine/geometry/sketch/pen.h"

typedef enum zs_text_align {
    ZS_ALIGN_CENTER,
    ZS_ALIGN_LEFT,
    ZS_ALIGN_RIGHT,
} zs_text_align;

// Lengths are in the pen's units.
typedef struct zs_typesetting {
    const char *text; // UTF-8.
    double size;      // The height of a capital.
    double spacing;   // Added between letters that do not join.
    double line_step; // From baseline to baseline, or 0 for the font's own.
    zs_text_align align;
    bool is_on_baseline; // The first line stands on y = 0. Otherwise the lines are centred on it.
    // Hears of each character that the font lacks, which is left blank. It must return.
    void (*on_missing)(void *user, unsigned code);
    void *user;
    const zs_progress *progress;
} zs_typesetting;

// Draws into a new pen, whose edges end as zs_edges_fill leaves them.
bool zs_typeset(const zs_font *font, const zs_typesetting *setting, zs_pen *pen, zs_error *error);

#endif
