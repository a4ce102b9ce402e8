// Samples the distance to triangles or surfels into the table that engine/model/arithmetic/octree.h
// reads.
#ifndef ZEROSET_GEOMETRY_TABLES_OCTREE_H
#define ZEROSET_GEOMETRY_TABLES_OCTREE_H

#include "engine/base/progress.h"
#include "engine/geometry/tables/surfels.h"

// Away from the surface, the error may also grow by this part of the distance.
#define ZS_OCTREE_DRIFT 0.03

// Tolerances, as parts of the longest side.
#define ZS_USUAL_TOLERANCE 1e-3
#define ZS_LEAST_TOLERANCE 1e-5

// `triangles` is from zs_triangles_table. If the tolerance would take more than 256 MiB, it is
// raised to the one that was met.
bool zs_octree_table(const zs_table_builder *triangles, double *tolerance,
                     const zs_progress *progress, zs_table_builder *table, zs_error *error);

// The same for surfels.
bool zs_octree_of_surfels(const zs_surfels *surfels, double *tolerance, const zs_progress *progress,
                          zs_table_builder *table, zs_error *error);

#endif
