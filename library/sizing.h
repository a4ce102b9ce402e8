// Chooses the grid that a part's tolerance needs.
#ifndef ZEROSET_LIBRARY_SIZING_H
#define ZEROSET_LIBRARY_SIZING_H

#include "library/task.h"

// The default tolerance goes this many times into a part's longest side.
enum {
    ZS_TOLERANCES_IN_SIDE = 5000
};

typedef struct zs_sizing {
    zs_grid grid;
    double tolerance;

    double target; // To remesh to: the tolerance, unless that is absurdly fine or coarse.
    // What kept the grid coarser than the tolerance needs, to go before "allows". NULL if nothing.
    const char *obstacle;
    bool holds_part; // The part has a box of its own, and the grid takes in some of that.
} zs_sizing;

// For an adaptive task, and one of its parts or ZS_ALL_PARTS.
bool zs_size_part(const zs_task *task, size_t part, zs_sizing *sizing, zs_error *error);

#endif
