// Joining sharp slabs alters only the few triangles near their seams. Those are taken out of a slab
// to be edited, and put back afterwards, so that the bulk of it is neither copied nor linked.
#ifndef ZEROSET_HOST_FINISH_ZONE_H
#define ZEROSET_HOST_FINISH_ZONE_H

#include "engine/io/export/export.h"
#include "runtime/host/finish/host_draft.h"

typedef struct zs_zone_request {
    float seams[2]; // The heights of the slab's bottom and top, or NaN.
    float cell;
    uint64_t first_number; // In the file, of the first vertex that stays in the slab.
} zs_zone_request;

// Moves the triangles near the seams into the empty draft. The vertices that the two then share are
// marked as written. False when memory runs out.
bool zs_zone_take(zs_mesh *slab, const zs_zone_request *request, zs_draft *draft);

// Puts what is left of the slab in front of the piece that came of the draft, and takes it over.
bool zs_zone_restore(zs_mesh *slab, zs_piece *piece);

#endif
