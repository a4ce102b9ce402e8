// Pairs off the islands and holes of two sections, and rules the walls between them.
#ifndef ZEROSET_GEOMETRY_LOFT_MATCH_H
#define ZEROSET_GEOMETRY_LOFT_MATCH_H

#include "engine/base/progress.h"
#include "engine/geometry/loft/rulings.h"
#include "engine/geometry/sketch/border.h"

typedef enum zs_match {
    ZS_MATCH_FOUND,
    ZS_MATCH_UNLIKE,   // The sections have different numbers of islands, or of holes, or none.
    ZS_MATCH_CROSSING, // The walls would pass through each other.
} zs_match;

// Fills empty `walls`, which mean nothing unless the match is found. The caller frees their items.
bool zs_match_sections(const zs_cross_section *bottom, const zs_cross_section *top,
                       const zs_progress *progress, zs_loft_walls *walls, zs_match *match,
                       zs_error *error);

// The edge that a wall has at a share of its height, from 0 to 1. At those two it is exact.
zs_edge zs_wall_edge(const zs_loft_wall *wall, double share);

#endif
