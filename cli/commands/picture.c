// The commands that show a scene: render and view.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/session.h"
#include "cli/viewer_module.h"
#include "engine/base/file.h"

enum {
    // What a CPU can afford. A picture must not depend on which back end happens to answer.
    USUAL_SAMPLES = 16
};

// Leaves the size as it is if `text` is NULL.
static bool parse_size(const char *text, int *width, int *height) {
    if (!text) {
        return true;
    }
    char *end;
    long across = strtol(text, &end, 10);
    long down = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    *width = (int)across;
    *height = (int)down;
    return *end == '\0' && across > 0 && down > 0 && across <= ZS_LARGEST_PICTURE &&
           down <= ZS_LARGEST_PICTURE;
}

static bool parse_picture(const request *asked, zs_orbit *orbit, int *width, int *height,
                          zs_error *error) {
    *orbit = zs_orbit_default();
    orbit->orthographic = asked->render.orthographic;
    if (!parse_size(asked->size, width, height)) {
        return zs_fail(error, "--size takes WxH, each from 1 to %d, not \"%s\"", ZS_LARGEST_PICTURE,
                       asked->size);
    }
    return !asked->render.view || zs_orbit_turn_to(orbit, asked->render.view, error);
}

static void print_outcome(const session *ready, const zs_render_outcome *outcome) {
    cJSON *result = cJSON_CreateObject();
    session_describe(ready, result);
    zs_json_add_count(result, "samples", outcome->samples);
    cJSON *times = cJSON_AddObjectToObject(result, "ms");
    zs_json_add_time(times, "scene", ready->scene_ms);
    zs_json_add_time(times, "prepare", outcome->prepare_ms);
    zs_json_add_time(times, "first_sample", outcome->first_sample_ms);
    zs_json_add_time(times, "trace", outcome->trace_ms);
    zs_json_add_time(times, "write", outcome->write_ms);
    console_print_json(result);
}

static bool write_picture(const request *asked, session *ready, zs_error *error) {
    zs_render_outcome outcome = {.size = sizeof outcome};
    console_defer_interrupts();
    if (!zs_solid_render(ready->solid, &asked->job, &asked->render, asked->output, &outcome,
                         error)) {
        return false;
    }
    console_note("wrote %u x %u pixels to %s", outcome.width, outcome.height, asked->output);
    if (asked->json) {
        print_outcome(ready, &outcome);
    }
    return true;
}

static bool write_exploded(const request *asked, session *ready, zs_error *error) {
    session apart = *ready;
    apart.model = zs_model_arrange(ready->model, NULL, asked->explosion, error);
    apart.solid = apart.model ? session_create_solid(&apart, &asked->solid, error) : NULL;
    bool done = apart.solid && write_picture(asked, &apart, error);
    zs_solid_destroy(apart.solid);
    zs_model_destroy(apart.model);
    return done;
}

int command_render(const request *asked) {
    if (!asked->output) {
        return console_usage("render", "render needs -o FILE.png");
    }
    bool to_pipe = strcmp(asked->output, "-") == 0;
    const char *extension = strrchr(asked->output, '.');
    if (to_pipe && asked->json) {
        return console_usage("render", "-o - and --json cannot share standard output");
    }
    if (extension && !strchr(extension, '/') && strcasecmp(extension, ".png") != 0) {
        return console_usage("render", "render writes PNG files, not %s", extension);
    }
    if (asked->render.samples > ZS_MOST_SAMPLES) {
        return console_usage("render", "--samples takes at most %d", ZS_MOST_SAMPLES);
    }
    if (asked->render.zoom != 0 && (asked->render.zoom < 0.01 || asked->render.zoom > 1000)) {
        return console_usage("render", "--zoom takes a number from 0.01 to 1000");
    }
    if (asked->section_at.given && !asked->render.section) {
        return console_usage("render", "--section-at needs --section");
    }
    if (asked->explosion > 0 && asked->solid.kernel_folder) {
        return console_usage("render", "--kernel holds the parts in place, so it cannot --explode");
    }
    const char *figure = asked->render.color_by;
    if (asked->render.color_range > 0 && (!figure || strcmp(figure, "overhang") == 0)) {
        return console_usage("render", "--color-range needs --color-by thickness or clearance");
    }
    zs_orbit orbit;
    int width = 0;
    int height = 0;
    zs_error error;
    if (!parse_picture(asked, &orbit, &width, &height, &error)) {
        return console_usage("render", "%s", error.message);
    }
    request sized = *asked;
    sized.render.width = (uint32_t)width;
    sized.render.height = (uint32_t)height;
    sized.render.section_at = asked->section_at.given ? &asked->section_at.number : NULL;
    bool names_gpu = asked->device.backend && strcmp(asked->device.backend, "cuda") == 0;
    if (asked->render.samples == 0 && !names_gpu) {
        sized.render.samples = USUAL_SAMPLES;
    }
    return session_run(
        &sized,
        &(session_plan){"render", .work = asked->explosion > 0 ? write_exploded : write_picture});
}

// The window offers to start a scene that is not there.
static bool can_be_started(const char *path) {
    return zs_path_has_extension(path, ".lua") && access(path, F_OK) != 0 &&
           zs_output_check(path, NULL);
}

int command_view(const request *asked) {
    zs_viewer_options options = {.path = asked->scenes.items[0],
                                 .load = asked->load,
                                 .device = asked->device,
                                 .solid = asked->solid,
                                 .job = asked->job,
                                 .width = 1440,
                                 .height = 900,
                                 .ui_scale = asked->ui_scale,
                                 .no_interop = asked->no_interop,
                                 .json = asked->json};
    zs_error error;
    if (!parse_picture(asked, &options.orbit, &options.width, &options.height, &error)) {
        return console_usage("view", "%s", error.message);
    }
    if (options.ui_scale != 0 && (options.ui_scale < 0.5 || options.ui_scale > 4)) {
        return console_usage("view", "--ui-scale takes a number from 0.5 to 4");
    }
    if (!can_be_started(options.path) && access(options.path, R_OK) != 0) {
        return console_error("cannot read %s: %s", options.path, strerror(errno));
    }
    if (viewer_module_run(&options, &error)) {
        return EXIT_SUCCESS;
    }
    // With no window to make the offer in, a mistyped name would go unmentioned.
    if (can_be_started(options.path)) {
        console_error("cannot read %s: %s", options.path, strerror(ENOENT));
    }
    return console_failure(&error);
}
