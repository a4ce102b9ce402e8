// Decides which triangles of a draft are written, and which wait for the next slab. Each function
// is false when memory runs out.
//
// The rim is the triangles near the seam, which are held back to be edited with the next slab. Its
// footing is the written triangles near it, which go along only to be kept clear of.
#ifndef ZEROSET_FINISH_RIM_H
#define ZEROSET_FINISH_RIM_H

#include "finish/workshop.h"

// Marks the vertices that are far enough from the seam to be simplified.
bool zs_ripen(const zs_workshop *shop);

// Sets the shop's fates. No triangle may be removed or flipped afterwards.
bool zs_decide_fates(zs_workshop *shop);

// Adds ZS_TO_BE_FOOTING to some of those fates.
bool zs_choose_footing(const zs_workshop *shop);

#endif
