// Sphere tracing (Hart, 1996) by the value over the gradient's length, and then bisection. All the
// rays take each step together, so that the back end reads their points in one batch.
#include "runtime/host/measure/ray_lengths.h"

#include <stdlib.h>

// A face that is more aslant tells little of where the ray crosses it.
static const double LEAST_APPROACH = 0.1;

// The distance may be overstated, so a long step takes only this share of it, or of the ray.
static const double TRUSTED_SHARE = 0.25;

typedef struct walk {
    zs_surface_ray *ray;
    double at;
    double before; // The crossing lies between these two.
    double beyond;
} walk;

// `past` is how far the point lies beyond the surface, and `approach` how fast that grows along
// the ray. Up to `slack` beyond it is taken for rounding.
static double next_step(const walk *self, double past, double approach, double slack, double cell) {
    double least = fmin(cell / 2, TRUSTED_SHARE * self->ray->length);
    if (!isfinite(past)) {
        return least;
    }
    double through = 2 * slack - past;
    double step = fmax(fmin(through, TRUSTED_SHARE * fmax(through, self->ray->length)), least);
    return approach > LEAST_APPROACH ? fmin(step, through / approach) : step;
}

// Returns whether the walk goes on.
static bool advance(walk *self, const zs_reading *reading, double sign, double slack, double cell) {
    double past = sign * reading->distance;
    double approach = sign * zs_vector_dot(zs_reading_normal(reading), self->ray->direction);
    bool has_crossed = past > slack;
    *(has_crossed ? &self->beyond : &self->before) = self->at;
    bool is_near = has_crossed && past <= 4 * slack;
    if (is_near || self->beyond - self->before <= slack) {
        double back = fabs(past) <= 4 * slack && approach > LEAST_APPROACH ? past / approach : 0;
        self->ray->length = fmin(fmax(self->at - back, 0), self->ray->length);
        return false;
    }
    if (isfinite(self->beyond)) {
        self->at = (self->before + self->beyond) / 2;
        return true;
    }
    self->at = fmin(self->at + next_step(self, past, approach, slack, cell), self->ray->length);
    return self->before < self->ray->length;
}

bool zs_shorten_rays(const zs_probe *probe, zs_crossing_kind kind, zs_surface_ray *rays,
                     size_t count, zs_error *error) {
    walk *walks = malloc((count + 1) * sizeof *walks);
    zs_reading *readings = malloc((count + 1) * sizeof *readings);
    bool done = (walks && readings) || zs_fail_memory(error);
    for (size_t i = 0; done && i < count; i++) {
        walks[i] = (walk){&rays[i], .beyond = INFINITY};
    }
    double slack = zs_grid_clearance(probe->grid);
    while (done && count > 0) {
        for (size_t i = 0; i < count; i++) {
            const zs_surface_ray *ray = walks[i].ray;
            zs_vector_store(readings[i].point, 0,
                            zs_vector_along(ray->origin, ray->direction, walks[i].at));
        }
        done = zs_probe_read(probe, readings, count, error);
        size_t going = 0;
        for (size_t i = 0; done && i < count; i++) {
            if (advance(&walks[i], &readings[i], kind == ZS_LEAVING ? 1 : -1, slack,
                        probe->grid->cell)) {
                walks[going++] = walks[i];
            }
        }
        count = going;
    }
    free(walks);
    free(readings);
    return done;
}
