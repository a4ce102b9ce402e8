// Makes a true distance of any solid: has it meshed, and samples the distance to that mesh.
#ifndef ZEROSET_GEOMETRY_TABLES_REDISTANCE_H
#define ZEROSET_GEOMETRY_TABLES_REDISTANCE_H

#include "engine/base/progress.h"
#include "engine/geometry/mesh/mesh.h"
#include "engine/geometry/tables/table.h"
#include "engine/model/tree.h"

// How the layers above lend a back end to this one.
typedef struct zs_mesher {
    // Runs marching cubes on a shape that lies in the box, and gives the grid's first sample. The
    // mesh is as zs_contour_dual takes it, with its vertices on the surface, or is empty. Its bytes
    // depend only on the shape, the box and the cell. The caller frees it with zs_mesh_free, even
    // after a failure.
    bool (*mesh)(void *user, const zs_node *shape, const zs_box *box, float cell,
                 const zs_progress *progress, zs_mesh *mesh, float origin[3], zs_error *error);
    void *user;
    // Likewise, but gives the small closed mesh that an export would, and the most that it was
    // found to be off the surface. What is thinner than a cell may be lost. It soon fails if the
    // tolerance would take long to meet.
    bool (*remesh)(void *user, const zs_node *shape, const zs_box *box, double cell,
                   double tolerance, const zs_progress *progress, zs_mesh *mesh, double *deviation,
                   zs_error *error);
} zs_mesher;

// The table and the tolerance are as for zs_octree_table. `box` holds the shape.
bool zs_redistance_table(const zs_mesher *mesher, const zs_node *shape, const zs_box *box,
                         double *tolerance, const zs_progress *progress, zs_table_builder *table,
                         zs_error *error);

#endif
