// Cuts a line of text into runs of one direction and one script, which is what HarfBuzz can shape.
#ifndef ZEROSET_GEOMETRY_SKETCH_ITEMIZE_H
#define ZEROSET_GEOMETRY_SKETCH_ITEMIZE_H

#include <hb.h>

#include "engine/base/array.h"
#include "engine/base/error.h"

typedef struct zs_text_run {
    int first; // Of its characters, in the order of reading.
    int count;
    hb_direction_t direction;
    hb_script_t script;
} zs_text_run;

typedef ZS_ARRAY(zs_text_run) zs_text_runs;

// Replaces `runs` by those of a line of code points, as they stand from left to right. The line is
// a paragraph of the Unicode Bidirectional Algorithm, so it runs the way of its first letter.
bool zs_itemize(const uint32_t *codes, int count, zs_text_runs *runs, zs_error *error);

#endif
