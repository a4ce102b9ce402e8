// Builds the table that engine/model/arithmetic/outline.h reads.
#ifndef ZEROSET_GEOMETRY_TABLES_OUTLINE_H
#define ZEROSET_GEOMETRY_TABLES_OUTLINE_H

#include "engine/geometry/sketch/edges.h"
#include "engine/geometry/tables/table.h"

// There is at least one edge, and they are as zs_edges_fill leaves them.
bool zs_outline_table(const zs_edges *edges, zs_table_builder *table, zs_error *error);

#endif
