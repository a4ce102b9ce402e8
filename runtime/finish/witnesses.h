// A removed vertex stays behind as a witness of where the surface is. Each belongs to the triangle
// nearest to it, and a collapse is allowed only if it leaves its witnesses near the new triangles.
#ifndef ZEROSET_FINISH_WITNESSES_H
#define ZEROSET_FINISH_WITNESSES_H

#include "finish/workshop.h"

// Linked lists, which end in ZS_NO_INDEX.
typedef struct zs_witnesses {
    uint32_t *first;      // For each triangle.
    uint32_t *next;       // For each vertex.
    zs_old_witnesses old; // Numbered after the vertices.
} zs_witnesses;

// Takes over the old ones.
bool zs_witnesses_create(zs_witnesses *witnesses, const zs_draft *draft, zs_old_witnesses *old);
void zs_witnesses_free(zs_witnesses *witnesses);

// Whether collapsing the ring would leave its centre and its witnesses within `limit` of the mesh.
bool zs_witnesses_allow(const zs_witnesses *witnesses, const zs_draft *draft, const zs_ring *ring,
                        double limit);

// Hands the ring's witnesses, and perhaps its centre, to the triangles that its collapse leaves.
// Rings that share no triangle may be handled at the same time.
void zs_witnesses_reassign(zs_witnesses *witnesses, const zs_draft *draft, const zs_ring *ring,
                           bool with_centre);

// Keeps those of the rim's triangles for the next slab. False when memory runs out.
bool zs_witnesses_hand_on(const zs_witnesses *witnesses, zs_workshop *shop);

#endif
