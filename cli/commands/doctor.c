#include <stdio.h>
#include <stdlib.h>

#include "cli/console.h"
#include "cli/request.h"
#include "cli/viewer_module.h"
#include "engine/base/json.h"

// `findings` is the JSON object to add to, or NULL to print a line.
static void report(void *findings, const char *name, bool found, const char *text) {
    if (findings) {
        cJSON *finding = cJSON_AddObjectToObject(findings, name);
        cJSON_AddBoolToObject(finding, "found", found);
        zs_json_add_string(finding, "text", text);
    } else {
        printf("%-8s %-8s %s\n", name, found ? "ok" : "missing", text);
    }
}

static void report_choice(cJSON *findings) {
    zs_error error;
    zs_device *device = zs_device_open(NULL, &error);
    if (!device) {
        report(findings, "backend", false, error.message);
        return;
    }
    zs_device_info info = {.size = sizeof info};
    zs_device_describe(device, &info);
    char text[2048];
    snprintf(text, sizeof text, "%s (%s)%s%s", info.backend, info.name,
             info.fallback ? ", as " : "", info.fallback ? info.fallback : "");
    report(findings, "backend", true, text);
    zs_device_close(device);
}

static void report_gl(cJSON *findings) {
    char text[512];
    zs_error error;
    bool found = viewer_module_probe(text, sizeof text, &error);
    report(findings, "GL", found, found ? text : error.message);
}

static bool fill_cache(cJSON *findings) {
    zs_error error;
    zs_device_options options = {.size = sizeof options, .backend = "cuda"};
    fflush(stdout);
    zs_device *device = zs_device_open(&options, &error);
    bool filled = device && zs_device_fill_cache(device, &console_listener, &error);
    zs_device_close(device);
    console_erase_progress();
    report(findings, "kernels", filled,
           filled ? "the shared ones are in the cache" : error.message);
    return filled;
}

int command_doctor(const request *asked) {
    cJSON *findings = asked->json ? cJSON_CreateObject() : NULL;
    report(findings, "zeroset", true, zs_version());
    zs_diagnose(report, findings);
    report_gl(findings);
    report_choice(findings);
    bool done = !asked->fill_cache || fill_cache(findings);
    if (findings) {
        console_print_json(findings);
    }
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
