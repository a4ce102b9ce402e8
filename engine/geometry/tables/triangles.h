// Builds the table that zeroset/arithmetic/triangles.h reads.
#ifndef ZEROSET_GEOMETRY_TABLES_TRIANGLES_H
#define ZEROSET_GEOMETRY_TABLES_TRIANGLES_H

#include "engine/geometry/mesh/soup.h"
#include "engine/geometry/tables/table.h"

// There is at least one triangle, and every edge is run along as often one way as the other.
bool zs_triangles_table(const zs_soup *soup, zs_table_builder *table, zs_error *error);

#endif
