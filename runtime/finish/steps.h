// The steps that finish a mesh, in the order in which they run.
#ifndef ZEROSET_FINISH_STEPS_H
#define ZEROSET_FINISH_STEPS_H

#include "finish/draft.h"
#include "zeroset/probe.h"

// Normals whose cosine is below this, 11 degrees apart, may belong to different faces.
#define ZS_CREASE_COSINE 0.98

typedef struct zs_workshop {
    zs_draft draft;
    zs_probe probe;
    double cell;
    double tolerance;
    int threads;
} zs_workshop;

// These two take the mesher's own triangles, unlinked.

// Slides each vertex along its grid edge onto the true surface, and reads its normal there.
bool zs_settle_vertices(zs_workshop *shop, zs_error *error);

// Gives each cell's patch that spans a crease or corner a new vertex on it.
bool zs_insert_features(zs_workshop *shop, zs_error *error);

// The rest take a linked draft.

// Removes closed shells that are smaller than a cell, and returns how many.
uint64_t zs_drop_crumbs(zs_workshop *shop);

// Joins the new vertices into creases, and unfolds the triangles beside them.
bool zs_join_creases(zs_workshop *shop, zs_error *error);

// Finds how far the mesh may stray near each vertex: the tolerance, or less where a wall or a gap
// is so thin that its two sides could otherwise meet.
bool zs_find_allowances(zs_workshop *shop, float *allowances, zs_error *error);

// Removes vertices within those allowances. A vertex that stays takes on the least of its own and
// those that it replaces.
bool zs_simplify(zs_workshop *shop, float *allowances, zs_error *error);

// Triangles between points of a curved surface all lie on one side of it. This moves them to
// straddle it, which keeps the volume. Raises `deviation` to the largest distance that it finds.
bool zs_straddle(zs_workshop *shop, const float *allowances, double *deviation, zs_error *error);

// Nudges moved vertices that landed on another, or in line with two of their neighbours.
bool zs_separate_vertices(zs_workshop *shop, zs_error *error);

// Copies a mesh, giving each vertex that is marked in `on_crease` a twin for each further side.
bool zs_split_normals(const zs_probe *probe, const zs_mesh *mesh, const bool *on_crease,
                      zs_mesh *shaded, zs_error *error);

#endif
