// Finds triangles that pass through each other.
//
// Allowances keep two sides apart only where both follow the true surface. Where the grid does not
// resolve them, as in a thin wedge, the mesh itself must be asked. That is slow, so only the
// triangles with a crowded vertex are watched.
#ifndef ZEROSET_FINISH_LOOKOUT_H
#define ZEROSET_FINISH_LOOKOUT_H

#include "finish/workshop.h"

typedef struct zs_extent {
    float low[3];
    float high[3];
} zs_extent;

// The caller sets the first three, and zeroes the rest.
typedef struct zs_lookout {
    const zs_workshop *shop;
    const bool *is_crowded;  // For each vertex, or NULL to watch every triangle.
    const uint32_t *targets; // For each, where it is about to collapse to, or ZS_NO_INDEX. Or NULL.
    ZS_ARRAY(uint32_t) live; // The triangles that are left.
    size_t sorted;           // How many those were, when they were last put in order of place.
    ZS_ARRAY(uint32_t) watched;
    // A binary tree over `watched`, whose order already keeps neighbours together. Node i has the
    // children 2i and 2i + 1, and the nodes from `first_leaf` on each hold a few triangles.
    ZS_ARRAY(zs_extent) nodes;
    size_t first_leaf;
} zs_lookout;

// Takes in the draft as it is now. False when memory runs out.
bool zs_lookout_refresh(zs_lookout *lookout);
void zs_lookout_free(zs_lookout *lookout);

// Whether one of the draft's triangles crosses another.
bool zs_triangle_crosses(const zs_lookout *lookout, uint32_t triangle);

// Whether a triangle that the collapse makes would cross another, before or after that one's own
// collapse. Collapses since the last refresh that are not in `targets` may hide a crossing.
bool zs_collapse_crosses(const zs_lookout *lookout, const zs_ring *ring);

#endif
