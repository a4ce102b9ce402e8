// The steps that finish a linked draft, in the order in which they run.
#ifndef ZEROSET_FINISH_STEPS_H
#define ZEROSET_FINISH_STEPS_H

#include "finish/workshop.h"

// Joins the creases that end on either side of the welded seam at this height.
void zs_join_creases(const zs_draft *draft, float seam);

// For each vertex.
typedef struct zs_leeway {
    // How far the mesh may stray near it: the tolerance, or less where a wall or a gap is so thin
    // that its two sides could otherwise meet.
    float *allowances;
    bool *is_crowded; // Whether another side is near enough to be crossed.
} zs_leeway;

bool zs_find_leeway(zs_workshop *shop, zs_leeway leeway, zs_error *error);

// Edits triangles that pass through others, among those that are not yet ripe, and marks them as
// crowded.
bool zs_untangle(zs_workshop *shop, zs_leeway leeway, zs_error *error);

// Removes the small shells that hold less than a cell's volume, and adds their number to `dropped`.
// False when memory runs out.
bool zs_drop_scraps(const zs_draft *draft, uint64_t *dropped);

// Marks the vertices where creases meet, among those that are not yet ripe.
void zs_mark_corners(const zs_draft *draft);

// Removes vertices within those allowances. A vertex that stays takes on the least of its own and
// those that it replaces. Then decides the fates of the triangles that are left.
bool zs_simplify(zs_workshop *shop, zs_leeway leeway, zs_error *error);

// Triangles between points of a curved surface all lie on one side of it. This moves them to
// straddle it, which keeps the volume. Raises `deviation` to the largest distance that it finds.
bool zs_straddle(zs_workshop *shop, zs_leeway leeway, double *deviation, zs_error *error);

// Copies a mesh, giving each vertex on a crease a normal, and a twin for each further side.
// Leaves `shaded` alone if there is no crease.
bool zs_split_normals(const zs_probe *probe, const zs_mesh *mesh, zs_mesh *shaded, zs_error *error);

#endif
