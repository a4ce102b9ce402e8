// The compiler's pool and cache, and that all device code compiles. It needs NVRTC, but no GPU.
#include "runtime/cuda/compiler.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "codegen/source/listing.h"
#include "runtime/cuda/sources.h"
#include "support/check.h"
#include "support/random_tree.h"

#define CACHE "compiler-cache"

enum {
    USUAL_ARCHITECTURE = 75
};

static zs_nvrtc nvrtc;
static int architecture;

static size_t for_each_entry(void (*action)(const char *path)) {
    glob_t found = {0};
    glob(CACHE "/*", 0, NULL, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; action && i < count; i++) {
        action(found.gl_pathv[i]);
    }
    globfree(&found);
    return count;
}

static void remove_entry(const char *path) {
    assert_int_equal(unlink(path), 0);
}

static void cut_entry_short(const char *path) {
    assert_int_equal(truncate(path, 100), 0);
}

static int empty_the_cache(void **state) {
    (void)state;
    for_each_entry(remove_entry);
    return 0;
}

static zs_compiler *create_compiler(int threads) {
    return zs_compiler_create(&nvrtc, zs_device_files, architecture, threads, NULL);
}

static void expect_code(zs_compiler *compiler, zs_compile *compile) {
    zs_compiled compiled;
    zs_error error;
    if (!zs_compiler_wait(compiler, compile, NULL, 0, &compiled, &error)) {
        fail_msg("%s", error.message);
    }
    assert_memory_equal(compiled.image, "\177ELF", 4);
    zs_compiler_release(compiler, compile);
}

static void all_device_code_compiles(void **state) {
    (void)state;
    zs_tree *tree = zs_tree_create(0);
    zs_program *program = zs_program_create(zs_random_tree(tree, 3, 14), 9, NULL);
    char *printed = zs_listing_source(program, NULL);
    zs_compiler *compiler = create_compiler(4);
    ZS_ARRAY(zs_compile *) compiles = {0};
    bool missed = false;
    for (int i = 0; i < 2 * ZS_FIXED_KERNEL_COUNT; i++) {
        bool around_printed = i % 2 && zs_fixed_kernels[i / 2].runs == ZS_RUNS_FIELD;
        // Between them, these three have every form of every operation.
        bool all_operations = i == 2 * ZS_KERNEL_POINT_GRADIENTS || i == 2 * ZS_KERNEL_CULL ||
                              i == 2 * ZS_KERNEL_SENSITIVITIES;
        unsigned form =
            all_operations ? 0 : zs_fixed_form(i / 2, program, around_printed) | ZS_FORM_PLAIN;
        char *source = zs_fixed_source(i / 2, around_printed ? printed : NULL, form, NULL);
        assert_true(
            zs_array_push(&compiles, zs_compiler_request(compiler, source, ZS_AT_ONCE, &missed)));
    }
    for (uint32_t stage = 0; stage < program->stages.count; stage++) {
        char *source = zs_stage_source(program, stage, &zs_default_tuning, NULL);
        assert_true(
            zs_array_push(&compiles, zs_compiler_request(compiler, source, ZS_IN_TURN, &missed)));
    }
    for (size_t i = 0; i < compiles.count; i++) {
        expect_code(compiler, compiles.items[i]);
    }
    zs_compiler_destroy(compiler);
    free(compiles.items);
    free(printed);
    zs_program_destroy(program);
    zs_tree_destroy(tree);
}

// As a new process would see it.
static bool misses(const char *source) {
    zs_compiler *compiler = create_compiler(1);
    bool missed = false;
    expect_code(compiler, zs_compiler_request(compiler, strdup(source), ZS_IN_TURN, &missed));
    zs_compiler_destroy(compiler);
    return missed;
}

static void the_cache_ignores_comments_and_survives_damage(void **state) {
    (void)state;
    assert_true(misses("__global__ void one() {} // scene.lua:1\n"));
    assert_false(misses("__global__ void one() {} // scene.lua:20\n"));
    assert_int_equal(for_each_entry(cut_entry_short), 1);
    assert_true(misses("__global__ void one() {} // scene.lua:1\n"));
    assert_false(misses("__global__ void one() {} // scene.lua:1\n"));
}

static void the_cache_keeps_to_its_cap_and_to_its_own_files(void **state) {
    (void)state;
    assert_true(misses("__global__ void one() {}"));
    FILE *other = fopen(CACHE "/notes.kernel", "w");
    assert_true(other && fputs("Not an entry.", other) >= 0 && fclose(other) == 0);
    setenv("ZEROSET_CACHE_MB", "0", 1);
    assert_true(misses("__global__ void two() {}"));
    unsetenv("ZEROSET_CACHE_MB");
    assert_int_equal(for_each_entry(NULL), 1);
    assert_int_equal(access(CACHE "/notes.kernel", F_OK), 0);
}

static void a_mistake_is_reported_with_the_log(void **state) {
    (void)state;
    zs_compiler *compiler = create_compiler(1);
    bool missed = false;
    zs_compiled compiled;
    zs_error error;
    zs_compile *compile =
        zs_compiler_request(compiler, strdup("no_such_type x;"), ZS_IN_TURN, &missed);
    assert_false(zs_compiler_wait(compiler, compile, NULL, 0, &compiled, &error));
    assert_non_null(strstr(error.message, "no_such_type"));
    zs_compiler_release(compiler, compile);
    zs_compiler_destroy(compiler);
    assert_int_equal(for_each_entry(NULL), 0);
}

static void released_compiles_leave_the_queue(void **state) {
    (void)state;
    zs_compiler *compiler = create_compiler(1);
    bool missed = false;
    zs_compile *slow = zs_compiler_request(
        compiler, zs_fixed_source(ZS_KERNEL_CULL, NULL, ZS_FORM_PLAIN, NULL), ZS_AT_ONCE, &missed);
    zs_compiler_release(compiler,
                        zs_compiler_request(compiler, strdup("__global__ void unwanted() {}"),
                                            ZS_IN_TURN, &missed));
    zs_compile *last =
        zs_compiler_request(compiler, strdup("__global__ void last() {}"), ZS_IN_TURN, &missed);
    expect_code(compiler, slow);
    expect_code(compiler, last);
    zs_compiler_destroy(compiler);
    assert_int_equal(for_each_entry(NULL), 2);
}

static zs_compile *request_later(zs_compiler *compiler, const char *source) {
    bool missed = false;
    return zs_compiler_request(compiler, strdup(source), ZS_IN_BACKGROUND, &missed);
}

#define LONG_SOURCE "#define ZS_PLAIN_OPERATIONS_ONLY\n#include \"runtime/cuda/device/cull.cu\""

static void the_background_gives_way_and_carries_on(void **state) {
    (void)state;
    zs_compiler *compiler = create_compiler(1);
    bool missed = false;
    zs_compile *first = request_later(compiler, LONG_SOURCE);
    zs_compile *second = request_later(compiler, "__global__ void second() {}");
    zs_compile *urgent =
        zs_compiler_request(compiler, strdup("__global__ void one() {}"), ZS_IN_TURN, &missed);
    assert_true(zs_compiler_wait_for_either(compiler, urgent, second, NULL, 0, NULL));
    assert_true(zs_compile_ended(urgent));
    expect_code(compiler, urgent);
    expect_code(compiler, first);
    expect_code(compiler, second);
    zs_compiler_destroy(compiler);
}

static void the_background_is_dropped_at_the_end(void **state) {
    (void)state;
    if (!nvrtc.on_progress) {
        skip();
    }
    zs_compiler *compiler = create_compiler(1);
    zs_compile *brief = request_later(compiler, "__global__ void brief() {}");
    request_later(compiler, LONG_SOURCE);
    expect_code(compiler, brief);
    zs_compiler_destroy(compiler);
    assert_int_equal(for_each_entry(NULL), 1);
}

// Given an architecture, such as 89, it only compiles the device code for that.
int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(all_device_code_compiles, empty_the_cache),
        cmocka_unit_test_setup(the_cache_ignores_comments_and_survives_damage, empty_the_cache),
        cmocka_unit_test_setup(the_cache_keeps_to_its_cap_and_to_its_own_files, empty_the_cache),
        cmocka_unit_test_setup(a_mistake_is_reported_with_the_log, empty_the_cache),
        cmocka_unit_test_setup(released_compiles_leave_the_queue, empty_the_cache),
        cmocka_unit_test_setup(the_background_gives_way_and_carries_on, empty_the_cache),
        cmocka_unit_test_setup(the_background_is_dropped_at_the_end, empty_the_cache),
    };
    zs_error error;
    if (!zs_nvrtc_load(&nvrtc, 0, 0, &error)) {
        fprintf(stderr, "Skipped: %s\n", error.message);
        return count > 1 ? EXIT_FAILURE : 77;
    }
    architecture = zs_nvrtc_architecture(&nvrtc, USUAL_ARCHITECTURE);
    if (count > 1) {
        architecture = (int)strtol(words[1], NULL, 10);
        printf("NVRTC %d.%d, sm_%d\n", nvrtc.major, nvrtc.minor, architecture);
        cmocka_set_test_filter("all_device_code_compiles");
    }
    setenv("ZEROSET_CACHE", CACHE, 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
