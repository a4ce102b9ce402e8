// Builds the table that zeroset/arithmetic/metaballs.h reads.
#ifndef ZEROSET_GEOMETRY_TABLES_METABALLS_H
#define ZEROSET_GEOMETRY_TABLES_METABALLS_H

#include "engine/geometry/tables/table.h"

// Each ball is x, y, z and a radius. There is at least one.
bool zs_metaballs_table(const float *balls, size_t count, double softness, zs_table_builder *table,
                        zs_error *error);

#endif
