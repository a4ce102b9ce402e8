#include "viewer/window/events.h"

#include <stdio.h>

#include "engine/base/json.h"

// NULL without --json. Nothing is added to NULL, so the callers need not ask.
static cJSON *begin(const app *self, const char *name) {
    cJSON *event = self->options->json ? cJSON_CreateObject() : NULL;
    zs_json_add_string(event, "event", name);
    return event;
}

static void print(cJSON *event) {
    char *line = cJSON_PrintUnformatted(event);
    if (line) {
        puts(line);
        fflush(stdout);
    }
    cJSON_free(line);
    cJSON_Delete(event);
}

static void add_parameters(cJSON *object, const zs_model *scene) {
    const zs_parameter *parameter = NULL;
    for (size_t i = 0; (parameter = zs_model_parameter(scene, i)); i++) {
        if (parameter->type == ZS_PARAMETER_STRING) {
            zs_json_add_string(object, parameter->name, parameter->value.string);
        } else if (parameter->type == ZS_PARAMETER_BOOLEAN) {
            zs_json_add(object, parameter->name, cJSON_CreateBool(parameter->value.number != 0));
        } else {
            zs_json_add(object, parameter->name, cJSON_CreateNumber(parameter->value.number));
        }
    }
}

void event_mesh(const app *self) {
    const mesh_results *shown = &self->shown;
    const zs_outcome *outcome = &shown->outcome;
    cJSON *event = begin(self, "mesh");
    zs_json_add_string(event, "scene", shown->source->source.path);
    add_parameters(cJSON_AddObjectToObject(event, "parameters"), shown->source->whole);
    zs_json_add_count(event, "triangles", outcome->triangles);
    zs_json_add_count(event, "resolution", outcome->resolution);
    cJSON_AddBoolToObject(event, "draft", shown->preview);
    zs_json_add_string(event, "device", self->device.name);
    cJSON_AddBoolToObject(event, "in_place", self->device.in_place);
    zs_json_add_count(event, "downloaded_bytes", shown->downloaded_bytes);
    zs_json_add_count(event, "kernels_compiled", shown->kernels_compiled);
    cJSON *times = cJSON_AddObjectToObject(event, "ms");
    zs_json_add_time(times, "scene", shown->first ? shown->source->scene_ms : 0);
    zs_json_add_time(times, "bounds", shown->first ? shown->source->bounds_ms : 0);
    zs_json_add_time(times, "codegen", shown->codegen_ms);
    zs_json_add_time(times, "mesh", outcome->mesh_ms + outcome->normals_ms);
    zs_json_add_time(times, "finish", outcome->finish_ms - outcome->color_ms);
    zs_json_add_time(times, "color", outcome->color_ms);
    zs_json_add_time(times, "upload", outcome->download_ms);
    zs_json_add_time(times, "draw", self->renderer.times.triangles_ms);
    zs_json_add_time(times, "occlusion", self->renderer.times.occlusion_ms);
    zs_json_add_time(times, "total", self->finished_at - shown->asked_at);
    zs_json_add_time(times, "present", zs_milliseconds() - self->finished_at);
    print(event);
}

void event_rays(const app *self) {
    cJSON *event = begin(self, "rays");
    cJSON_AddNumberToObject(event, "samples", self->rays.samples);
    cJSON_AddBoolToObject(event, "final", self->rays.final);
    zs_json_add_string(event, "evaluator", self->rays.generated ? "compiled" : "interpreted");
    zs_json_add_count(event, "downloaded_bytes", self->rays.downloaded_bytes);
    zs_json_add_time(event, "first_ms", self->rays.first_ms);
    print(event);
}

void event_section(const app *self) {
    cJSON *event = begin(self, "section");
    zs_json_add_string(event, "axis", (char[]){"xyz"[self->section->plane.axis], '\0'});
    cJSON_AddNumberToObject(event, "position", self->section->plane.position);
    cJSON_AddBoolToObject(event, "draft", self->section_is_preview);
    print(event);
}

void event_pick(const app *self) {
    const zs_node *node = app_selected_node(self);
    if (!node) {
        return;
    }
    zs_node_info info = node_describe(node);
    cJSON *event = begin(self, "pick");
    zs_json_add_string(event, "node", node_name(node));
    zs_json_add_string(event, "file", info.file ? info.file : "");
    cJSON_AddNumberToObject(event, "line", info.line);
    print(event);
}

void event_view(const app *self) {
    cJSON *event = begin(self, "view");
    cJSON_AddNumberToObject(event, "azimuth", self->orbit.azimuth);
    cJSON_AddNumberToObject(event, "elevation", self->orbit.elevation);
    cJSON_AddNumberToObject(event, "distance", self->orbit.distance);
    print(event);
}

void event_file(const app *self, const char *name, const char *path) {
    cJSON *event = begin(self, name);
    zs_json_add_string(event, "path", path);
    print(event);
}

void event_error(const app *self, const zs_error *error) {
    cJSON *event = begin(self, "error");
    zs_json_add_string(event, "message", error->message);
    print(event);
}
