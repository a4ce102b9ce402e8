// The marching cubes table, worked out from one rule.
#ifndef ZEROSET_HOST_CASES_H
#define ZEROSET_HOST_CASES_H

#include "runtime/kernels/marching_cubes/cells.h"

enum {
    ZS_CELL_PATTERNS = 256
};

// The triangles of each loop are listed together. Each after the first stands on a side of those
// before it, which runs from its first corner to its last.
void zs_build_cell_cases(zs_cell_case cases[ZS_CELL_PATTERNS]);

#endif
