// Saved kernel folders: what counts as an edit, which scenes they fit, and whose arguments they
// read.
#include "codegen/source/kernel_folder.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "codegen/source/listing.h"
#include "engine/base/file.h"
#include "engine/base/text.h"
#include "support/check.h"
#include "support/host_compiler.h"
#include "support/scenes.h"

#define FOLDER "saved kernels"
#define FIELD FOLDER "/field.cuh"
#define KERNEL FOLDER "/kernel_0.cu"
#define ARGUMENTS FOLDER "/arguments.txt"
#define FIXTURES ZS_SOURCE_FOLDER "/tests/released/fixtures/"

// A triangular prism, which has a table, and a ball. The origin is deepest in the ball.
#define PRISM "polygon { { 9, 0 }, { 12, 0 }, { 9, 3 } }:extrude(2)"
#define SAVED_SCENE "return sphere(2) + " PRISM
#define LARGER_SCENE "return sphere(3) + " PRISM

typedef struct loading {
    zs_scene *scene;
    zs_program *program;
    zs_kernel_folder folder;
    bool ok;
    zs_error error;
} loading;

static loading load(const char *scene, const char *folder) {
    loading made = {.scene = zs_test_scene(scene, NULL)};
    made.program = zs_program_create(made.scene->shape, 0, NULL);
    assert_non_null(made.program);
    made.ok = zs_kernel_folder_load(made.program, folder, &made.folder, &made.error);
    return made;
}

static void unload(loading *loaded) {
    free(loaded->folder.edited_source);
    zs_program_destroy(loaded->program);
    zs_scene_destroy(loaded->scene);
}

static void save(const char *text, uint32_t split) {
    zs_scene *scene = zs_test_scene(text, NULL);
    zs_program *program = zs_program_create(scene->shape, split, NULL);
    assert_true(program && zs_listing_save(program, FOLDER, NULL));
    zs_program_destroy(program);
    zs_scene_destroy(scene);
}

static void replace(const char *path, const char *old, const char *new) {
    char *before = zs_file_read(path, SIZE_MAX, NULL, NULL);
    assert_non_null(before);
    const char *place = strstr(before, old);
    assert_non_null(place);
    zs_text after = {0};
    zs_text_format(&after, "%.*s%s%s", (int)(place - before), before, new, place + strlen(old));
    assert_true(!after.failed && zs_file_write(path, after.bytes, after.length, NULL));
    zs_text_free(&after);
    free(before);
}

// As if another version had saved the folder. The hash that was there becomes a comment.
static void change_layout(void) {
    replace(FIELD, "ZS_FOLDER_LAYOUT ", "ZS_FOLDER_LAYOUT 1 // ");
}

static bool is_edited(const char *scene) {
    loading loaded = load(scene, FOLDER);
    assert_true(loaded.ok);
    bool edited = loaded.folder.edited_source != NULL;
    unload(&loaded);
    return edited;
}

static void expect_refusal(const char *scene, const char *cause) {
    loading loaded = load(scene, FOLDER);
    assert_false(loaded.ok);
    assert_null(loaded.folder.edited_source);
    if (!strstr(loaded.error.message, cause)) {
        fail_msg("%s", loaded.error.message);
    }
    unload(&loaded);
}

// Builds the source with the host's compiler, and gives it the arguments that a GPU would have.
static float value_at(const loading *loaded, float x) {
    assert_true(loaded->ok && loaded->folder.edited_source);
    void *library = zs_test_build_library("kernel_folder", loaded->folder.edited_source,
                                          "extern \"C\" float probe(float x, const float *k) {\n"
                                          "    return zs_field(zs_point<float>{x, 0, 0}, k);\n}\n");
    float (*probe)(float, const float *) = (float (*)(float, const float *))dlsym(library, "probe");
    float value = probe(x, loaded->program->arguments.items);
    dlclose(library);
    return value;
}

static void only_changed_code_is_an_edit(void **state) {
    (void)state;
    save(SAVED_SCENE, 0);
    replace(KERNEL, "return r0;", "return   r0; // Only a remark.\r\n");
    assert_false(is_edited(LARGER_SCENE));
    replace(FOLDER "/operations.cuh", "- radius", "+ radius");
    assert_true(is_edited(LARGER_SCENE));
}

// Split otherwise, the same scene prints other text, as it may in another version.
static void text_that_is_printed_otherwise_today_is_no_edit(void **state) {
    (void)state;
    save(SAVED_SCENE, 2);
    assert_false(is_edited(SAVED_SCENE));
    change_layout();
    assert_false(is_edited(SAVED_SCENE));
}

static void edited_code_reads_the_numbers_of_the_scene(void **state) {
    (void)state;
    save(SAVED_SCENE, 0);
    replace(KERNEL, "return r0;", "return r0 - 0.5f;");
    loading loaded = load(LARGER_SCENE, FOLDER);
    assert_false(loaded.folder.has_own_arguments);
    assert_near(value_at(&loaded, 0), -3.5, 1e-6);
    unload(&loaded);
}

// A changed count of arguments changes the statements' hash too. The tree's then finds the scene.
static void after_a_change_of_layout_it_reads_its_own(void **state) {
    (void)state;
    save(SAVED_SCENE, 0);
    replace(KERNEL, "return r0;", "return r0 - 0.5f;");
    replace(FIELD, "ZS_STRUCTURE ", "ZS_STRUCTURE 1 // ");
    change_layout();
    loading loaded = load(LARGER_SCENE, FOLDER);
    assert_true(loaded.folder.has_own_arguments);
    assert_near(value_at(&loaded, 0), -2.5, 1e-6);
    assert_near(value_at(&loaded, 8), 0.5, 1e-6);
    zs_program *fresh = zs_program_create(loaded.scene->shape, 0, NULL);
    assert_memory_equal(loaded.program->arguments.items, fresh->arguments.items,
                        fresh->arguments.count * sizeof(float));
    zs_program_destroy(fresh);
    unload(&loaded);
}

static void a_released_folder_gives_its_edited_field(void **state) {
    (void)state;
    char *scene = zs_file_read(FIXTURES "knob.lua", SIZE_MAX, NULL, NULL);
    assert_non_null(scene);
    loading loaded = load(scene, FIXTURES "edited");
    assert_near(value_at(&loaded, -9), 2.5, 1e-6); // Beside the ball,
    assert_near(value_at(&loaded, 12), 1.5, 1e-6); // the box,
    assert_near(value_at(&loaded, 1), 0.5, 1e-6);  // and in the hole.
    unload(&loaded);
    free(scene);
}

static void a_damaged_folder_or_another_scene_is_refused(void **state) {
    (void)state;
    save(SAVED_SCENE, 0);
    expect_refusal("return box(2) + " PRISM, "do not fit");
    replace(KERNEL, "return r0;", "return -r0;");
    change_layout();
    expect_refusal("return box(2) + " PRISM, "do not fit");
    assert_true(zs_file_write(ARGUMENTS, "1\n2\n", 4, NULL));
    expect_refusal(SAVED_SCENE, "arguments.txt has 2 numbers");
    replace(ARGUMENTS, "2", "2,5");
    expect_refusal(SAVED_SCENE, "\"2,5\", which is not a number");
    unlink(ARGUMENTS);
    expect_refusal(SAVED_SCENE, "arguments.txt");
    replace(FIELD, "ZS_FOLDER_CODE", "LOST");
    expect_refusal(SAVED_SCENE, "lost its line \"#define ZS_FOLDER_CODE");
    replace(FIELD, "ZS_FOLDER_FORMAT 2", "ZS_FOLDER_FORMAT 99");
    expect_refusal(SAVED_SCENE, "format 99");
    unlink(KERNEL);
    expect_refusal(SAVED_SCENE, "kernel_0.cu");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_changed_code_is_an_edit),
        cmocka_unit_test(text_that_is_printed_otherwise_today_is_no_edit),
        cmocka_unit_test(edited_code_reads_the_numbers_of_the_scene),
        cmocka_unit_test(after_a_change_of_layout_it_reads_its_own),
        cmocka_unit_test(a_released_folder_gives_its_edited_field),
        cmocka_unit_test(a_damaged_folder_or_another_scene_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
