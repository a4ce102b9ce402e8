// The scenes that ship with the program, and those in the manual.
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/array.h"
#include "engine/base/file.h"
#include "engine/model/bounds/bounds.h"
#include "support/scenes.h"

static void every_scene_is_a_solid_without_warnings(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(ZS_SOURCE_FOLDER "/scenes/*.{lua,vm}", GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        zs_error error;
        zs_scene *scene = zs_scene_load(found.gl_pathv[i], NULL, &error);
        if (!scene) {
            fail_msg("%s", error.message);
            break;
        }
        assert_int_equal(scene->warning_count, 0);
        for (size_t j = 0; j < scene->part_count; j++) {
            assert_true(zs_test_volume(scene->parts[j].shape, 16) > 0);
        }
        zs_scene_destroy(scene);
    }
    globfree(&found);
}

static void every_listing_is_a_solid(void **state) {
    (void)state;
    static const char *const pages[] = {ZS_SOURCE_FOLDER "/docs/tutorial.md",
                                        ZS_SOURCE_FOLDER "/docs/scenes.md"};
    static const char fence[] = "```lua\n";
    for (size_t i = 0; i < ZS_COUNT_OF(pages); i++) {
        char *page = zs_file_read(pages[i], SIZE_MAX, NULL, NULL);
        assert_non_null(strstr(page, fence));
        for (char *listing = strstr(page, fence); listing; listing = strstr(listing, fence)) {
            listing += strlen(fence);
            zs_scene *scene = zs_test_example(strsep(&listing, "`"));
            assert_true(zs_test_volume(scene->shape, 16) > 1000);
            zs_scene_destroy(scene);
        }
        free(page);
    }
}

// No sample lies in both parts.
static void check_apart(const zs_scene *scene, const char *first, const char *second) {
    const zs_node *both[2] = {0};
    for (size_t i = 0; i < scene->part_count; i++) {
        both[0] = strcmp(scene->parts[i].name, first) == 0 ? scene->parts[i].shape : both[0];
        both[1] = strcmp(scene->parts[i].name, second) == 0 ? scene->parts[i].shape : both[1];
    }
    const zs_node *common =
        zs_tree_add(scene->tree, &(zs_node_spec){ZS_OP_INTERSECTION, both, .child_count = 2});
    assert_non_null(common);
    zs_box box;
    zs_error error;
    if (zs_shape_bounds(common, &box, &error)) {
        assert_near(zs_test_volume(common, 48), 0, 0);
    } else {
        assert_string_equal(error.message, "the solid is empty");
    }
}

static void the_gear_train_turns(void **state) {
    (void)state;
    static const char *const turns[] = {"turn=0", "turn=47"};
    for (size_t i = 0; i < ZS_COUNT_OF(turns); i++) {
        zs_scene_options options = {.settings = &turns[i], .setting_count = 1};
        zs_scene *scene = zs_scene_load(ZS_SOURCE_FOLDER "/scenes/gear_train.lua", &options, NULL);
        assert_non_null(scene);
        check_apart(scene, "sun", "planets");
        check_apart(scene, "ring", "planets");
        zs_scene_destroy(scene);
    }
}

static void the_bolt_clears_its_boss(void **state) {
    (void)state;
    zs_scene *scene = zs_scene_load(ZS_SOURCE_FOLDER "/scenes/mount.lua", NULL, NULL);
    assert_non_null(scene);
    check_apart(scene, "bolt", "bracket");
    // It holds too: a line between the thread's crest and root passes through each in turn.
    int turns = 0;
    for (int step = 0; step < 1000; step++) {
        const zs_node *next = scene->parts[turns % 2].shape;
        turns += zs_test_value(next, 3.75, -5, 2.5 + 0.01 * step) < 0;
    }
    assert_in_range(turns, 16, 17);
    zs_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_is_a_solid_without_warnings),
        cmocka_unit_test(every_listing_is_a_solid),
        cmocka_unit_test(the_gear_train_turns),
        cmocka_unit_test(the_bolt_clears_its_boss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
