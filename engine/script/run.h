// Runs a scene's Lua text, and reads what it returns.
#ifndef ZEROSET_SCRIPT_RUN_H
#define ZEROSET_SCRIPT_RUN_H

#include "engine/script/scene/scene.h"

// Fills `scene`, which has its tree; it gets parts only if the script names some. No limit in
// `options` may be zero, and the thread's locale must be "C".
bool zs_script_run(zs_scene *scene, const char *text, const char *path,
                   const zs_scene_options *options, zs_error *error);

#endif
