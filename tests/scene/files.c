#include <ftw.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/array.h"
#include "engine/base/file.h"
#include "engine/base/text.h"
#include "support/scenes.h"

static char folder[] = "/tmp/zeroset-scenes-XXXXXX";

static void save(const char *path, const char *text) {
    assert_true(zs_file_write(path, text, strlen(text), NULL));
}

static double value_in(const char *path, const zs_scene_options *options, double x, double y) {
    zs_error error;
    zs_scene *scene = zs_scene_load(path, options, &error);
    if (!scene) {
        fail_msg("%s", error.message);
        return NAN;
    }
    double value = zs_test_value(scene->shape, x, y, 0);
    zs_scene_destroy(scene);
    return value;
}

static void check_refusal(const char *path, const zs_scene_options *options, const char *part) {
    zs_error error = {0};
    assert_null(zs_scene_load(path, options, &error));
    if (!strstr(error.message, part)) {
        fail_msg("\"%s\" lacks \"%s\"", error.message, part);
    }
}

// The superuser may write anything, so then this runs as another user.
static void a_write_protected_file_is_kept(void **state) {
    (void)state;
    const uid_t nobody = 65534;
    uid_t user = geteuid();
    save("kept.txt", "old");
    assert_true(chmod("kept.txt", 0444) == 0 && chmod(".", 0777) == 0);
    if (user == 0 && seteuid(nobody) != 0) {
        skip();
    }
    zs_error error = {0};
    bool was_written = zs_file_write("kept.txt", "new", 3, &error);
    assert_true(seteuid(user) == 0 && chmod(".", 0700) == 0);
    assert_false(was_written);
    assert_string_equal(error.message, "cannot write kept.txt: Permission denied");
}

static void tapes_follow_their_format(void **state) {
    (void)state;
    static const struct {
        const char *line;
        double value;
    } steps[] = {
        {"sub x k", -7.5},   {"sub k y", 4.5},    {"div k y", -1.25}, {"mod x y", 1},
        {"round k", 3},      {"compare x y", -1}, {"and x y", -2},    {"and o y", 0},
        {"or x y", -5},      {"or o y", -2},      {"not o", 1},       {"not x", 0},
        {"atan2 o y", M_PI}, {"max k x", 2.5},    {"mul y y", 4},     {"const -3e-0", -3},
    };
    for (size_t i = 0; i < ZS_COUNT_OF(steps); i++) {
        char text[100];
        snprintf(text, sizeof text, "# a tape\nx var-x\n\ny\tvar-y \nk const 2.5\no const 0\nr %s",
                 steps[i].line);
        save("step.VM", text);
        assert_near(value_in("step.VM", NULL, -5, -2), steps[i].value, 1e-12);
    }
}

static void faulty_tapes_are_refused(void **state) {
    (void)state;
    static const char *const tapes[][2] = {
        {"x var-x\ny sqr x", "bad.vm:2: unknown opcode 'sqr'; did you mean 'sqrt'?"},
        {"x var-x\ny add x", "needs two arguments"},
        {"x var-x\ny neg x x", "too many"},
        {"y neg y", "no earlier line defines 'y'"},
        {"x var-x\ny mix x x", "'mix' hashes"},
        {"k const 1,5", "not '1,5'"},
        {"# nothing", "empty"},
    };
    for (size_t i = 0; i < ZS_COUNT_OF(tapes); i++) {
        save("bad.vm", tapes[i][0]);
        check_refusal("bad.vm", NULL, tapes[i][1]);
    }
}

// Each character of `text` is Latin-1.
static void save_as_utf16(const char *path, const char *text, bool is_big_endian, bool has_mark) {
    zs_text wide = {0};
    zs_text_add(&wide, !has_mark ? "" : is_big_endian ? "\xfe\xff" : "\xff\xfe");
    for (; *text; text++) {
        const char unit[] = {0, *text, 0};
        zs_text_append(&wide, unit + !is_big_endian, 2);
    }
    assert_true(zs_file_write(path, wide.bytes, wide.length, NULL));
    zs_text_free(&wide);
}

static void files_read_the_same_however_they_were_saved(void **state) {
    (void)state;
    const char *name = "Gr\xc3\xb6\xc3\x9f"
                       "e 1.LUA";
    save(name, "\xef\xbb\xbf#!/usr/bin/env zeroset\r\n\treturn sphere(#[[a\r\nb]])\r\n");
    assert_near(value_in(name, NULL, 0, 0), -3, 0);
    save("old.vm", "\xef\xbb\xbfx var-x\rr neg x\r");
    assert_near(value_in("old.vm", NULL, 2, 0), -2, 0);
    save("pasted.vm", "r\u00a0const\u00a0 4");
    assert_near(value_in("pasted.vm", NULL, 0, 0), 4, 0);
    for (int form = 0; form < 4; form++) {
        save_as_utf16("wide.lua", "return sphere(#'\xe9')\r\n", form & 1, form & 2);
        assert_near(value_in("wide.lua", NULL, 0, 0), -2, 0);
        save_as_utf16("wide.vm", "r const 1.5\r\n", form & 1, form & 2);
        assert_near(value_in("wide.vm", NULL, 0, 0), 1.5, 0);
    }
    assert_true(zs_file_write("binary.lua", "abc\0def", 7, NULL));
    check_refusal("binary.lua", NULL, "not text");
}

static void the_locale_changes_nothing(void **state) {
    (void)state;
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        skip();
    }
    save("comma.lua", "assert('B' < 'a' and 0.5 .. '' == '0.5') return sphere(param('r', 1.5))");
    zs_scene_options options = {.settings = (const char *[]){"r=2.5"}, .setting_count = 1};
    assert_near(value_in("comma.lua", &options, 0, 0), -2.5, 0);
    save("comma.vm", "r const 1.5");
    assert_near(value_in("comma.vm", NULL, 0, 0), 1.5, 0);
    setlocale(LC_ALL, "C");
}

static void note_read(void *user, const char *path) {
    zs_text_format(user, "%s ", path);
}

static void modules_and_data_are_found_beside_their_user(void **state) {
    (void)state;
    save("scene/parts/ball.lua", "runs = runs + 1 return import_vm('two.vm')");
    save("scene/parts/two.vm", "r const 2");
    save("shelf/step.lua", "return 0.5");
    save("scene/main.lua", "runs = 0 require 'parts.ball'\n"
                           "return require('parts.ball'):offset(runs + require 'step')");
    check_refusal("scene/main.lua", NULL, "scene/main.lua:2: require: there is no step.lua");
    zs_text reads = {0};
    zs_scene_options options = {.folders = (const char *[]){"shelf"},
                                .folder_count = 1,
                                .on_read = note_read,
                                .user = &reads};
    assert_near(value_in("scene/main.lua", &options, 0, 0), 0.5, 0);
    assert_string_equal(reads.bytes, "scene/main.lua scene/parts/ball.lua scene/parts/two.vm "
                                     "scene/step.lua scene/step/init.lua shelf/step.lua ");
    zs_text_free(&reads);

    save("scene/loop.lua", "return require 'loop'");
    check_refusal("scene/loop.lua", NULL, "requires itself");
    const char *long_path = "scene/parts/../parts/../parts/../parts/../parts/../parts/../long.lua";
    save(long_path, "\nreturn 1 + {}");
    check_refusal(
        long_path, NULL,
        "scene/parts/../parts/../parts/../parts/../parts/../parts/../long.lua:2: attempt");
}

static void reads_stay_in_the_allowed_folders(void **state) {
    (void)state;
    save("scene-private.vm", "r const 1");
    save("shelf/inside.vm", "r const 1");
    assert_int_equal(symlink("../scene-private.vm", "scene/link.vm"), 0);
    assert_int_equal(symlink("../shelf/inside.vm", "scene/link.lua"), 0);
    assert_int_equal(mkfifo("scene/pipe.vm", 0600), 0);
    static const char *const scenes[][2] = {
        {"return import_vm('../scene-private.vm')", "outside"},
        {"return import_vm('../missing.vm')", "outside"},
        {"return import_vm('link.vm')", "outside"},
        {"return require('link')", "outside"},
        {"return import_vm('../shelf/inside.vm')", "--path"},
        {"return import_vm('pipe.vm')", "not a regular file"},
        {"return import_vm('missing.vm')", "cannot read scene/missing.vm"},
        {"return import_vm('a\\0b')", "zero byte"},
    };
    for (size_t i = 0; i < ZS_COUNT_OF(scenes); i++) {
        save("scene/reader.lua", scenes[i][0]);
        check_refusal("scene/reader.lua", NULL, scenes[i][1]);
    }
    save("scene/reader.lua", "return import_vm('../shelf/inside.vm')");
    zs_scene_options options = {.folders = (const char *[]){"shelf/"}, .folder_count = 1};
    assert_near(value_in("scene/reader.lua", &options, 0, 0), 1, 0);
    options.limits.file_size = 5;
    check_refusal("scene/reader.lua", &options, "file size limit");
}

static int enter_new_folder(void **state) {
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0 || !zs_folder_create("scene/parts", NULL) ||
           !zs_folder_create("shelf", NULL);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static int remove_folder(void **state) {
    (void)state;
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_protected_file_is_kept),
        cmocka_unit_test(tapes_follow_their_format),
        cmocka_unit_test(faulty_tapes_are_refused),
        cmocka_unit_test(files_read_the_same_however_they_were_saved),
        cmocka_unit_test(the_locale_changes_nothing),
        cmocka_unit_test(modules_and_data_are_found_beside_their_user),
        cmocka_unit_test(reads_stay_in_the_allowed_folders),
    };
    return cmocka_run_group_tests(tests, enter_new_folder, remove_folder);
}
