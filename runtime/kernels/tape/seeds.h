// How a program's numbers change with up to three parameters: the input of sensitivity.h.
#ifndef ZEROSET_KERNELS_TAPE_SEEDS_H
#define ZEROSET_KERNELS_TAPE_SEEDS_H

#include "engine/model/arithmetic/dual.h"

#define ZS_SEEDED_PARAMETERS 3 // A dual number's dx, dy and dz stand for one each.

// The same statements, at another value of one parameter.
typedef struct zs_neighbour {
    const float *arguments; // With its tables. Not set if those are all the program's own.
    float per_offset;       // One over how much greater the parameter is there.
    float weight;           // Of the slope toward it, in the derivative.
} zs_neighbour;

typedef struct zs_seeds {
    // The program's arguments, without the tables, each with its derivatives. Those of a node whose
    // table changes are zero, and the number after them has one that is not.
    const zs_dual *arguments;
    zs_neighbour neighbours[ZS_SEEDED_PARAMETERS][2];
    unsigned count;                // Of the parameters.
    unsigned long long row_length; // Each has a row of results. This is from one to the next.
} zs_seeds;

#endif
