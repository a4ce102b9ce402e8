// Moves triangles into and out of a draft. Each is false when memory runs out.
#ifndef ZEROSET_FINISH_TRANSFER_H
#define ZEROSET_FINISH_TRANSFER_H

#include "finish/workshop.h"
#include "zeroset/export.h"

// Fills an empty draft, and marks the vertices at the height `seam`.
bool zs_draft_from_slab(zs_draft *draft, const zs_mesh *slab, float seam);

// Adds the triangles that were held back from the slab below, welding the seam at that height.
bool zs_draft_take_rim(zs_draft *draft, const zs_draft *rim, float seam, zs_error *error);

// Marks the vertices that are far enough from the seam to be simplified.
bool zs_draft_ripen(zs_draft *draft);

typedef struct zs_release {
    uint64_t first_new;
    bool normals;
} zs_release;

// Copies the triangles near the seam into `rim`, which is empty, and the rest into the piece's
// mesh.
bool zs_draft_release(zs_draft *draft, const zs_release *release, zs_piece *piece, zs_draft *rim);

// For each triangle, whether a release would hold it back. Those will end the next draft, in the
// same order. The caller frees the result, which is NULL when memory runs out.
bool *zs_draft_find_rim(const zs_draft *draft);

#endif
