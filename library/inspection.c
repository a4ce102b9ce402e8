// Measures wall thickness, overhang and clearance at points of the surface.
#include "library/inspection.h"

#include <stdlib.h>

#include "runtime/host/measure/ray_lengths.h"

enum {
    LANDING_STEPS = 3, // Of Newton's method. The points are within a cell of the surface already.
};

// In the order of zs_figure. A printer's trouble lies well within each default range.
static const char *const FIGURE_NAMES[] = {"thickness", "overhang", "clearance", NULL};
static const double DEFAULT_RANGES[] = {4, 90, 1};

// In cells. The bed's height is taken from a mesh, whose flat faces are nearer than this.
static const double BED_SLACK = 0.125;

// Stands in for a normal that is not yet known. Few faces lie along it.
static const zs_vector ASKEW = {0.36, 0.48, 0.8};

static bool read_inspection(zs_inspector *self, const zs_inspection *given, zs_error *error) {
    zs_inspection options;
    int figure;
    if (!zs_receive(&options, given, error) ||
        !zs_choose("figure", options.figure, FIGURE_NAMES, &figure, error) ||
        !zs_check_positive("range", options.range, error)) {
        return false;
    }
    bool has_range = options.range > 0 && figure != ZS_FIGURE_OVERHANG;
    *self = (zs_inspector){.figure = figure,
                           .range = has_range ? options.range : DEFAULT_RANGES[figure],
                           .bed = options.bed};
    return true;
}

static bool find_assembly(zs_inspector *self, zs_error *error) {
    zs_solid *solid = self->task->solid;
    const zs_model *whole = solid->model->assembly;
    if ((whole ? whole : solid->model)->scene->part_count < 2) {
        return zs_fail(error, "clearance is between parts, and the model has only one");
    }
    if (whole && !solid->assembly) {
        zs_solid_options options = {sizeof options, .evaluator = "interpreted"};
        solid->assembly = zs_solid_create(solid->device, whole, &options, error);
    }
    self->assembly = whole ? solid->assembly : solid;
    return self->assembly && zs_job_grid(self->assembly->scene, &self->task->job,
                                         &self->assembly->bounds, &self->assembly_grid, error);
}

bool zs_inspector_begin(zs_inspector *self, zs_task *task, const zs_inspection *given,
                        zs_error *error) {
    if (!read_inspection(self, given, error)) {
        return false;
    }
    self->task = task;
    return self->figure != ZS_FIGURE_CLEARANCE || find_assembly(self, error);
}

bool zs_inspection_legend(const zs_inspection *inspection, zs_legend *legend, zs_error *error) {
    zs_inspector inspector;
    if (!read_inspection(&inspector, inspection, error)) {
        return false;
    }
    zs_legend found = zs_inspector_legend(&inspector);
    zs_deliver(legend, &found);
    return true;
}

// Each array has room for all the findings.
typedef struct batch {
    const zs_inspector *inspector;
    zs_finding *findings;
    size_t count;
    zs_reading *readings;
    zs_surface_ray *rays;
    zs_finding **chosen; // Those of the part in hand.
    size_t chosen_count;
} batch;

static bool probe_part(const zs_task *task, size_t part, zs_probe *probe, zs_error *error) {
    *probe = (zs_probe){zs_solid_part(task->solid, part, error), &task->grid, &task->progress,
                        "inspecting", 0};
    return probe->field;
}

// Gives each point to the part whose surface is nearest.
static bool find_parts(batch *self, zs_error *error) {
    const zs_task *task = self->inspector->task;
    size_t part_count = task->solid->scene->part_count;
    for (size_t i = 0; i < self->count; i++) {
        self->findings[i].part = 0;
        self->findings[i].value = INFINITY;
        zs_vector_store(self->readings[i].point, 0, self->findings[i].point);
    }
    for (size_t part = 0; part_count > 1 && part < part_count; part++) {
        zs_probe probe;
        if (!probe_part(task, part, &probe, error) ||
            !zs_probe_read(&probe, self->readings, self->count, error)) {
            return false;
        }
        for (size_t i = 0; i < self->count; i++) {
            if (fabsf(self->readings[i].distance) < self->findings[i].value) {
                self->findings[i].value = fabsf(self->readings[i].distance);
                self->findings[i].part = part;
            }
        }
    }
    return true;
}

// A gradient on the surface itself may be mostly rounding, so each is read from just under it.
static bool land(batch *self, const zs_probe *probe, zs_error *error) {
    double depth = zs_grid_clearance(probe->grid);
    for (int step = 0; step < LANDING_STEPS; step++) {
        for (size_t i = 0; i < self->chosen_count; i++) {
            const zs_finding *found = self->chosen[i];
            bool has_normal = step > 0 && zs_vector_dot(found->normal, found->normal) > 0;
            zs_vector outward = has_normal ? found->normal : ASKEW;
            zs_vector_store(self->readings[i].point, 0,
                            zs_vector_along(found->point, outward, -depth));
        }
        if (!zs_probe_read(probe, self->readings, self->chosen_count, error)) {
            return false;
        }
        for (size_t i = 0; i < self->chosen_count; i++) {
            const zs_reading *reading = &self->readings[i];
            self->chosen[i]->normal = zs_reading_normal(reading);
            if (fabsf(reading->distance) < probe->grid->cell) {
                self->chosen[i]->point = zs_reading_foot(reading);
            }
        }
    }
    return true;
}

static double overhang_of(const zs_inspector *self, const zs_finding *found) {
    bool is_on_bed = found->point.z <= self->bed + BED_SLACK * self->task->grid.cell;
    return is_on_bed ? 0 : asin(fmin(fmax(-found->normal.z, 0), 1)) * 180 / M_PI;
}

static bool reach_other_parts(batch *self, size_t own, zs_error *error) {
    const zs_inspector *inspector = self->inspector;
    const zs_placement *placements = inspector->task->solid->model->placements;
    zs_placement placed = placements ? placements[own] : (zs_placement){.part = own};
    zs_vector offset = {placed.offset[0], placed.offset[1], placed.offset[2]};
    for (size_t i = 0; i < self->chosen_count; i++) {
        self->rays[i].origin = zs_vector_subtract(self->rays[i].origin, offset);
    }
    bool done = true;
    for (size_t part = 0; done && part < inspector->assembly->scene->part_count; part++) {
        zs_probe probe = {zs_solid_part(inspector->assembly, part, error),
                          &inspector->assembly_grid, &inspector->task->progress, "inspecting", 0};
        done = probe.field &&
               (part == placed.part ||
                zs_shorten_rays(&probe, ZS_ENTERING, self->rays, self->chosen_count, error));
    }
    return done;
}

static bool measure_lengths(batch *self, size_t part, const zs_probe *probe, zs_error *error) {
    double range = self->inspector->range;
    bool is_inward = self->inspector->figure == ZS_FIGURE_THICKNESS;
    for (size_t i = 0; i < self->chosen_count; i++) {
        const zs_finding *found = self->chosen[i];
        self->rays[i] = (zs_surface_ray){found->point,
                                         zs_vector_scale(found->normal, is_inward ? -1 : 1), range};
    }
    bool done = is_inward
                    ? zs_shorten_rays(probe, ZS_LEAVING, self->rays, self->chosen_count, error)
                    : reach_other_parts(self, part, error);
    for (size_t i = 0; i < self->chosen_count; i++) {
        self->chosen[i]->value = self->rays[i].length < range ? self->rays[i].length : INFINITY;
    }
    return done;
}

static bool measure_part(batch *self, size_t part, zs_error *error) {
    self->chosen_count = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (self->findings[i].part == part) {
            self->chosen[self->chosen_count++] = &self->findings[i];
        }
    }
    zs_probe probe;
    if (!probe_part(self->inspector->task, part, &probe, error) || !land(self, &probe, error)) {
        return false;
    }
    if (self->inspector->figure != ZS_FIGURE_OVERHANG) {
        return measure_lengths(self, part, &probe, error);
    }
    for (size_t i = 0; i < self->chosen_count; i++) {
        self->chosen[i]->value = overhang_of(self->inspector, self->chosen[i]);
    }
    return true;
}

bool zs_inspector_measure(const zs_inspector *self, zs_finding *findings, size_t count,
                          zs_error *error) {
    batch work = {self,
                  findings,
                  count,
                  .readings = malloc((count + 1) * sizeof *work.readings),
                  .rays = malloc((count + 1) * sizeof *work.rays),
                  .chosen = malloc((count + 1) * sizeof *work.chosen)};
    bool done = work.readings && work.rays && work.chosen ? find_parts(&work, error)
                                                          : zs_fail_memory(error);
    for (size_t part = 0; done && part < self->task->solid->scene->part_count; part++) {
        done = measure_part(&work, part, error);
    }
    free(work.readings);
    free(work.rays);
    free(work.chosen);
    return done;
}

bool zs_solid_inspect(zs_solid *solid, const zs_job *job, const zs_inspection *inspection,
                      const float *points, size_t count, float *values, uint8_t *colors,
                      zs_error *error) {
    zs_task task;
    zs_inspector inspector;
    if (!zs_task_begin(&task, solid, job, error) ||
        !zs_inspector_begin(&inspector, &task, inspection, error)) {
        return false;
    }
    zs_finding *findings = malloc(ZS_INSPECTION_BATCH * sizeof *findings);
    bool done = findings || zs_fail_memory(error);
    for (size_t first = 0; done && first < count; first += ZS_INSPECTION_BATCH) {
        size_t size = count - first < ZS_INSPECTION_BATCH ? count - first : ZS_INSPECTION_BATCH;
        for (size_t i = 0; i < size; i++) {
            findings[i].point = zs_vector_load(points, first + i);
        }
        done = zs_inspector_measure(&inspector, findings, size, error);
        for (size_t i = 0; done && values && i < size; i++) {
            values[first + i] = (float)findings[i].value;
        }
        for (size_t i = 0; done && colors && i < size; i++) {
            zs_inspector_color(&inspector, findings[i].value, colors + 4 * (first + i));
        }
    }
    free(findings);
    return done;
}
