#include "engine/script/scene/scene.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/array.h"
#include "engine/base/file.h"
#include "engine/base/text_file.h"
#include "engine/script/run.h"
#include "engine/script/scene/parts.h"
#include "engine/script/scene/tape.h"

static bool read_tape(zs_scene *scene, char *text, const char *path,
                      const zs_scene_options *options, zs_error *error) {
    if (options->setting_count > 0 && !options->ignore_unfit_settings) {
        return zs_fail(error, "%s: cannot set %s: a tape has no parameters", path,
                       options->settings[0]);
    }
    scene->shape = zs_tape_read(scene->tree, text, path, error);
    return scene->shape != NULL;
}

static bool add_only_part(zs_scene *scene, const char *path, zs_error *error) {
    const char *file = basename(path);
    const char *extension = strrchr(file, '.');
    size_t length = extension && extension != file ? (size_t)(extension - file) : strlen(file);
    char *name = zs_tree_allocate(scene->tree, length + 1);
    zs_part *part = zs_tree_allocate(scene->tree, sizeof *part);
    if (!name || !part) {
        return zs_fail_memory(error);
    }
    memcpy(name, file, length);
    name[length] = '\0';
    *part = (zs_part){name, scene->shape};
    scene->parts = part;
    scene->part_count = 1;
    return true;
}

static bool fill(zs_scene *scene, char *text, const char *path, bool as_tape,
                 const zs_scene_options *options, zs_error *error) {
    bool built = as_tape ? read_tape(scene, text, path, options, error)
                         : zs_script_run(scene, text, path, options, error);
    if (!built || (scene->part_count == 0 && !add_only_part(scene, path, error))) {
        return false;
    }
    zs_error cause;
    if ((options->part_count > 0 &&
         !zs_parts_keep(scene, options->parts, options->part_count, &cause)) ||
        !zs_limits_admit_shape(&options->limits, scene->shape, &cause)) {
        zs_error_set(error, cause.status, "%s: %s", path, cause.message);
        return false;
    }
    return true;
}

// Lua reads numbers and orders strings by the locale, so a scene runs under "C".
static zs_scene *build(char *text, const char *path, bool as_tape, const zs_scene_options *options,
                       zs_error *error) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    zs_tree *tree = plain ? zs_tree_create(options->limits.script_memory) : NULL;
    zs_scene *scene = tree ? calloc(1, sizeof *scene) : NULL;
    bool done = scene || zs_fail_memory(error);
    if (done) {
        scene->tree = tree;
        locale_t before = uselocale(plain);
        done = fill(scene, text, path, as_tape, options, error);
        uselocale(before);
    }
    if (plain) {
        freelocale(plain);
    }
    if (!done) {
        zs_tree_destroy(tree);
        free(scene);
        return NULL;
    }
    return scene;
}

static zs_scene_options with_defaults(const zs_scene_options *options) {
    zs_scene_options full = options ? *options : (zs_scene_options){0};
    full.limits = zs_limits_with_defaults(full.limits);
    return full;
}

// A data file that is given as the scene fails with a message that would only puzzle.
static void explain_data_file(const char *path, zs_error *error) {
    static const char *const readers[][3] = {
        {".obj", "import_mesh", ""},           {".ply", "import_mesh", ""},
        {".stl", "import_mesh", ""},           {".png", "heightmap", ""},
        {".svg", "import_svg", ":extrude(2)"},
    };
    for (size_t i = 0; i < ZS_COUNT_OF(readers); i++) {
        if (zs_path_has_extension(path, readers[i][0])) {
            zs_fail(
                error,
                "%s is not a scene; beside it, write a .lua file that holds: return %s(\"%s\")%s",
                path, readers[i][1], basename(path), readers[i][2]);
        }
    }
}

zs_scene *zs_scene_load(const char *path, const zs_scene_options *options, zs_error *error) {
    zs_scene_options full = with_defaults(options);
    if (full.on_read) {
        full.on_read(full.user, path);
    }
    char *text = zs_text_file_read(path, full.limits.file_size, error);
    zs_scene *scene =
        text ? build(text, path, zs_path_has_extension(path, ".vm"), &full, error) : NULL;
    free(text);
    if (!scene) {
        explain_data_file(path, error);
    }
    return scene;
}

zs_scene *zs_scene_run(const char *text, const char *path, const zs_scene_options *options,
                       zs_error *error) {
    zs_scene_options full = with_defaults(options);
    char *clean = zs_text_decode(text, strlen(text), path, error);
    zs_scene *scene = clean ? build(clean, path, false, &full, error) : NULL;
    free(clean);
    return scene;
}

void zs_scene_destroy(zs_scene *scene) {
    if (scene) {
        zs_tree_destroy(scene->tree);
        free(scene);
    }
}
