// Sharpening alters only the few triangles near creases. They are taken out of a slab to be edited,
// and put back afterwards, so that the bulk of it is neither copied nor linked.
#ifndef ZEROSET_FINISH_ZONE_H
#define ZEROSET_FINISH_ZONE_H

#include "finish/draft.h"
#include "zeroset/export.h"

typedef struct zs_zone_request {
    float seams[2];        // Triangles near these heights are taken too.
    uint64_t first_number; // In the file, of the first vertex that stays in the slab.
    int threads;
} zs_zone_request;

// Finds creases by the slab's normals, and moves the triangles near them into the empty draft. The
// vertices that the two then share are locked as written. False when memory runs out.
bool zs_zone_take(zs_mesh *slab, const zs_zone_request *request, zs_draft *draft);

// Puts what is left of the slab in front of the piece that came of the draft, and takes it over.
// `on_crease` has an item for each of the piece's vertices, before and after.
bool zs_zone_restore(zs_mesh *slab, zs_piece *piece, bool **on_crease);

#endif
