// What the host does to meshes from the back end: welding slabs into one surface, splitting normals
// at creases, and searching pieces for crossings.
#ifndef ZEROSET_HOST_FINISH_FINISH_H
#define ZEROSET_HOST_FINISH_FINISH_H

#include "engine/io/export/export.h"
#include "runtime/host/probe.h"
#include "runtime/host/remesh/remesh.h"

typedef struct zs_finish_options {
    bool sharp;
    bool normals; // Of the result.
    int threads;
    const zs_progress *progress;
} zs_finish_options;

typedef struct zs_finisher zs_finisher;

// Adds to the mesher's options, whose layers are set, what finishing its mesh will need.
void zs_finish_instruct(const zs_finish_options *options, const zs_grid *grid,
                        zs_mesh_options *mesher);

// The field, the grid and the options' progress must outlive it.
zs_finisher *zs_finisher_create(zs_field *field, const zs_grid *grid,
                                const zs_finish_options *options, zs_error *error);
void zs_finisher_destroy(zs_finisher *finisher);

// Takes over the next slab up, which ends below the layer `end_layer`, even if it fails. Gives a
// piece, which the caller frees with zs_piece_free. The seam band of an open slab is kept for the
// next piece.
bool zs_finisher_add(zs_finisher *finisher, zs_mesh *slab, int end_layer, zs_piece *piece,
                     zs_error *error);

// Shells smaller than a cell that were dropped here, and not by the mesher.
uint64_t zs_finisher_small_components(const zs_finisher *finisher);

void zs_piece_free(zs_piece *piece);

// For a piece whose `shaded` is still its `mesh`, with a normal of zero at each vertex on a crease.
// Makes `shaded` a copy in which such a vertex is repeated, with a normal, for each side.
bool zs_piece_split_normals(const zs_probe *probe, zs_piece *piece, zs_error *error);

// The sum keeps the place of the first that crossed.
void zs_crossings_add(zs_crossings *sum, const zs_crossings *more);

// Finds the triangles that cross within a finisher's pieces, or between them. It starts zeroed but
// for `probe`, and its owner frees `top.items`.
typedef struct zs_crossing_search {
    zs_probe probe;
    zs_crossings found;
    ZS_ARRAY(float) top; // The corners of the earlier triangles that a later one could reach.
} zs_crossing_search;

// Adds the next piece, of the slab that ends below the layer `end_layer`. Uses the back end.
bool zs_crossing_search_add(zs_crossing_search *search, const zs_mesh *piece, int end_layer,
                            zs_error *error);

#endif
