// Pictures in an inspection's colours. Rays find the surface in each pixel, and it is measured
// there. Nothing casts a shadow, which would hide the colours.
#include <stdlib.h>

#include "engine/model/arithmetic/portable.h"
#include "library/inspection.h"
#include "runtime/kernels/raycast/lighting.h"

// In pixels from the centre: a rotated grid, which smooths level and upright edges best.
static const float OFFSETS[ZS_INSPECTION_SAMPLES][2] = {
    {0, 0}, {0.125f, 0.375f}, {-0.125f, -0.375f}, {0.375f, -0.125f}, {-0.375f, 0.125f}};

// A cut is grey, since its usual orange is on the scales.
static const uint8_t CUT_COLOR[4] = {150, 154, 162, 255};

// In cells. A ray that stops this near the section plane has stopped on it.
static const double CUT_SLACK = 0.02;

// Levels in 255. Only a pixel that differs more from a neighbour is measured more than once.
static const int EDGE_CONTRAST = 12;

typedef struct painter {
    const zs_inspector *inspector;
    zs_view view; // Shifted for the sample in hand.
    int sample;
    zs_pixel *pixels;
    zs_pixel *traced;
    bool *is_edge;
    zs_finding *findings;
    size_t *places; // The pixel of each finding.
    size_t waiting;
} painter;

static zs_camera shifted(zs_camera camera, const float offset[2]) {
    for (int axis = 0; axis < 3; axis++) {
        float sideways = offset[0] * camera.right[axis] + offset[1] * camera.up[axis];
        camera.eye[axis] += sideways * camera.pixel_size;
        camera.forward[axis] += sideways * camera.pixel_growth;
    }
    return camera;
}

// Unlike zs_camera_unproject, this is exact for a shifted camera, whose axes are not square.
static zs_vector point_of(const zs_camera *camera, size_t place, double depth) {
    size_t row = place / (size_t)camera->width;
    double x = (double)(place % (size_t)camera->width) + 0.5 - camera->width / 2.0;
    double y = camera->height / 2.0 - (double)row - 0.5;
    zs_vector forward = zs_vector_load(camera->forward, 0);
    zs_vector sideways = zs_vector_along(zs_vector_scale(zs_vector_load(camera->right, 0), x),
                                         zs_vector_load(camera->up, 0), y);
    zs_vector heading = zs_vector_along(forward, sideways, camera->pixel_growth);
    return zs_vector_along(
        zs_vector_along(zs_vector_load(camera->eye, 0), sideways, camera->pixel_size), heading,
        depth / zs_vector_dot(heading, forward));
}

// Keeps the pixel the mean of its samples so far.
static void add_sample(const painter *self, size_t place, const float levels[4]) {
    uint8_t *mean = self->pixels[place].color;
    for (int channel = 0; channel < 4; channel++) {
        float sum = (float)(mean[channel] * self->sample) + 255 * levels[channel];
        mean[channel] = (uint8_t)lroundf(sum / (float)(self->sample + 1));
    }
}

static void add_lit(const painter *self, size_t place, const uint8_t color[4], zs_vector normal) {
    const zs_camera *camera = &self->view.camera;
    float x = (float)zs_vector_dot(normal, zs_vector_load(camera->right, 0));
    float y = (float)zs_vector_dot(normal, zs_vector_load(camera->up, 0));
    float z = -(float)zs_vector_dot(normal, zs_vector_load(camera->forward, 0));
    float levels[4] = {[3] = 1};
    for (int channel = 0; channel < 3; channel++) {
        float albedo = zs_srgb_decode((float)color[channel] / 255);
        float lit = zs_lighting_shade(albedo, (float)(1 - channel), x, y, z, 1, 1);
        levels[channel] = zs_srgb_encode(lit + ZS_INSPECTION_UNLIT * (albedo - lit));
    }
    add_sample(self, place, levels);
}

static bool paint_waiting(painter *self, zs_error *error) {
    if (!zs_inspector_measure(self->inspector, self->findings, self->waiting, error)) {
        return false;
    }
    for (size_t i = 0; i < self->waiting; i++) {
        uint8_t color[4];
        zs_inspector_color(self->inspector, self->findings[i].value, color);
        add_lit(self, self->places[i], color, self->findings[i].normal);
    }
    self->waiting = 0;
    return true;
}

static bool paint_pixel(painter *self, size_t place, zs_error *error) {
    float depth = self->traced[place].depth;
    if (self->sample == 0) {
        self->pixels[place] = (zs_pixel){.depth = depth};
    }
    if (depth >= ZS_NO_DEPTH) {
        add_sample(self, place, (float[4]){0});
        return true;
    }
    zs_vector point = point_of(&self->view.camera, place, depth);
    zs_vector across = zs_vector_load(self->view.section.normal, 0);
    double below_cut = self->view.section.offset - zs_vector_dot(across, point);
    if (zs_vector_length(across) > 0 && below_cut < CUT_SLACK * self->inspector->task->grid.cell) {
        add_lit(self, place, CUT_COLOR, across);
        return true;
    }
    self->findings[self->waiting].point = point;
    self->places[self->waiting++] = place;
    return self->waiting < ZS_INSPECTION_BATCH || paint_waiting(self, error);
}

static void mark_if_edge(const painter *self, size_t a, size_t b) {
    for (int channel = 0; channel < 4; channel++) {
        if (abs(self->pixels[a].color[channel] - self->pixels[b].color[channel]) > EDGE_CONTRAST) {
            self->is_edge[a] = self->is_edge[b] = true;
        }
    }
}

static bool take_sample(painter *self, zs_error *error) {
    zs_task *task = self->inspector->task;
    zs_trace_job rays = {task->solid->whole, &task->grid, self->view, 0, 1, &task->progress};
    size_t width = (size_t)self->view.camera.width;
    size_t count = width * (size_t)self->view.camera.height;
    bool done = zs_tracer_sample(task->solid->device->tracer, &rays, self->traced, error);
    for (size_t place = 0; done && place < count; place++) {
        done = (self->sample > 0 && !self->is_edge[place]) || paint_pixel(self, place, error);
    }
    done = done && paint_waiting(self, error);
    for (size_t place = 0; done && self->sample == 0 && place < count; place++) {
        mark_if_edge(self, place, place % width > 0 ? place - 1 : place);
        mark_if_edge(self, place, place >= width ? place - width : place);
    }
    return done;
}

bool zs_inspector_trace(const zs_inspector *self, const zs_view *view, int samples,
                        zs_pixel *pixels, zs_error *error) {
    size_t count = (size_t)view->camera.width * (size_t)view->camera.height;
    painter work = {self,
                    *view,
                    .pixels = pixels,
                    .traced = malloc(count * sizeof *work.traced),
                    .is_edge = calloc(count, sizeof *work.is_edge),
                    .findings = malloc(ZS_INSPECTION_BATCH * sizeof *work.findings),
                    .places = malloc(ZS_INSPECTION_BATCH * sizeof *work.places)};
    bool done = work.traced && work.is_edge && work.findings && work.places
                    ? zs_device_tracer(self->task->solid->device, error) != NULL
                    : zs_fail_memory(error);
    work.view.floor = INFINITY; // Above the eye, so that no ray is spent on its shadow.
    for (; done && work.sample < samples; work.sample++) {
        work.view.camera = shifted(view->camera, OFFSETS[work.sample]);
        done = take_sample(&work, error);
    }
    free(work.traced);
    free(work.is_edge);
    free(work.findings);
    free(work.places);
    return done;
}
