#include "engine/geometry/sketch/itemize.h"

#include <fribidi.h>
#include <stdlib.h>

enum {
    MOST_BRACKETS = 1 << 16 // In a line. FriBidi recurses for each pair, and could fill the stack.
};

// Each array has an item for each character.
typedef struct analysis {
    FriBidiCharType *types;
    FriBidiBracketType *brackets;
    FriBidiLevel *levels;   // Odd where the text runs from the right.
    FriBidiStrIndex *order; // The character at each place from the left.
    hb_script_t *scripts;
} analysis;

static bool find_order(const uint32_t *codes, int count, const analysis *line, zs_error *error) {
    fribidi_get_bidi_types(codes, count, line->types);
    fribidi_get_bracket_types(codes, count, line->types, line->brackets);
    int brackets = 0;
    for (int i = 0; i < count; i++) {
        line->order[i] = i;
        brackets += line->brackets[i] != FRIBIDI_NO_BRACKET;
    }
    if (brackets > MOST_BRACKETS) {
        return zs_fail(error, "a line is over the limit of %d brackets", MOST_BRACKETS);
    }
    FriBidiParType direction = FRIBIDI_PAR_ON;
    bool fits =
        fribidi_get_par_embedding_levels_ex(line->types, line->brackets, count, &direction,
                                            line->levels) &&
        fribidi_reorder_line(0, line->types, count, 0, direction, line->levels, NULL, line->order);
    return fits || zs_fail_memory(error);
}

// Spaces, digits, punctuation and accents have no script of their own.
static hb_script_t script_or(uint32_t code, hb_script_t otherwise) {
    hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), code);
    bool is_shared =
        script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
    return is_shared ? otherwise : script;
}

// A character without a script takes that of the letter before it, or else of the line's first.
static void find_scripts(const uint32_t *codes, int count, hb_script_t *scripts) {
    hb_script_t script = HB_SCRIPT_COMMON;
    for (int i = 0; i < count && script == HB_SCRIPT_COMMON; i++) {
        script = script_or(codes[i], script);
    }
    for (int i = 0; i < count; i++) {
        scripts[i] = script = script_or(codes[i], script);
    }
}

// The longest run whose left end is at `place`.
static zs_text_run run_at(const analysis *line, int count, int place) {
    int left = line->order[place];
    bool is_backward = FRIBIDI_LEVEL_IS_RTL(line->levels[left]);
    zs_text_run run = {left, 1, is_backward ? HB_DIRECTION_RTL : HB_DIRECTION_LTR,
                       line->scripts[left]};
    for (; place + run.count < count; run.count++) {
        int next = line->order[place + run.count];
        if (next != left + (is_backward ? -run.count : run.count) ||
            line->levels[next] != line->levels[left] || line->scripts[next] != run.script) {
            break;
        }
        run.first = is_backward ? next : left;
    }
    return run;
}

bool zs_itemize(const uint32_t *codes, int count, zs_text_runs *runs, zs_error *error) {
    runs->count = 0;
    if (count == 0) {
        return true;
    }
    analysis line = {
        .types = calloc(count, sizeof *line.types),
        .brackets = calloc(count, sizeof *line.brackets),
        .levels = calloc(count, sizeof *line.levels),
        .order = calloc(count, sizeof *line.order),
        .scripts = calloc(count, sizeof *line.scripts),
    };
    bool fits = line.types && line.brackets && line.levels && line.order && line.scripts;
    bool ok = fits ? find_order(codes, count, &line, error) : zs_fail_memory(error);
    if (ok) {
        find_scripts(codes, count, line.scripts);
    }
    for (int place = 0; ok && place < count;) {
        zs_text_run run = run_at(&line, count, place);
        ok = zs_array_push(runs, run) || zs_fail_memory(error);
        place += run.count;
    }
    free(line.types);
    free(line.brackets);
    free(line.levels);
    free(line.order);
    free(line.scripts);
    return ok;
}
