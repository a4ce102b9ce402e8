// Builds the table that zeroset/arithmetic/outline.h reads.
#ifndef ZEROSET_GEOMETRY_TABLES_OUTLINE_H
#define ZEROSET_GEOMETRY_TABLES_OUTLINE_H

#include "engine/geometry/sketch/edges.h"
#include "engine/geometry/tables/table.h"

// The edges are as zs_edges_fill leaves them, and there is at least one.
bool zs_outline_table(const zs_edges *edges, zs_table_builder *table, zs_error *error);

// Appends the edges that such a table holds. False when memory runs out.
bool zs_outline_edges(const float *table, zs_edges *edges);

#endif
