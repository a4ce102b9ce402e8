#include "viewer/session/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/model/bounds/bounds.h"

bool mesh_settings_copy(mesh_settings *to, const mesh_settings *from) {
    mesh_settings copy = {
        .path = strdup(from->path), .resolution = from->resolution, .sharp = from->sharp};
    if (!copy.path || !settings_copy(&copy.values, &from->values) ||
        !zs_tree_path_copy(&copy.isolated, &from->isolated)) {
        mesh_settings_free(&copy);
        return false;
    }
    mesh_settings_free(to);
    *to = copy;
    return true;
}

void mesh_settings_free(mesh_settings *self) {
    free(self->path);
    settings_free(&self->values);
    free(self->isolated.items);
    *self = (mesh_settings){0};
}

static bool run_scene(model *self, const zs_viewer_options *options,
                      const zs_scene_options *listeners, zs_error *error) {
    zs_scene_options run = *listeners;
    run.settings = (const char *const *)self->source.values.items;
    run.setting_count = self->source.values.count;
    run.ignore_unfit_settings = true; // An edit may have removed or narrowed a parameter.
    run.folders = options->load.folders;
    run.folder_count = options->load.folder_count;
    run.limits = (zs_limits){.script_seconds = options->load.time_limit,
                             .script_memory = options->load.memory_limit,
                             .tree_nodes = options->load.node_limit,
                             .file_size = options->load.file_limit};
    double start = zs_milliseconds();
    self->scene = zs_scene_load(self->source.path, &run, error);
    self->scene_ms = zs_milliseconds() - start;
    return self->scene;
}

static bool choose_shape(model *self, zs_error *error) {
    zs_tree_path *isolated = &self->source.isolated;
    if (!zs_tree_path_follow(self->scene->shape, isolated)) {
        isolated->count = 0;
    }
    self->seen = *self->scene;
    self->handle.scene = &self->seen;
    if (isolated->count > 0) {
        self->seen.shape =
            zs_tree_path_isolate(self->scene->tree, self->scene->shape, isolated, error);
        self->isolated = (zs_part){"isolated", self->seen.shape};
        self->seen.parts = &self->isolated;
        self->seen.part_count = 1;
    }
    return self->seen.shape;
}

static bool find_bounds(model *self, zs_error *error) {
    zs_grid_request *request = &self->request;
    if (self->job.bounds || self->scene->has_bounds) {
        request->bounds = self->job.bounds ? *self->job.bounds : self->scene->bounds;
        return true;
    }
    request->holds_solid = zs_shape_bounds(self->seen.shape, &request->bounds, error);
    if (request->holds_solid || self->source.isolated.count == 0) {
        return request->holds_solid;
    }
    // An endless node alone, such as a lattice, is shown where the whole lies.
    self->job.bounds = &request->bounds;
    return zs_shape_bounds(self->scene->shape, &request->bounds, error);
}

static bool plan_grid(model *self, const zs_viewer_options *options, zs_error *error) {
    zs_job *job = &self->job;
    *job = options->job;
    job->sharp = self->source.sharp;
    if (self->source.resolution > 0) {
        job->resolution = (uint32_t)self->source.resolution;
        job->cell = 0;
    } else if (job->resolution == 0 && job->cell == 0) {
        job->cell = self->scene->cell;
    }
    self->request = (zs_grid_request){
        .resolution = (int)job->resolution, .cell = job->cell, .limit = (int)job->grid_limit};
    double start = zs_milliseconds();
    bool found = find_bounds(self, error);
    self->bounds_ms = zs_milliseconds() - start;
    return found && zs_grid_plan(&self->request, &self->grid, error);
}

model *model_load(const mesh_settings *source, const zs_viewer_options *options,
                  const zs_scene_options *listeners, zs_error *error) {
    model *self = calloc(1, sizeof *self);
    if (!self || !mesh_settings_copy(&self->source, source)) {
        free(self);
        zs_fail_memory(error);
        return NULL;
    }
    atomic_init(&self->holders, 1);
    if (!run_scene(self, options, listeners, error) || !choose_shape(self, error) ||
        !plan_grid(self, options, error)) {
        model_release(self);
        return NULL;
    }
    return self;
}

model *model_hold(model *self) {
    atomic_fetch_add(&self->holders, 1);
    return self;
}

void model_release(model *self) {
    if (self && atomic_fetch_sub(&self->holders, 1) == 1) {
        zs_scene_destroy(self->scene);
        mesh_settings_free(&self->source);
        free(self);
    }
}

bool parameter_is_default(const zs_parameter *parameter) {
    if (parameter->type == ZS_PARAMETER_STRING) {
        return strcmp(parameter->value.string, parameter->default_value.string) == 0;
    }
    return parameter->value.number == parameter->default_value.number;
}

int grid_resolution(const zs_grid *grid) {
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        longest = fmax(longest, grid->bounds.high[axis] - grid->bounds.low[axis]);
    }
    return (int)lround(longest / grid->cell);
}

zs_grid model_coarse_grid(const model *self, int resolution) {
    zs_grid_request request = self->request;
    request.resolution = resolution;
    request.cell = 0;
    zs_grid coarse;
    bool helps = resolution > 0 && resolution < grid_resolution(&self->grid) &&
                 zs_grid_plan(&request, &coarse, NULL);
    return helps ? coarse : self->grid;
}
