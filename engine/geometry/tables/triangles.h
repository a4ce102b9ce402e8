// Builds the table that engine/model/arithmetic/triangles.h reads.
#ifndef ZEROSET_GEOMETRY_TABLES_TRIANGLES_H
#define ZEROSET_GEOMETRY_TABLES_TRIANGLES_H

#include "engine/geometry/mesh/soup.h"
#include "engine/geometry/tables/table.h"

// There is at least one triangle, and every edge is run along as often one way as the other.
bool zs_triangles_table(const zs_soup *soup, zs_table_builder *table, zs_error *error);

// The same for any triangles, which then have no inside: the field is never negative.
bool zs_surface_table(const zs_soup *soup, zs_table_builder *table, zs_error *error);

// Whether probes all over the surface find walls, gaps or steps that sampling with this tolerance
// would lose.
bool zs_triangles_have_thin_detail(const zs_table_builder *triangles, double tolerance);

// The `bound` of a zs_items whose items begin with three corners.
void zs_bound_triangle(const float *corners, float box[6]);

#endif
