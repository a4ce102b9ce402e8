// The steps of remeshing that its files share. Each works on `runner->work`.
#ifndef ZEROSET_HOST_REMESH_STEPS_H
#define ZEROSET_HOST_REMESH_STEPS_H

#include "runtime/host/remesh/runner.h"

// contour.c

// A grid of whole bricks that holds the same box. Its samples avoid round coordinates.
zs_grid zs_grid_for_contour(const zs_grid *grid);

typedef struct zs_contour_limits {
    size_t most_tetrahedra;
    bool may_give_up; // If it needs more. Otherwise it makes do with the leaves that it has.
} zs_contour_limits;

// Contours the bricks that were last culled, into `indexed`, in the back end's mesh, and
// `tangents`. It adds surface samples from `first_sample` on, and seam points. False if it has
// given up.
bool zs_contour(zs_runner *runner, size_t brick_count, zs_contour_limits limits);

// bvh.c

// Builds the BVH over the triangles of `mesh`.
void zs_build_bvh(zs_runner *runner);

// Builds it too, and returns how many of the triangles cross another.
size_t zs_count_crossings(zs_runner *runner);

// halfedge.c

// Makes `mesh` from `indexed`.
void zs_load_mesh(zs_runner *runner);

// Appends `mesh` to `to`, whose arrays are those blocks; the quadrics too, unless their block is
// ZS_REMESH_BLOCKS. The vertices that `seam` has are not added again.
void zs_pack_mesh(zs_runner *runner, zs_indexed_mesh *to, zs_remesh_block positions,
                  zs_remesh_block indices, zs_remesh_block quadrics);

// Needs the BVH, and the samples attached.
void zs_drop_small_components(zs_runner *runner);

// editing.c

// Makes `mesh`, with its quadrics, from what coarsening leaves of the contour. Its vertices show
// all that the contour has found, and become the last surface samples.
void zs_coarsen(zs_runner *runner);

// Readies a mesh that has just been loaded, with its quadrics, for the calls below.
void zs_begin_editing(zs_runner *runner);

// Gives each surface sample from `first_sample` on to a triangle.
void zs_attach_samples(zs_runner *runner);

// Drops small components, collapses what can be, and cuts tiny handles.
void zs_simplify(zs_runner *runner);

// Brings a closed mesh within the tolerance both ways, as far as that can be done. The counters
// then tell how far it is from the surface, and where.
void zs_conform(zs_runner *runner, bool has_seams);

#endif
