// Recovers, from the mesher's triangles, the polygons that span a crease.
#ifndef ZEROSET_FINISH_PATCHES_H
#define ZEROSET_FINISH_PATCHES_H

#include "finish/steps.h"

enum {
    ZS_MAX_PATCH = 12 // A cell has twelve edges.
};

// One sheet of the surface within one cell.
typedef struct zs_patch {
    int count;
    uint32_t outline[ZS_MAX_PATCH];       // Its vertices, counter-clockwise.
    uint32_t triangles[ZS_MAX_PATCH - 2]; // Two fewer than those.
} zs_patch;

typedef ZS_ARRAY(zs_patch) zs_patches;

// Relies on the mesher to list each cell's triangles together. False when memory runs out.
bool zs_find_creased_patches(const zs_draft *draft, const zs_grid *grid, zs_patches *patches);

static inline bool zs_spans_crease(const zs_draft *draft, uint32_t a, uint32_t b) {
    return zs_vector_dot(zs_draft_normal(draft, a), zs_draft_normal(draft, b)) < ZS_CREASE_COSINE;
}

#endif
