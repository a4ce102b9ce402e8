// Makes one solid of the bodies of a mesh, which may touch, overlap, lie within each other or
// cross themselves.
#ifndef ZEROSET_GEOMETRY_MESH_UNITE_H
#define ZEROSET_GEOMETRY_MESH_UNITE_H

#include "engine/base/progress.h"
#include "engine/geometry/mesh/repair.h"
#include "engine/geometry/tables/table.h"

// As zs_triangles_table, for a repaired mesh, but faces that are hidden inside the solid do not
// count for the distance. A body that faces inward is turned, in `soup` too, unless others enclose
// it. `table` starts empty.
bool zs_united_table(zs_soup *soup, zs_defects *defects, const zs_progress *progress,
                     zs_table_builder *table, zs_error *error);

#endif
