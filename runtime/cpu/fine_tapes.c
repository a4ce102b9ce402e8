#include "runtime/cpu/fine_tapes.h"

// Vertices lie on the faces of cells, so a cube reaches this many cells past its own.
static const float OVERLAP = 1.0F / 64;

static void forget_all(zs_fine_tapes *tapes) {
    memset(tapes->slots, 0, sizeof tapes->slots);
    tapes->used = 0;
}

void zs_fine_tapes_begin(zs_fine_tapes *tapes, const zs_brick_grid *grid,
                         const zs_cpu_kernels *kernels, zs_pruner *pruner) {
    tapes->grid = grid;
    tapes->per_cell = 1 / grid->cell;
    tapes->kernels = kernels;
    tapes->pruner = pruner;
    tapes->used = ZS_FINE_TAPE_WORDS + 1; // The slots are cleared only if they are needed.
}

static bool holds(const zs_fine_tape *slot, const unsigned *parent, const float point[3]) {
    bool inside = slot->parent == parent;
    for (int axis = 0; axis < 3; axis++) {
        inside &= (point[axis] > slot->low[axis]) & (point[axis] < slot->high[axis]);
    }
    return inside;
}

// `level` is 0 for cubes of 4 cells, and 1 for cubes of 2.
static zs_fine_tape *slot_of(zs_fine_tapes *tapes, unsigned level, const unsigned cell[3]) {
    unsigned shift = 2 - level;
    return &tapes->slots[level][(cell[0] >> shift & 7) | (cell[1] >> shift & 7) << 3 |
                                (cell[2] >> shift & 7) << 6];
}

// There must be room for as many words as `from` has.
static zs_fine_tape prune_to_cube(zs_fine_tapes *tapes, const zs_code *code, zs_tape from,
                                  unsigned level, const unsigned cell[3]) {
    const zs_brick_grid *grid = tapes->grid;
    unsigned side = 4 >> level;
    zs_fine_tape pruned = {.tape = from};
    for (int axis = 0; axis < 3; axis++) {
        float first = (float)(cell[axis] & -side);
        pruned.low[axis] = fmaf(first - OVERLAP, grid->cell, grid->origin[axis]);
        pruned.high[axis] = fmaf(first + (float)side + OVERLAP, grid->cell, grid->origin[axis]);
        tapes->pruner->registers[axis] = zs_interval_make(pruned.low[axis], pruned.high[axis], 0);
    }
    tapes->kernels->bound(code, from, tapes->pruner);
    if (tapes->pruner->may_shorten) {
        zs_survivors found = zs_prune_count(code, from, tapes->pruner);
        zs_prune_write(from, tapes->pruner, found, tapes->words + tapes->used);
        pruned.tape = (zs_tape){.words = tapes->words + tapes->used, .length = found.count};
        tapes->used += found.count;
    }
    return pruned;
}

zs_tape zs_fine_tape_at(void *context, const zs_code *code, zs_tape tape, const float point[3]) {
    zs_fine_tapes *tapes = context;
    // A tape with no words is one that no pruning has shortened.
    if (!tape.words || tape.length < ZS_WORTH_FINE_PRUNING ||
        4 * tape.length > ZS_FINE_TAPE_WORDS) {
        return tape;
    }
    unsigned cell[3];
    for (int axis = 0; axis < 3; axis++) {
        float place = (point[axis] - tapes->grid->origin[axis]) * tapes->per_cell;
        if (!(place >= 0 && place <= (float)tapes->grid->cells[axis] + 1)) {
            return tape;
        }
        cell[axis] = (unsigned)place;
    }
    if (tapes->used + 2 * tape.length > ZS_FINE_TAPE_WORDS) {
        forget_all(tapes);
    }
    const zs_fine_tape *finest = slot_of(tapes, 1, cell);
    if (holds(finest, tape.words, point)) {
        return finest->tape;
    }
    zs_tape shortest = tape;
    for (unsigned level = 0; level < 2 && shortest.length >= ZS_WORTH_FINE_PRUNING; level++) {
        zs_fine_tape *slot = slot_of(tapes, level, cell);
        if (!holds(slot, tape.words, point)) {
            *slot = prune_to_cube(tapes, code, shortest, level, cell);
            slot->parent = tape.words;
            // It holds only where the tape that it came from does.
            const zs_fine_tape *outer = slot_of(tapes, 0, cell);
            for (int axis = 0; axis < 3; axis++) {
                slot->low[axis] = zs_real_max(slot->low[axis], outer->low[axis]);
                slot->high[axis] = zs_real_min(slot->high[axis], outer->high[axis]);
            }
            if (!holds(slot, tape.words, point)) { // Rounding has put it in the next cube.
                break;
            }
        }
        shortest = slot->tape;
    }
    return shortest;
}
