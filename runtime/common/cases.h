// The marching cubes table, worked out from one rule.
#ifndef ZEROSET_COMMON_CASES_H
#define ZEROSET_COMMON_CASES_H

#include "shared/cells.h"

enum {
    ZS_CELL_PATTERNS = 256
};

void zs_build_cell_cases(zs_cell_case cases[ZS_CELL_PATTERNS]);

#endif
