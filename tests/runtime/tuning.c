// Every size that tuning may try must compile, and must leave the mesh as it was.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/cuda/cuda.h"
#include "support/backends.h"
#include "support/scenes.h"

#define SCENE                                                                                      \
    "return union { box(1.2), sphere(0.5):move(0.4, 0, 0), blend = 0.1 } - cylinder(0.2, 3)"

enum {
    SPLIT = 2 // Gives the scene both kinds of stage: one that closes, and others before it.
};

static zs_nvrtc nvrtc;
static zs_backend *backend;

static void compile_stages(zs_compiler *compiler, const zs_program *program, zs_tuning tuning) {
    for (uint32_t stage = 0; stage < program->stages.count; stage++) {
        bool missed = false;
        char *source = zs_stage_source(program, stage, &tuning, NULL);
        zs_compile *compile = zs_compiler_request(compiler, source, ZS_IN_TURN, &missed);
        zs_compiled compiled;
        zs_error error;
        if (!zs_compiler_wait(compiler, compile, NULL, 0, &compiled, &error)) {
            fail_msg("%s", error.message);
        }
        zs_compiler_release(compiler, compile);
    }
}

static void every_size_compiles(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene(SCENE, NULL);
    zs_program *program = zs_program_create(scene->shape, SPLIT, NULL);
    assert_true(program->stages.count > 1);
    zs_compiler *compiler =
        zs_compiler_create(&nvrtc, zs_device_files, zs_nvrtc_architecture(&nvrtc, 0), 1, NULL);
    for (size_t variation = 0; variation < zs_tuning_variations; variation++) {
        compile_stages(compiler, program, zs_vary_tuning(zs_default_tuning, variation));
    }
    zs_compiler_destroy(compiler);
    zs_program_destroy(program);
    zs_scene_destroy(scene);
}

static void no_size_changes_the_mesh(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene(SCENE, NULL);
    zs_grid grid = zs_test_grid(1, 300);
    zs_field_options options = {.evaluator = ZS_EVALUATOR_COMPILED, .split = SPLIT};
    zs_mesh expected = zs_test_mesh(backend, scene->shape, &grid, &options, NULL);
    assert_true(zs_test_valid(&expected) > 0);
    for (size_t variation = 0; variation < zs_tuning_variations; variation++) {
        ((zs_cuda *)backend)->tuning = zs_vary_tuning(zs_default_tuning, variation);
        zs_test_same_mesh(zs_test_mesh(backend, scene->shape, &grid, &options, NULL), &expected);
    }
    zs_mesh_free(&expected);
    zs_scene_destroy(scene);
}

static int test_on_gpu(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_size_changes_the_mesh)};
    backend = zs_test_backend("cuda");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_backend_close(backend);
    return failures;
}

static int test_with_compiler(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_size_compiles)};
    zs_error error;
    if (!zs_nvrtc_load(&nvrtc, 0, 0, &error)) {
        fprintf(stderr, "Skipped: %s\n", error.message);
        return 77;
    }
    setenv("ZEROSET_CACHE", "tuning-cache", 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(int count, char **arguments) {
    return count > 1 && strcmp(arguments[1], "cuda") == 0 ? test_on_gpu() : test_with_compiler();
}
