// Joins the mesher's slabs into one surface, and on request simplifies it.
#ifndef ZEROSET_FINISH_H
#define ZEROSET_FINISH_H

#include "zeroset/export.h"
#include "zeroset/runtime.h"

typedef struct zs_finish_options {
    bool sharp;
    double tolerance; // 0 removes no vertex.
    bool normals;     // Of the result.
    int threads;
    const zs_progress *progress;
} zs_finish_options;

typedef struct zs_finish_tally {
    uint64_t crumbs;   // Shells smaller than a cell, dropped here and not by the mesher.
    double deviation;  // With a tolerance: the farthest from the surface that a triangle was found.
    uint64_t crossing; // Triangles that pass through others, and could not be untangled.
} zs_finish_tally;

typedef struct zs_finisher zs_finisher;

// Adds to the mesher's options, whose layers are set, what finishing its mesh will need.
void zs_finish_instruct(const zs_finish_options *options, const zs_grid *grid,
                        zs_mesh_options *mesher);

// The field, the grid and the options' progress must outlive it.
zs_finisher *zs_finisher_create(zs_field *field, const zs_grid *grid,
                                const zs_finish_options *options, zs_error *error);
void zs_finisher_destroy(zs_finisher *finisher);

// Takes over the next slab up, which ends below the layer `end_layer`, even if it fails. Gives a
// piece, which the caller frees with zs_piece_free. The rim of an open slab is kept for the next
// piece.
bool zs_finisher_add(zs_finisher *finisher, zs_mesh *slab, int end_layer, zs_piece *piece,
                     zs_error *error);

zs_finish_tally zs_finisher_tally(const zs_finisher *finisher);

void zs_piece_free(zs_piece *piece);

// Finishes a whole mesh, just as the mesher made it, in place. With normals, a vertex on a crease
// is repeated for each side. A failure leaves the mesh empty. `tally` may be NULL.
bool zs_mesh_finish(zs_field *field, const zs_grid *grid, const zs_finish_options *options,
                    zs_mesh *mesh, zs_finish_tally *tally, zs_error *error);

#endif
