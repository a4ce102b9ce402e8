// A removed vertex stays behind as a witness of where the surface is. Each belongs to the triangle
// nearest to it, and a collapse is allowed only if it leaves its witnesses near the new triangles.
#ifndef ZEROSET_FINISH_WITNESSES_H
#define ZEROSET_FINISH_WITNESSES_H

#include "finish/workshop.h"

// Linked lists, which end in ZS_NO_INDEX.
typedef struct zs_witnesses {
    uint32_t *first; // For each triangle.
    uint32_t *next;  // For each vertex.
} zs_witnesses;

bool zs_witnesses_create(zs_witnesses *witnesses, const zs_draft *draft);
void zs_witnesses_free(zs_witnesses *witnesses);

// Whether collapsing the ring would leave its centre and its witnesses within `limit` of the mesh.
bool zs_witnesses_allow(const zs_witnesses *witnesses, const zs_draft *draft, const zs_ring *ring,
                        double limit);

// Hands the ring's witnesses, and perhaps its centre, to the triangles that its collapse leaves.
// Rings that share no triangle may be handled at the same time.
void zs_witnesses_reassign(zs_witnesses *witnesses, const zs_draft *draft, const zs_ring *ring,
                           bool with_centre);

#endif
