// Goes from a point within a solid to the top of the bump, edge or corner that it lies under.
#ifndef ZEROSET_MODEL_BOUNDS_CLIMB_H
#define ZEROSET_MODEL_BOUNDS_CLIMB_H

#include "engine/model/bounds/probe.h"

// Returns a point of the surface from which the solid, nearby, reaches no farther in the unit
// direction `up`. The first look goes `radius` far. What is thinner than `grain` is not followed.
// Leaves the probe pruned to some other box.
zs_vector zs_climb(zs_probe *probe, zs_vector start, zs_vector up, double radius, double grain);

#endif
