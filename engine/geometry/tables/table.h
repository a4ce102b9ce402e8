// A node's table while it is being made.
#ifndef ZEROSET_GEOMETRY_TABLES_TABLE_H
#define ZEROSET_GEOMETRY_TABLES_TABLE_H

#include "engine/base/box.h"
#include "engine/base/error.h"

// The maker's caller frees `numbers`, even after a failure.
typedef struct zs_table_builder {
    float *numbers;
    size_t count;
    zs_box box; // Holds the solid.
} zs_table_builder;

#endif
