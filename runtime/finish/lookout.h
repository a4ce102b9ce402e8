// Finds the triangles of a draft that are near a place.
#ifndef ZEROSET_FINISH_LOOKOUT_H
#define ZEROSET_FINISH_LOOKOUT_H

#include "finish/extent.h"

// The caller sets the first four, and zeroes the rest.
typedef struct zs_lookout {
    const zs_workshop *shop;
    const bool *is_crowded;  // Only triangles at such vertices are watched. NULL for all.
    const uint32_t *targets; // For each, where it is about to collapse to, or ZS_NO_INDEX. Or NULL.
    unsigned fates;          // Only triangles with one of these are watched. 0 for all.
    ZS_ARRAY(uint32_t) live; // The triangles that are left.
    size_t sorted;           // How many those were, when they were last put in order of place.
    ZS_ARRAY(uint32_t) watched;
    // A binary tree over `watched`. Node i has the children 2i and 2i + 1, and the nodes from
    // `first_leaf` on each hold a few triangles.
    ZS_ARRAY(zs_extent) nodes;
    size_t first_leaf;
} zs_lookout;

// Takes in the draft as it is now. False when memory runs out.
bool zs_lookout_refresh(zs_lookout *lookout);
void zs_lookout_free(zs_lookout *lookout);

typedef struct zs_search {
    zs_extent extent;
    bool (*is_sought)(const void *context, uint32_t triangle);
    const void *context;
} zs_search;

// Tries the watched triangles that reach into the extent, and a few more, until one is sought.
bool zs_lookout_finds(const zs_lookout *lookout, const zs_search *search);

// The vertex that this one is about to become, which may be itself.
static inline uint32_t zs_successor(const zs_lookout *lookout, uint32_t vertex) {
    bool goes = lookout->targets && lookout->targets[vertex] != ZS_NO_INDEX;
    return goes ? lookout->targets[vertex] : vertex;
}

#endif
