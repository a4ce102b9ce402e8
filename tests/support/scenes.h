// Runs Lua text as the scene "test.lua", and checks what comes of it.
#ifndef ZEROSET_TESTS_SCENES_H
#define ZEROSET_TESTS_SCENES_H

#include "check.h"
#include "engine/script/scene/scene.h"

// The options, which may be NULL, with the CPU for their mesher. It does not remesh unless they say
// so, which keeps a boolean under an offset as it was written, and quick to load.
zs_scene_options zs_test_options(const zs_scene_options *options);

// Fails the test if the scene does. The caller destroys the result.
zs_scene *zs_test_scene(const char *text, const zs_scene_options *options);

// The same for text that is run as a file in scenes/.
zs_scene *zs_test_example(const char *text);

// For a scene that checks itself with Lua's assert, and with near(actual, expected [, tolerance]).
void zs_test_script(const char *text);

// The scene must fail with a message that holds `part`.
void zs_test_refusal(const char *text, const zs_scene_options *options, const char *part);

double zs_test_value(const zs_node *shape, double x, double y, double z);

// The volume of the solid, from `cells` samples along each side of its bounds.
double zs_test_volume(const zs_node *shape, int cells);

#endif
