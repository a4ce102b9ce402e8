// Loading scenes, and what can be learned of one without a device.
#include <stdlib.h>

#include "codegen/source/listing.h"
#include "engine/model/bounds/bounds.h"
#include "library/boundary.h"
#include "library/handles.h"
#include "runtime/cuda/toolchain.h"

// Runs `text`, or the file if that is NULL.
static zs_model *make_model(const char *text, const char *path, const zs_load_options *given,
                            zs_error *error) {
    zs_load_options options;
    zs_listener listener;
    if (!zs_receive(&options, given, error) || !zs_receive(&listener, options.listener, error)) {
        return NULL;
    }
    zs_progress progress = zs_listener_progress(&listener);
    zs_scene_options scene_options = {
        .settings = options.settings,
        .setting_count = options.setting_count,
        .folders = options.folders,
        .folder_count = options.folder_count,
        .parts = options.parts,
        .part_count = options.part_count,
        .limits = {.script_seconds = options.time_limit,
                   .script_memory = options.memory_limit,
                   .tree_nodes = options.node_limit,
                   .file_size = options.file_limit},
        .progress = &progress,
        .on_print = listener.print,
        .user = listener.user,
    };
    zs_scene *scene = text ? zs_scene_run(text, path, &scene_options, error)
                           : zs_scene_load(path, &scene_options, error);
    if (!scene) {
        return NULL;
    }
    zs_model *model = malloc(sizeof *model);
    if (!model) {
        zs_scene_destroy(scene);
        zs_fail_memory(error);
        return NULL;
    }
    model->scene = scene;
    for (size_t i = 0; i < scene->warning_count; i++) {
        zs_listener_warn(&listener, "%s", scene->warnings[i]);
    }
    return model;
}

zs_model *zs_model_load(const char *path, const zs_load_options *options, zs_error *error) {
    return make_model(NULL, path, options, error);
}

zs_model *zs_model_run(const char *text, const char *path, const zs_load_options *options,
                       zs_error *error) {
    return make_model(text, path, options, error);
}

void zs_model_destroy(zs_model *model) {
    if (model) {
        zs_scene_destroy(model->scene);
        free(model);
    }
}

const char *zs_model_part_name(const zs_model *model, size_t index) {
    return index < model->scene->part_count ? model->scene->parts[index].name : NULL;
}

const char *zs_model_parameter_name(const zs_model *model, size_t index) {
    return index < model->scene->parameter_count ? model->scene->parameters[index].name : NULL;
}

const char *zs_model_input_path(const zs_model *model, size_t index) {
    return index < model->scene->input_count ? model->scene->inputs[index] : NULL;
}

bool zs_model_bounds(const zs_model *model, zs_box *bounds, zs_error *error) {
    *bounds = model->scene->bounds;
    return model->scene->has_bounds || zs_shape_bounds(model->scene->shape, bounds, error);
}

static char *list_program(const zs_program *program, zs_form form, zs_error *error) {
    if (form == ZS_FORM_REPORT) {
        return zs_listing_report(program, error);
    }
    char *source = zs_listing_source(program, error);
    if (!source || form != ZS_FORM_PTX) {
        return source;
    }
    char *ptx = zs_toolchain_ptx(source, error);
    free(source);
    return ptx;
}

char *zs_model_listing(const zs_model *model, zs_form form, uint32_t split, zs_error *error) {
    if (form == ZS_FORM_TREE) {
        return zs_listing_tree(model->scene->shape, error);
    }
    if ((unsigned)form > ZS_FORM_TREE) {
        zs_fail(error, "%d is no form of listing", (int)form);
        return NULL;
    }
    zs_program *program = zs_program_create(model->scene->shape, split, error);
    if (!program) {
        return NULL;
    }
    char *text = list_program(program, form, error);
    zs_program_destroy(program);
    return text;
}

bool zs_model_save_kernels(const zs_model *model, const char *folder, uint32_t split,
                           zs_error *error) {
    zs_program *program = zs_program_create(model->scene->shape, split, error);
    if (!program) {
        return false;
    }
    bool saved = zs_listing_save(program, folder, error);
    zs_program_destroy(program);
    return saved;
}
