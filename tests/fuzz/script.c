// Any text as a scene: the sandbox, and every binding's reading of its arguments.
#include <math.h>
#include <string.h>

#include "engine/model/evaluate/reference.h"
#include "engine/script/scene/scene.h"
#include "harness.h"
#include "runtime/host/runtime.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    zs_scene_options options = {
        .limits = {.script_seconds = 0.2, .script_memory = 1 << 24, .tree_nodes = 5000},
        .mesher.mesh = zs_mesh_for_scene,
    };
    zs_error error = {0};
    char *text = strndup((const char *)bytes, size);
    zs_scene *scene = zs_scene_run(text, ZS_SOURCE_FOLDER "/scenes/fuzz.lua", &options, &error);
    double value = 0;
    if (scene && zs_reference_evaluate(scene->shape, (double[]){0.5, -2, 0}, 1, &value, &error)) {
        zs_fuzz_require(isfinite(value), "a shape's field is finite");
    } else {
        zs_fuzz_require(error.message[0] != '\0', "a refusal has a message");
    }
    zs_scene_destroy(scene);
    free(text);
    return 0;
}
