#include "cli/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/console.h"
#include "cli/race.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/progress.h"

static zs_device_info describe_device(const zs_device *device) {
    zs_device_info info = {.size = sizeof info};
    zs_device_describe(device, &info);
    return info;
}

static bool is_auto(const char *choice) {
    return !choice || strcmp(choice, "auto") == 0;
}

// `fallback` is why the GPU is not used, if that is known from elsewhere.
static void announce_device(const request *asked, const zs_device *device, const char *fallback) {
    zs_device_info info = describe_device(device);
    if (info.fallback || fallback) {
        console_note("using %s (%s), as %s", info.backend, info.name,
                     fallback ? fallback : info.fallback);
    } else if (is_auto(asked->device.backend)) {
        console_note("using %s (%s)", info.backend, info.name);
    }
    if (info.warning) {
        console_warning(info.warning);
    }
}

zs_device *session_open_device(const request *asked, zs_error *error) {
    zs_device *device = zs_device_open(&asked->device, error);
    if (device) {
        announce_device(asked, device, NULL);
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

// The flags that shape kernels ask for the GPU, if it starts.
static bool takes_either_backend(const request *asked) {
    const zs_solid_options *solid = &asked->solid;
    return is_auto(asked->device.backend) && is_auto(solid->evaluator) && is_auto(solid->spread) &&
           !solid->split && !solid->streams && !solid->kernel_folder && race_sees_gpu();
}

static zs_device *open_backend(const request *asked, const char *backend, zs_error *error) {
    zs_device_options options = asked->device;
    options.backend = backend;
    return zs_device_open(&options, error);
}

bool session_claim(const request *asked, session *ready, zs_error *error) {
    if (!race_claim()) {
        return zs_fail_cancelled(error);
    }
    if (ready->device && !ready->announced) {
        announce_device(asked, ready->device, race_fallback());
    }
    ready->announced = true;
    console_release();
    return true;
}

void session_try_gpu(const request *asked, session *ready) {
    if (!takes_either_backend(asked)) {
        return;
    }
    zs_error error;
    zs_device *device = open_backend(asked, "cuda", &error);
    zs_solid *solid = device ? zs_solid_create(device, ready->model, &asked->solid, &error) : NULL;
    if (!solid) {
        zs_device_close(device);
        announce_device(asked, ready->device, error.message);
        return;
    }
    zs_solid_destroy(ready->solid);
    zs_device_close(ready->device);
    ready->solid = solid;
    ready->device = device;
    announce_device(asked, device, NULL);
}

// One side's run of the work.
typedef struct attempt {
    request asked; // With the listener below.
    zs_listener listener;
    session ready;
    race_side side;
    // The CPU's first layer is always ready first. It can take its layers back, so it claims only
    // from halfway, when starting again on the GPU would hardly pay.
    bool claims_halfway;
} attempt;

static bool on_progress(void *user, const char *stage, double fraction) {
    attempt *run = user;
    bool is_due = run->claims_halfway ? fraction >= 0.5 : strcmp(stage, ZS_STAGE_WRITING) == 0;
    return race_goes_on() &&
           (!is_due || run->ready.announced || session_claim(&run->asked, &run->ready, NULL)) &&
           console_listener.progress(NULL, stage, fraction);
}

// For a request that takes either. Returns the back end that this process is to open.
static const char *choose_backend(attempt *run, const session_plan *plan) {
    static char kind[32];
    const request *asked = &run->asked;
    if (plan->reads_input) {
        return "cpu";
    }
    snprintf(kind, sizeof kind, "%s%s", plan->name,
             asked->job.adaptive || asked->job.tolerance > 0 ? "-remeshed"
             : asked->job.sharp                              ? "-sharp"
                                                             : "");
    run->side = race_start(kind, asked->job.memory > 0);
    if (run->side == RACE_NONE) {
        return asked->device.backend;
    }
    console_hold(run->side == RACE_CPU);
    run->claims_halfway =
        plan->writes_layers && run->side == RACE_CPU && !zs_output_is_direct(asked->output);
    run->listener = console_listener;
    run->listener.progress = on_progress;
    run->listener.user = run;
    run->asked.job.listener = &run->listener;
    return run->side == RACE_CPU ? "cpu" : "cuda";
}

// A device that is settled is opened first, and lent to the scene. A race cannot lend one, since
// the script runs once, before the fork.
static bool load_scene(const request *asked, session *ready, zs_error *error) {
    zs_load_options options = asked->load;
    if (!takes_either_backend(asked) &&
        !(options.device = ready->device = zs_device_open(&asked->device, error))) {
        return false;
    }
    double start = zs_milliseconds();
    ready->model = zs_model_load(asked->scenes.items[0], &options, error);
    ready->scene_ms = zs_milliseconds() - start;
    return ready->model;
}

static bool do_work(attempt *run, const session_plan *plan, zs_error *error) {
    const request *asked = &run->asked;
    session *ready = &run->ready;
    if (!ready->device &&
        !(ready->device = open_backend(asked, choose_backend(run, plan), error))) {
        return false;
    }
    if (run->side == RACE_NONE || race_take_over()) {
        session_claim(asked, ready, NULL);
    }
    ready->solid = session_create_solid(ready, &asked->solid, error);
    if (!ready->solid || !plan->work(asked, ready, error)) {
        return false;
    }
    if (describe_device(ready->device).warning) {
        console_warning(describe_device(ready->device).warning);
    }
    return true;
}

// A failure is an answer too, unless the other side may well do better.
static bool answers_with_failure(attempt *run, const zs_error *error) {
    bool is_own_fault = !run->ready.device || error->status == ZS_OUT_OF_MEMORY ||
                        (run->side == RACE_GPU && console_interrupted());
    return !(is_own_fault && race_drop_out(error)) && session_claim(&run->asked, &run->ready, NULL);
}

int session_run(const request *asked, const session_plan *plan) {
    attempt run = {.asked = *asked};
    session *ready = &run.ready;
    zs_error error;
    bool done = load_scene(asked, ready, &error) && spares_inputs(asked, ready->model, &error) &&
                do_work(&run, plan, &error);
    bool answers = done || answers_with_failure(&run, &error);
    int status = done || !answers ? EXIT_SUCCESS : console_failure(&error);
    if (run.side == RACE_GPU) {
        // A GPU that cannot be opened has done all that it can, as has one that lost.
        bool cut_short = !done && ready->device && error.status != ZS_CANCELLED;
        race_leave(status, cut_short, ready->solid, ready->device);
    }
    zs_solid_destroy(ready->solid);
    zs_device_close(ready->device);
    zs_model_destroy(ready->model);
    console_erase_progress();
    return answers || race_await_gpu(&status) ? status : console_failure(&error);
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
