// Narrows a scene to some of its parts.
#ifndef ZEROSET_SCRIPT_SCENE_PARTS_H
#define ZEROSET_SCRIPT_SCENE_PARTS_H

#include "engine/script/scene/scene.h"

// Keeps the parts with these names, in their own order, and makes the scene's shape their union.
// There must be at least one name. One that the scene lacks is an error that lists those it has.
bool zs_parts_keep(zs_scene *scene, const char *const *names, size_t count, zs_error *error);

#endif
