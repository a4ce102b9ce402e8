// How a program's arguments change with one parameter, by differences of three programs that have
// the same statements. They are taken in doubles, before the arguments are rounded.
#ifndef ZEROSET_CODEGEN_SCHEDULE_RATES_H
#define ZEROSET_CODEGEN_SCHEDULE_RATES_H

#include "codegen/schedule/program.h"

// A shape at three values of a parameter. The derivative is wanted at the first, the centre.
typedef struct zs_stencil {
    const zs_node *shapes[3];
    double offsets[2]; // Of the other two from it. They differ, and may be on the same side.
} zs_stencil;

// What the slope from the centre to one of the others counts for, to be exact for a parabola.
static inline double zs_stencil_weight(const zs_stencil *stencil, int side) {
    const double *offsets = stencil->offsets;
    return offsets[1 - side] / (offsets[1 - side] - offsets[side]);
}

typedef struct zs_rates {
    // One for each number of the centre's program, or NULL if the statements differ. A node whose
    // table changes has zeros, and then a 1.
    float *items;
    bool is_smooth; // The two slopes agree, so there is no kink, jump or noise between.
    bool changes_tables;
    bool resizes_tables;
    bool resamples; // A table changes that was sampled from a solid, and is only near it.
    // How far the tables' fields move toward the first neighbour, over what would be best for
    // differences. It is sampled, so it can miss a small feature.
    double table_motion;
} zs_rates;

// The shapes are lowered with the memo of `like`, which is itself used if it is the centre's. The
// caller frees the items, even after a failure.
bool zs_find_rates(const zs_stencil *stencil, const zs_program *like, uint32_t split,
                   zs_rates *rates, zs_error *error);

#endif
