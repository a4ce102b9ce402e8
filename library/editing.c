// The calls of an editor that take options or give models. The rest are in engine/script/edit/.
#include <stdlib.h>

#include "engine/script/edit/editor.h"
#include "library/handles.h"

zs_editor *zs_editor_open(const char *path, const zs_load_options *given, zs_error *error) {
    zs_load_options options;
    zs_listener listener;
    if (!zs_receive(&options, given, error) || !zs_receive(&listener, options.listener, error)) {
        return NULL;
    }
    zs_progress progress = zs_listener_progress(&listener);
    zs_scene_options scene_options = zs_scene_options_of(&options, &listener, &progress);
    return zs_editor_create(path, &scene_options, error);
}

zs_model *zs_editor_preview(zs_editor *editor, zs_edit *edit, zs_error *error) {
    zs_scene *scene = edit->scene ? edit->scene : zs_editor_run(editor, edit, error);
    edit->scene = NULL;
    return zs_model_of(scene, error);
}

zs_model *zs_editor_nudged(zs_editor *editor, const zs_grip *grip, zs_error *error) {
    const zs_token *number = zs_editor_number_of(editor, grip, error);
    const zs_nudge *nudge = number ? zs_editor_nudge(editor, number, error) : NULL;
    if (!nudge || !(nudge->scene || zs_fail(error, "the scene fails if that number changes"))) {
        return NULL;
    }
    zs_scene *borrowed = malloc(sizeof *borrowed);
    if (!borrowed) {
        zs_fail_memory(error);
        return NULL;
    }
    *borrowed = *nudge->scene;
    borrowed->tree = NULL; // The editor keeps it.
    return zs_model_of(borrowed, error);
}
