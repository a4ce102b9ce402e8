// The steps of remeshing that its files share. Each works on `runner->work`.
#ifndef ZEROSET_HOST_STEPS_H
#define ZEROSET_HOST_STEPS_H

#include "host/runner.h"

// contour.c

// A grid of whole bricks that holds the same box. Its samples avoid round coordinates.
zs_grid zs_grid_for_contour(const zs_grid *grid);

// Contours the bricks that were last culled, into `indexed`, in the back end's mesh.
void zs_contour(zs_runner *runner, size_t brick_count);

// bvh.c

// Builds the BVH over the triangles of `mesh`.
void zs_build_bvh(zs_runner *runner);

// halfedge.c

// Makes `mesh` from `indexed`.
void zs_load_mesh(zs_runner *runner);

// Appends `mesh` to `to`, whose arrays are those blocks; the quadrics too, unless their block is
// ZS_REMESH_BLOCKS. The vertices that `seam` has are not added again.
void zs_pack_mesh(zs_runner *runner, zs_indexed_mesh *to, zs_remesh_block positions,
                  zs_remesh_block indices, zs_remesh_block quadrics);

// Before any edit.
void zs_drop_small_components(zs_runner *runner);

// editing.c

// Thins a contour that has just been loaded, if `collapses`, and loads what is left, with
// its quadrics.
void zs_coarsen(zs_runner *runner, bool collapses);

// Readies a mesh that has just been loaded, with its quadrics, for the calls below.
void zs_begin_editing(zs_runner *runner);

// Gives each surface sample from `first_sample` on to a triangle.
void zs_attach_samples(zs_runner *runner);

// Refines where the grid was too coarse, sharpens, and collapses what can be.
void zs_simplify(zs_runner *runner);

// Brings a closed mesh within the tolerance both ways, as far as that can be done. The counters
// then tell how far it is from the surface, and where.
void zs_conform(zs_runner *runner, bool has_seams);

#endif
