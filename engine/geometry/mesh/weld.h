// Makes one vertex of those that coincide.
#ifndef ZEROSET_GEOMETRY_MESH_WELD_H
#define ZEROSET_GEOMETRY_MESH_WELD_H

#include "engine/geometry/mesh/repair.h"

// Joins vertices at the same position.
bool zs_weld_equal(zs_soup *soup, zs_defects *defects, zs_error *error);

// Joins those of the listed vertices that lie within 1/100,000 of the mesh's size of each other.
bool zs_weld_near(zs_soup *soup, const uint32_t *vertices, size_t count, zs_defects *defects,
                  zs_error *error);

#endif
