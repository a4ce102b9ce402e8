#include "viewer/picture/render.h"

#include <math.h>
#include <stdlib.h>

#include "engine/io/png_file.h"
#include "engine/model/arithmetic/portable.h"
#include "library/task.h"
#include "runtime/host/trace.h"
#include "runtime/kernels/raycast/lighting.h"

enum {
    MOST_MESH_BYTES = 1 << 30
};

// sRGB at the top and at the bottom.
static const float BACKDROP[2][3] = {{246, 247, 249}, {222, 225, 231}};

typedef struct picture {
    const zs_render_options *options;
    zs_task task;
    zs_trace_job rays;
    zs_pixel *pixels;
    zs_render_outcome *outcome;
} picture;

// A mesh tells where the solid really lies within bounds that may be far too large. Without one,
// those bounds must do.
static zs_box find_extent(picture *self, zs_tracer *tracer) {
    const zs_solid *solid = self->task.solid;
    zs_mesh_options options = {.memory_limit = MOST_MESH_BYTES, .progress = &self->task.progress};
    zs_mesh_summary summary;
    zs_box extent;
    if (zs_field_mesh(solid->whole, &self->task.grid, &options, &summary, NULL) &&
        summary.triangles > 0) {
        zs_mesh mesh = zs_backend_peek_mesh(solid->device->backend);
        if (zs_tracer_measure(tracer, &mesh, &extent, NULL)) {
            return extent;
        }
    }
    return self->task.grid.bounds;
}

static zs_view compose(zs_box extent, const zs_render_options *options) {
    zs_orbit orbit = options->orbit;
    zs_orbit_frame(&orbit, &extent, (float)options->width / (float)options->height);
    zs_camera camera = zs_orbit_camera(&orbit, options->width, options->height);
    camera.pixel_size /=
        options->zoom; // A narrower field of view, so that the eye stays outside the solid.
    camera.pixel_growth /= options->zoom;
    return zs_view_of(&camera, &extent);
}

static bool report_overall(void *user, const char *stage, double fraction) {
    (void)stage;
    const picture *self = user;
    double done = self->rays.done + fraction * self->rays.count;
    return zs_progress_report(&self->task.progress, "tracing", done / self->outcome->samples, NULL);
}

// A few samples a call keep a GPU's launches short, and let it be cancelled.
static bool take_samples(picture *self, zs_tracer *tracer, zs_error *error) {
    const int most_in_call = 8;
    zs_progress progress = {report_overall, self};
    zs_trace_job *rays = &self->rays;
    rays->progress = &progress;
    double start = zs_milliseconds();
    bool taken = true;
    for (; taken && rays->done < self->outcome->samples; rays->done += rays->count) {
        int left = self->outcome->samples - rays->done;
        rays->count = rays->done == 0 ? 1 : (int)fmin(left, most_in_call);
        taken = zs_tracer_sample(tracer, rays, self->pixels, error);
        if (rays->done == 0) {
            self->outcome->first_sample_ms = zs_milliseconds() - start;
        }
    }
    rays->progress = NULL;
    self->outcome->trace_ms = zs_milliseconds() - start;
    return taken;
}

static void put_pixel(zs_pixel pixel, bool transparent, float down, uint8_t *bytes) {
    float alpha = (float)pixel.color[3] / 255;
    for (int channel = 0; channel < 3; channel++) {
        float level = pixel.color[channel];
        float backdrop = BACKDROP[0][channel] * (1 - down) + BACKDROP[1][channel] * down;
        level = transparent ? level / fmaxf(alpha, 1e-3f) : level + (1 - alpha) * backdrop;
        bytes[channel] = (uint8_t)lroundf(fminf(level, 255));
    }
    if (transparent) {
        bytes[3] = pixel.color[3];
    }
}

// Packs the pixels in their own storage, since each shrinks.
static bool write_picture(picture *self, const char *path, zs_error *error) {
    const zs_render_options *options = self->options;
    int channels = options->transparent ? 4 : 3;
    uint8_t *bytes = (uint8_t *)self->pixels;
    bool shows_solid = false;
    double start = zs_milliseconds();
    for (size_t y = 0, i = 0; y < (size_t)options->height; y++) {
        for (int x = 0; x < options->width; x++, i++) {
            shows_solid |= self->pixels[i].depth < ZS_NO_DEPTH;
            put_pixel(self->pixels[i], options->transparent, (float)y / (float)options->height,
                      bytes + i * (size_t)channels);
        }
    }
    if (!shows_solid) {
        return zs_fail(error, "nothing to see: the solid is empty, outside the bounds or the view, "
                              "or thinner than half a cell");
    }
    bool written = zs_png_write(path, bytes, options->width, options->height, channels, error);
    self->outcome->write_ms = zs_milliseconds() - start;
    return written;
}

bool zs_render(zs_solid *solid, const zs_job *job, const zs_render_options *options,
               const char *path, zs_render_outcome *outcome, zs_error *error) {
    zs_backend *backend = solid->device->backend;
    picture self = {.options = options, .outcome = outcome};
    *outcome = (zs_render_outcome){
        .samples = options->samples > 0 ? options->samples : zs_tracer_ample_samples(backend)};
    double start = zs_milliseconds();
    if (!zs_task_begin(&self.task, solid, job, error)) {
        return false;
    }
    self.pixels = calloc((size_t)options->width * (size_t)options->height, sizeof *self.pixels);
    if (!self.pixels) {
        return zs_fail_memory(error);
    }
    zs_tracer *tracer = zs_tracer_create(backend, error);
    if (tracer) {
        zs_view view = compose(find_extent(&self, tracer), options);
        self.rays = (zs_trace_job){solid->whole, &self.task.grid, .view = view};
    }
    outcome->prepare_ms = zs_milliseconds() - start;
    bool done = tracer && take_samples(&self, tracer, error) && write_picture(&self, path, error);
    zs_tracer_destroy(tracer);
    free(self.pixels);
    return done;
}
