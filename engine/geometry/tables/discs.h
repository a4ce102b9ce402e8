// Fits a disc round each node of a hierarchy of triangles.
#ifndef ZEROSET_GEOMETRY_TABLES_DISCS_H
#define ZEROSET_GEOMETRY_TABLES_DISCS_H

#include "engine/geometry/tables/table.h"

// Appends them to the table.
bool zs_add_discs(zs_table_builder *table, zs_error *error);

#endif
