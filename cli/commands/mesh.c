// The commands that write a mesh: export and mesh.
#include <inttypes.h>
#include <string.h>

#include "cli/console.h"
#include "cli/session.h"

static void print_outcome(const request *asked, const session *ready, const zs_outcome *outcome) {
    zs_solid_info solid = {.size = sizeof solid};
    zs_solid_describe(ready->solid, &solid);
    cJSON *result = cJSON_CreateObject();
    session_describe(ready, result);
    session_describe_outcome(outcome, result);
    zs_json_add_count(result, "pieces", outcome->pieces);
    zs_json_add_count(result, "crumbs", outcome->crumbs);
    if (asked->job.adaptive || asked->job.tolerance > 0) {
        cJSON_AddNumberToObject(result, "tolerance", outcome->tolerance);
        cJSON_AddNumberToObject(result, "deviation", outcome->deviation);
        zs_json_add_numbers(result, "farthest", outcome->farthest, 3);
        cJSON_AddBoolToObject(result, "met", outcome->met);
    }
    cJSON_AddItemToObject(result, "warnings", console_warnings());
    cJSON *times = cJSON_AddObjectToObject(result, "ms");
    zs_json_add_time(times, "scene", ready->scene_ms);
    zs_json_add_time(times, "codegen", solid.codegen_ms);
    zs_json_add_time(times, "compile", solid.compile_ms);
    zs_json_add_time(times, "mesh", outcome->mesh_ms);
    zs_json_add_time(times, "normals", outcome->normals_ms);
    zs_json_add_time(times, "download", outcome->download_ms);
    zs_json_add_time(times, "finish", outcome->finish_ms);
    zs_json_add_time(times, "write", outcome->write_ms);
    console_print_json(result);
}

static bool write_mesh(const request *asked, session *ready, zs_error *error) {
    zs_outcome outcome = {.size = sizeof outcome};
    console_defer_interrupts();
    if (!zs_solid_export(ready->solid, &asked->job, asked->output, asked->format, &outcome,
                         error)) {
        return false;
    }
    if (asked->job.adaptive) {
        console_note("wrote %" PRIu64 " triangles to %s, %s a tolerance of %.4g mm",
                     outcome.triangles, asked->output, outcome.met ? "within" : "missing",
                     outcome.tolerance);
    } else {
        console_note("wrote %" PRIu64 " triangles to %s, with cells of %.4g mm", outcome.triangles,
                     asked->output, outcome.cell);
    }
    if (asked->json) {
        print_outcome(asked, ready, &outcome);
    }
    return true;
}

static int run(const char *name, const request *asked) {
    if (!asked->output) {
        return console_usage(name, "%s needs -o FILE", name);
    }
    bool to_pipe = strcmp(asked->output, "-") == 0;
    if (to_pipe && !asked->format) {
        return console_usage(name, "-o - needs --format");
    }
    if (to_pipe && asked->json) {
        return console_usage(name, "-o - and --json cannot share standard output");
    }
    zs_error error;
    if (!zs_export_accepts(asked->output, asked->format, &error)) {
        return console_usage(name, "%s", error.message);
    }
    return session_run(asked, &(session_plan){name, .work = write_mesh});
}

int command_export(const request *asked) {
    request adaptive = *asked;
    adaptive.job.adaptive = true;
    return run("export", &adaptive);
}

int command_mesh(const request *asked) {
    return run("mesh", asked);
}
