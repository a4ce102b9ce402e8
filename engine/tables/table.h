// A node's table while it is being made.
#ifndef ZEROSET_TABLES_TABLE_H
#define ZEROSET_TABLES_TABLE_H

#include <math.h>

#include "zeroset/error.h"
#include "zeroset/mesh.h"

// The maker's caller frees `numbers`, even after a failure.
typedef struct zs_table_draft {
    float *numbers;
    size_t count;
    zs_box box; // Holds the solid.
} zs_table_draft;

static inline double zs_box_longest_side(const zs_box *box) {
    return fmax(box->high[0] - box->low[0],
                fmax(box->high[1] - box->low[1], box->high[2] - box->low[2]));
}

#endif
