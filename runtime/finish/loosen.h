// Finds an edit that helps a triangle out of those that it passes through.
#ifndef ZEROSET_FINISH_LOOSEN_H
#define ZEROSET_FINISH_LOOSEN_H

#include "draft/mender.h"
#include "finish/crossing.h"

// How edits are weighed.
typedef enum zs_tactic {
    // Where the mesh runs through itself it has more area than the surface, so these only save
    // area.
    ZS_SHRINK_CREASES, // At the vertex of a crease.
    ZS_SHRINK_ANY,
    ZS_COUNT_CROSSINGS, // This is much slower, and may add area.
} zs_tactic;

// At one of the triangle's corners. It adds no fold. Its kind is ZS_NO_EDIT if none was found.
zs_edit zs_loosening_edit(const zs_lookout *lookout, uint32_t triangle, zs_tactic tactic);

#endif
