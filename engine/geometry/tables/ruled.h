// Builds the table that engine/model/arithmetic/ruled.h reads.
#ifndef ZEROSET_GEOMETRY_TABLES_RULED_H
#define ZEROSET_GEOMETRY_TABLES_RULED_H

#include "engine/geometry/loft/rulings.h"
#include "engine/geometry/tables/table.h"

// The walls are whole loops, each in order, and there is at least one.
typedef struct zs_storey {
    const zs_loft_walls *walls;
    double floor;
    double ceiling;   // The next storey's floor.
    double tolerance; // Facets that stand for a curve are this near to it.
} zs_storey;

bool zs_ruled_table(const zs_storey *storeys, size_t count, zs_table_builder *table,
                    zs_error *error);

#endif
