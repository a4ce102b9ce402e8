// The input steers random_scene.lua, whose model must mesh validly.
#include "engine/base/text.h"
#include "harness.h"
#include "support/random_scene.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    zs_text setting = {0};
    zs_text_add(&setting, "choices=");
    for (size_t i = 0; i < size; i++) {
        zs_text_format(&setting, "%02x", bytes[i]);
    }
    zs_error error;
    zs_mesh mesh = {0};
    zs_backend *backend =
        zs_backend_open(&(zs_backend_options){ZS_BACKEND_CPU, .threads = 1}, &error);
    zs_fuzz_require(backend && zs_random_scene_mesh(backend, setting.bytes, 20, &mesh, &error),
                    error.message);
    zs_mesh_free(&mesh);
    zs_backend_close(backend);
    zs_text_free(&setting);
    return 0;
}
