// The written pages match the table of calls, and every example in it is a solid.
// With --write, it writes the pages instead.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/file.h"
#include "engine/script/call.h"
#include "pages.h"
#include "support/scenes.h"

static const struct {
    const char *path;
    void (*write)(zs_text *page);
} PAGES[] = {
    {ZS_SOURCE_FOLDER "/docs/reference.md", zs_write_reference},
    {ZS_SOURCE_FOLDER "/docs/zeroset.d.lua", zs_write_definitions},
};

static void the_pages_are_current(void **state) {
    (void)state;
    for (size_t i = 0; i < ZS_COUNT_OF(PAGES); i++) {
        zs_text page = {0};
        PAGES[i].write(&page);
        char *saved = zs_file_read(PAGES[i].path, SIZE_MAX, NULL, NULL);
        if (!saved || strcmp(saved, page.bytes) != 0) {
            fail_msg("%s is stale: build the target `manual`", PAGES[i].path);
        }
        free(saved);
        zs_text_free(&page);
    }
}

static void check_example(const zs_call *call) {
    const char *dot = strchr(call->name, '.');
    assert_non_null(strstr(call->example, dot ? dot : call->name));
    zs_scene *scene = zs_test_example(call->example);
    if (!(zs_test_volume(scene->shape, 16) > 0)) {
        fail_msg("the example of %s is empty", call->name);
    }
    zs_scene_destroy(scene);
}

static void every_example_is_a_solid(void **state) {
    (void)state;
    for (size_t i = 0; i < zs_chapter_count; i++) {
        for (size_t j = 0; j < zs_chapters[i]->call_count; j++) {
            check_example(&zs_chapters[i]->calls[j]);
        }
    }
}

static int write_pages(void) {
    for (size_t i = 0; i < ZS_COUNT_OF(PAGES); i++) {
        zs_text page = {0};
        zs_error error = {.message = "out of memory"};
        PAGES[i].write(&page);
        bool saved = !page.failed && zs_file_write(PAGES[i].path, page.bytes, page.length, &error);
        zs_text_free(&page);
        if (!saved) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
    }
    return 0;
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pages_are_current),
        cmocka_unit_test(every_example_is_a_solid),
    };
    bool writes = count == 2 && strcmp(arguments[1], "--write") == 0;
    return writes ? write_pages() : cmocka_run_group_tests(tests, NULL, NULL);
}
