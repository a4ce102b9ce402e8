// Solids: their fields and kernels, and their values at points.
#include <stdlib.h>

#include "codegen/source/listing.h"
#include "library/handles.h"
#include "runtime/host/pick.h"

static const char *const evaluator_names[] = {[ZS_EVALUATOR_AUTO] = "auto",
                                              [ZS_EVALUATOR_COMPILED] = "compiled",
                                              [ZS_EVALUATOR_INTERPRETED] = "interpreted",
                                              NULL};

static const char *const spread_names[] = {[ZS_SPREAD_AUTO] = "auto",
                                           [ZS_SPREAD_POINTS] = "points",
                                           [ZS_SPREAD_SUBTREES] = "subtrees",
                                           NULL};

static bool read_options(const zs_solid_options *given, zs_field_options *field, zs_error *error) {
    zs_solid_options options;
    int evaluator;
    int spread;
    if (!zs_receive(&options, given, error) ||
        !zs_choose("evaluator", options.evaluator, evaluator_names, &evaluator, error) ||
        !zs_choose("spread", options.spread, spread_names, &spread, error)) {
        return false;
    }
    *field = (zs_field_options){
        .split = options.split,
        .evaluator = evaluator,
        .spread = spread,
        .streams = options.streams < INT32_MAX ? (int)options.streams : INT32_MAX,
        .no_pruning = options.no_pruning,
        .no_culling = options.no_culling,
        .kernel_folder = options.kernel_folder,
    };
    return true;
}

zs_solid *zs_solid_create(zs_device *device, const zs_model *model, const zs_solid_options *options,
                          zs_error *error) {
    zs_solid *solid = calloc(1, sizeof *solid);
    zs_field **parts = calloc(model->scene->part_count, sizeof *parts);
    if (!solid || !parts) {
        free(solid);
        free(parts);
        zs_fail_memory(error);
        return NULL;
    }
    *solid = (zs_solid){.device = device, .model = model, .scene = model->scene, .parts = parts};
    if (read_options(options, &solid->options, error)) {
        solid->options.memo = model->scene->memo;
        solid->whole =
            zs_field_create(device->backend, model->scene->shape, &solid->options, error);
    }
    if (!solid->whole) {
        zs_solid_destroy(solid);
        return NULL;
    }
    solid->last_used = solid->whole;
    solid->has_edited_kernels = solid->options.kernel_folder != NULL;
    solid->options.kernel_folder = NULL;
    return solid;
}

static void release(zs_solid *solid) {
    if (!solid) {
        return;
    }
    for (size_t part = 0; part < solid->scene->part_count; part++) {
        zs_field_destroy(solid->parts[part]);
    }
    zs_field_destroy(solid->whole);
    free(solid->parts);
    free(solid);
}

void zs_solid_destroy(zs_solid *solid) {
    release(solid ? solid->assembly : NULL);
    release(solid);
}

zs_field *zs_solid_part(zs_solid *solid, size_t part, zs_error *error) {
    if (part == ZS_ALL_PARTS || solid->scene->part_count == 1) {
        return solid->whole;
    }
    if (!solid->parts[part]) {
        solid->parts[part] = zs_field_create(
            solid->device->backend, solid->scene->parts[part].shape, &solid->options, error);
    }
    return solid->parts[part];
}

static void add_costs(zs_solid_info *info, const zs_field *field) {
    if (field) {
        zs_field_info costs = zs_field_describe(field);
        info->kernels_compiled += (uint64_t)costs.kernels_compiled;
        info->kernels_pending += (uint32_t)costs.kernels_pending;
        info->codegen_ms += costs.codegen_ms;
        info->compile_ms += costs.compile_ms;
    }
}

void zs_solid_describe(const zs_solid *solid, zs_solid_info *info) {
    zs_field_info whole = zs_field_describe(solid->whole);
    zs_solid_info found = {.evaluator =
                               evaluator_names[zs_field_describe(solid->last_used).last_ran],
                           .warning = whole.warning,
                           .statements = whole.program->statements.count,
                           .kernels = (uint32_t)whole.program->kernels.count};
    add_costs(&found, solid->whole);
    for (size_t part = 0; part < solid->scene->part_count; part++) {
        add_costs(&found, solid->parts[part]);
    }
    zs_deliver(info, &found);
}

char *zs_solid_kernel(const zs_solid *solid, uint32_t index, zs_kernel_figures *figures,
                      zs_error *error) {
    const zs_program *program = zs_field_describe(solid->whole).program;
    if (index >= program->kernels.count) {
        zs_fail(error, "the solid has no kernel %u", index);
        return NULL;
    }
    zs_kernel_info compiled = zs_field_describe_kernel(solid->whole, index);
    zs_kernel_figures found = {.subtrees = program->kernels.items[index].unit_count,
                               .live_values = program->kernels.items[index].registers,
                               .loaded = compiled.ready,
                               .cached = compiled.cached,
                               .registers = (uint32_t)compiled.registers,
                               .compile_ms = compiled.compile_ms};
    zs_deliver(figures, &found);
    return zs_listing_kernel(program, index, error);
}

bool zs_solid_evaluate(zs_solid *solid, const float *points, size_t count, float *values,
                       float *gradients, zs_error *error) {
    solid->last_used = solid->whole;
    return zs_field_evaluate(solid->whole, points, count, values, gradients, error);
}

bool zs_solid_evaluate_resident(zs_solid *solid, const float *points, size_t count, float *values,
                                float *gradients, zs_error *error) {
    solid->last_used = solid->whole;
    return zs_field_evaluate_resident(solid->whole, points, count, values, gradients, error);
}

// A kernel folder may run a program of another tree, and only 32 bits number the uses of nodes.
bool zs_solid_pick(zs_solid *solid, const double point[3], zs_tree_path *picked, zs_error *error) {
    if (solid->has_edited_kernels || solid->scene->shape->expanded_size == UINT32_MAX) {
        return zs_model_pick(solid->model, NULL, point, picked, error);
    }
    const float rounded[3] = {(float)point[0], (float)point[1], (float)point[2]};
    return zs_field_pick(solid->whole, rounded, picked, error);
}
