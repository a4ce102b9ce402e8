#include "cli/session.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/console.h"
#include "engine/base/error.h"
#include "engine/base/progress.h"

static zs_device_info describe_device(const zs_device *device) {
    zs_device_info info = {.size = sizeof info};
    zs_device_describe(device, &info);
    return info;
}

zs_device *session_open_device(const request *asked, zs_error *error) {
    zs_device *device = zs_device_open(&asked->device, error);
    if (!device) {
        return NULL;
    }
    zs_device_info info = describe_device(device);
    if (info.fallback) {
        console_note("using %s (%s), as %s", info.backend, info.name, info.fallback);
    } else if (!asked->device.backend || strcmp(asked->device.backend, "auto") == 0) {
        console_note("using %s (%s)", info.backend, info.name);
    }
    if (info.warning) {
        console_warning(info.warning);
    }
    return device;
}

zs_solid *session_create_solid(const session *ready, const zs_solid_options *options,
                               zs_error *error) {
    zs_solid *solid = zs_solid_create(ready->device, ready->model, options, error);
    zs_solid_info info = {.size = sizeof info};
    if (solid) {
        zs_solid_describe(solid, &info);
    }
    if (info.warning) {
        console_warning(info.warning);
    }
    return solid;
}

static bool is_same_file(const char *path, const struct stat *file) {
    struct stat own;
    return stat(path, &own) == 0 && own.st_dev == file->st_dev && own.st_ino == file->st_ino;
}

// A part.lua that imports part.stl is easily meshed to part.stl.
static bool spares_inputs(const request *asked, const zs_model *model, zs_error *error) {
    struct stat output;
    if (!asked->output || strcmp(asked->output, "-") == 0 || stat(asked->output, &output) != 0 ||
        !S_ISREG(output.st_mode)) {
        return true;
    }
    const char *input = asked->scenes.items[0];
    for (size_t next = 0; input && !is_same_file(input, &output); next++) {
        input = zs_model_input_path(model, next);
    }
    return !input ||
           zs_fail(error,
                   "the scene reads %s, so it is not overwritten: choose another name for -o",
                   asked->output);
}

static bool open_session(const request *asked, session *ready, zs_error *error) {
    double start = zs_milliseconds();
    ready->model = zs_model_load(asked->scenes.items[0], &asked->load, error);
    ready->scene_ms = zs_milliseconds() - start;
    if (ready->model && spares_inputs(asked, ready->model, error)) {
        ready->device = session_open_device(asked, error);
    }
    if (ready->device) {
        ready->solid = session_create_solid(ready, &asked->solid, error);
    }
    return ready->solid != NULL;
}

int session_run(const request *asked,
                bool (*work)(const request *asked, const session *ready, zs_error *error)) {
    session ready = {0};
    zs_error error;
    bool done = open_session(asked, &ready, &error) && work(asked, &ready, &error);
    if (done && describe_device(ready.device).warning) {
        console_warning(describe_device(ready.device).warning);
    }
    zs_solid_destroy(ready.solid);
    zs_device_close(ready.device);
    zs_model_destroy(ready.model);
    return done ? EXIT_SUCCESS : console_failure(&error);
}

void session_describe(const session *ready, cJSON *object) {
    zs_device_info device = describe_device(ready->device);
    zs_solid_info solid = {.size = sizeof solid};
    zs_solid_describe(ready->solid, &solid);
    zs_json_add_string(object, "backend", device.backend);
    zs_json_add_string(object, "device", device.name);
    zs_json_add_string(object, "evaluator", solid.evaluator);
    zs_json_add_count(object, "kernels_compiled", solid.kernels_compiled);
}

void session_describe_outcome(const zs_outcome *outcome, cJSON *object) {
    zs_json_add_box(object, "bounds", &outcome->bounds);
    cJSON_AddNumberToObject(object, "cell", outcome->cell);
    zs_json_add_count(object, "resolution", outcome->resolution);
    zs_json_add_count(object, "vertices", outcome->vertices);
    zs_json_add_count(object, "triangles", outcome->triangles);
    zs_json_add_count(object, "working_bytes", outcome->working_bytes);
}
