#include "viewer/window/events.h"

#include <math.h>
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

static void add_time(cJSON *object, const char *name, double milliseconds) {
    cJSON_AddNumberToObject(object, name, round(milliseconds * 1000) / 1000);
}

static void add_parameters(cJSON *object, const zs_scene *scene) {
    for (size_t i = 0; i < scene->parameter_count; i++) {
        const zs_parameter *parameter = &scene->parameters[i];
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
    cJSON *event = begin(self, "mesh");
    zs_json_add_string(event, "scene", shown->source->source.path);
    add_parameters(cJSON_AddObjectToObject(event, "parameters"), shown->source->scene);
    cJSON_AddNumberToObject(event, "triangles", (double)shown->summary.triangles);
    cJSON_AddNumberToObject(event, "resolution", grid_resolution(&shown->grid));
    cJSON_AddBoolToObject(event, "draft", shown->draft);
    zs_json_add_string(event, "device", self->device.name);
    cJSON_AddBoolToObject(event, "in_place", shown->in_place);
    cJSON_AddNumberToObject(event, "downloaded_bytes", (double)shown->downloaded_bytes);
    cJSON_AddNumberToObject(event, "kernels_compiled", shown->kernels_compiled);
    cJSON *times = cJSON_AddObjectToObject(event, "ms");
    add_time(times, "scene", shown->first ? shown->source->scene_ms : 0);
    add_time(times, "bounds", shown->first ? shown->source->bounds_ms : 0);
    add_time(times, "codegen", shown->field_ms);
    add_time(times, "mesh", shown->summary.mesh_ms + shown->summary.normals_ms);
    add_time(times, "finish", shown->finish_ms);
    add_time(times, "color", shown->color_ms);
    add_time(times, "upload", shown->upload_ms);
    add_time(times, "draw", self->painter.times.triangles_ms);
    add_time(times, "occlusion", self->painter.times.occlusion_ms);
    add_time(times, "total", self->finished_at - shown->asked_at);
    add_time(times, "present", zs_milliseconds() - self->finished_at);
    print(event);
}

void event_rays(const app *self) {
    cJSON *event = begin(self, "rays");
    cJSON_AddNumberToObject(event, "samples", self->rays.samples);
    cJSON_AddBoolToObject(event, "final", self->rays.final);
    zs_json_add_string(event, "evaluator", self->rays.generated ? "compiled" : "interpreted");
    cJSON_AddNumberToObject(event, "downloaded_bytes", (double)self->rays.downloaded_bytes);
    add_time(event, "first_ms", self->rays.first_ms);
    print(event);
}

void event_section(const app *self) {
    cJSON *event = begin(self, "section");
    zs_json_add_string(event, "axis", (char[]){"xyz"[self->section->plane.axis], '\0'});
    cJSON_AddNumberToObject(event, "position", self->section->plane.position);
    cJSON_AddBoolToObject(event, "draft", self->section_is_draft);
    print(event);
}

void event_pick(const app *self) {
    const zs_node *node = app_selected_node(self);
    if (!node) {
        return;
    }
    cJSON *event = begin(self, "pick");
    zs_json_add_string(event, "node", node_name(node));
    zs_json_add_string(event, "file", node->source.file ? node->source.file : "");
    cJSON_AddNumberToObject(event, "line", node->source.line);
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
