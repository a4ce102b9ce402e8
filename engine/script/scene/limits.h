// The defaults of zs_limits, and the check of a tree's size against them.
#ifndef ZEROSET_SCRIPT_SCENE_LIMITS_H
#define ZEROSET_SCRIPT_SCENE_LIMITS_H

#include "engine/script/scene/scene.h"

zs_limits zs_limits_with_defaults(zs_limits limits);

// Call before anything expands the shape.
bool zs_limits_admit_shape(const zs_limits *limits, const zs_node *shape, zs_error *error);

#endif
