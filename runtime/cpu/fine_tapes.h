// Tapes for parts of a brick, pruned when the field is first read there and kept for a while.
//
// A CPU reads the field one point at a time in sharpening, several times for each vertex. Where
// many primitives are near, pruning the brick's tape twice more soon repays itself.
#ifndef ZEROSET_CPU_FINE_TAPES_H
#define ZEROSET_CPU_FINE_TAPES_H

#include "runtime/cpu/kernels.h"
#include "runtime/kernels/tape/bricks.h"

enum {
    // Both hold the parts of a few bricks, which is as long as readings stay in one place.
    ZS_FINE_TAPE_SLOTS = 512,
    ZS_FINE_TAPE_WORDS = 8192,
    ZS_WORTH_FINE_PRUNING = 12, // Statements. A shorter tape has too little to lose.
};

typedef struct zs_fine_tape {
    const unsigned *parent; // The words of the brick's tape, from which it was pruned.
    float low[3];           // The box in which it holds. Zeroed, it holds nowhere.
    float high[3];
    zs_tape tape;
} zs_fine_tape;

// For one thread.
typedef struct zs_fine_tapes {
    const zs_brick_grid *grid;
    float per_cell;
    const zs_cpu_kernels *kernels;
    zs_pruner *pruner; // With no band.
    unsigned used;
    zs_fine_tape slots[2][ZS_FINE_TAPE_SLOTS]; // For cubes of 4 cells, and of 2.
    unsigned words[ZS_FINE_TAPE_WORDS];
} zs_fine_tapes;

// The grid and the tapes that it is asked about must stay as they are while it is used.
void zs_fine_tapes_begin(zs_fine_tapes *tapes, const zs_brick_grid *grid,
                         const zs_cpu_kernels *kernels, zs_pruner *pruner);

// A tape that gives at this point what `tape` gives. It lasts until the next call. This is a
// zs_surface's `shorten`, and `context` is the zs_fine_tapes.
zs_tape zs_fine_tape_at(void *context, const zs_code *code, zs_tape tape, const float point[3]);

#endif
