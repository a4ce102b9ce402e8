// Moves triangles into and out of a draft. Each is false when memory runs out.
#ifndef ZEROSET_FINISH_TRANSFER_H
#define ZEROSET_FINISH_TRANSFER_H

#include "finish/workshop.h"
#include "zeroset/export.h"

// Fills an empty draft, and marks the vertices at the height `seam`.
bool zs_draft_from_slab(zs_draft *draft, const zs_mesh *slab, float seam);

// What one slab leaves for the next: the footing, and then the rim, each in the order that it had.
typedef struct zs_rim {
    zs_draft draft;
    uint32_t footing_count;
} zs_rim;

// Adds it to the end of the shop's draft, welding the seam at that height.
bool zs_take_rim(zs_workshop *shop, const zs_rim *held, float seam, zs_error *error);

typedef struct zs_release {
    uint64_t first_new;
    bool normals;
} zs_release;

// Copies the triangles, by their fates, into the piece's mesh and into `rim`, which is empty.
bool zs_release_draft(zs_workshop *shop, const zs_release *release, zs_piece *piece, zs_rim *rim);

#endif
