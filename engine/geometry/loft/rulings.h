// Decides which point of one loop a straight line, or ruling, joins to which point of another.
#ifndef ZEROSET_GEOMETRY_LOFT_RULINGS_H
#define ZEROSET_GEOMETRY_LOFT_RULINGS_H

#include "engine/geometry/loft/moments.h"

// Where two choices twist as far, the counter-clockwise one wins by this angle, in radians. So a
// hole turns the same way as the island round it.
#define ZS_TWIST_BIAS 0.01

// What lies between two rulings. It is a triangle if either edge has no length.
typedef struct zs_loft_wall {
    zs_edge bottom;
    zs_edge top;
} zs_loft_wall;

typedef ZS_ARRAY(zs_loft_wall) zs_loft_walls;

// Two islands or two holes, each a region of one loop, and how well their edges follow the shapes.
typedef struct zs_loop_pair {
    const zs_moments *bottom;
    const zs_moments *top;
    double bottom_tolerance;
    double top_tolerance;
} zs_loop_pair;

// These append the walls all round a pair of loops. They are false when memory runs out.

// Joins each point to its image, if the fit does take the one loop to the other.
bool zs_rule_copy(const zs_loop_pair *pair, const zs_fit *fit, zs_loft_walls *walls, bool *is_copy);

// Joins corners to corners, and goes evenly along the curves between them.
bool zs_rule_by_corners(const zs_loop_pair *pair, zs_loft_walls *walls);

// Joins points that face the same way, as nearly as can be. That suits curves less well, but keeps
// apart loops that run side by side.
bool zs_rule_by_tangents(const zs_loop_pair *pair, zs_loft_walls *walls);

#endif
