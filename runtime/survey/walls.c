// Measures walls by walking in from the surface, along its normal, to where the solid ends.
#include <stdlib.h>

#include "survey/scatter.h"
#include "zeroset/survey.h"

enum {
    LANDING_STEPS = 6,
    MOST_STEPS = 48,
    CLOSING_ROUNDS = 6,
    CLOSING_POINTS = 64,
};

static const double parallel_cosine = 0.966; // Of 15 degrees.

// In cells.
static const double edge_width = 4;     // Nearer to where its faces meet, a wedge is no wall.
static const double first_depth = 0.02; // Anything thinner is taken for a mere sheet of zeros.
static const double on_surface = 0.002;

typedef struct ray {
    zs_vector origin;
    zs_vector normal;
    double depth;
    double deepest_inside;
    double shallowest_outside;
} ray;

typedef struct search {
    const zs_probe *probe;
    double cell;
    double reach;
    zs_readings readings;
    ZS_ARRAY(ray) rays; // One for each reading.
    zs_wall *wall;
    zs_vector entry; // Where the thinnest wall was entered.
} search;

// Walks the readings' points onto the surface, and starts a ray from each that arrives.
static bool land(search *work, zs_error *error) {
    zs_readings *readings = &work->readings;
    work->rays.count = 0;
    for (int step = 0; step < LANDING_STEPS && readings->count > 0; step++) {
        if (!zs_probe_read(work->probe, readings->items, readings->count, error)) {
            return false;
        }
        size_t going = 0;
        for (size_t i = 0; i < readings->count; i++) {
            zs_reading reading = readings->items[i];
            if (fabsf(reading.distance) <= on_surface * work->cell) {
                ray landed = {zs_reading_foot(&reading), zs_reading_normal(&reading),
                              first_depth * work->cell, 0, INFINITY};
                if (!zs_array_push(&work->rays, landed)) {
                    return zs_fail_memory(error);
                }
            } else if (isfinite(reading.distance)) {
                zs_vector_store(readings->items[going++].point, 0, zs_reading_foot(&reading));
            }
        }
        readings->count = going;
    }
    return true;
}

static void record(search *work, const ray *through, double thickness) {
    if (thickness < work->reach) {
        zs_vector middle = zs_vector_along(through->origin, through->normal, -thickness / 2);
        *work->wall = (zs_wall){thickness, {middle.x, middle.y, middle.z}};
        work->entry = through->origin;
        work->reach = thickness;
    }
}

// Returns whether the ray goes on.
static bool advance(search *work, ray *walk, const zs_reading *reading) {
    bool inside = reading->distance < 0;
    *(inside ? &walk->deepest_inside : &walk->shallowest_outside) = walk->depth;
    if (walk->deepest_inside == 0 || walk->deepest_inside >= work->reach) {
        return false;
    }
    double opposition = -zs_vector_dot(zs_reading_normal(reading), walk->normal);
    double to_exit = -reading->distance / opposition;
    if (fabsf(reading->distance) <= on_surface * work->cell) {
        double taper = sqrt(fmax(1 - opposition * opposition, 0));
        if (opposition >= parallel_cosine && walk->depth >= taper * edge_width * work->cell) {
            record(work, walk, walk->depth + to_exit);
        }
        return false;
    }
    // The distance may be overstated, so the depth at most doubles.
    double next = opposition > 0.1 ? walk->depth + to_exit : walk->depth + fabsf(reading->distance);
    next = fmin(next, 2 * walk->depth);
    if (!(next > walk->deepest_inside && next < walk->shallowest_outside)) {
        next = (walk->deepest_inside + walk->shallowest_outside) / 2;
    }
    walk->depth = fmin(next, work->reach);
    return true;
}

// Measures the wall under each of the readings' points.
static bool cast_rays(search *work, zs_error *error) {
    if (!land(work, error)) {
        return false;
    }
    for (int step = 0; step < MOST_STEPS && work->rays.count > 0; step++) {
        ray *rays = work->rays.items;
        zs_reading *readings = work->readings.items;
        for (size_t i = 0; i < work->rays.count; i++) {
            zs_vector_store(readings[i].point, 0,
                            zs_vector_along(rays[i].origin, rays[i].normal, -rays[i].depth));
        }
        if (!zs_probe_read(work->probe, readings, work->rays.count, error)) {
            return false;
        }
        size_t going = 0;
        for (size_t i = 0; i < work->rays.count; i++) {
            if (advance(work, &rays[i], &readings[i])) {
                rays[going++] = rays[i];
            }
        }
        work->rays.count = going;
    }
    return true;
}

// Adds to the readings' points, and casts rays from all.
static bool cast_within(search *work, const zs_box *box, size_t count, zs_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!zs_readings_add(&work->readings, zs_box_point(box, zs_scatter(i)))) {
            return zs_fail_memory(error);
        }
    }
    bool done = cast_rays(work, error);
    work->readings.count = 0;
    return done;
}

bool zs_find_thinnest_wall(const zs_probe *probe, const zs_readings *starts, size_t scattered,
                           double reach, zs_wall *wall, zs_error *error) {
    *wall = (zs_wall){.thickness = INFINITY};
    search work = {.probe = probe, .cell = probe->grid->cell, .reach = reach, .wall = wall};
    bool done = true;
    for (size_t i = 0; done && i < starts->count; i++) {
        done = zs_array_push(&work.readings, starts->items[i]) || zs_fail_memory(error);
    }
    zs_box box = zs_grid_caps(probe->grid);
    done = done && cast_within(&work, &box, scattered, error);
    // Then it closes in on the thinnest place.
    for (int round = 0; done && round < CLOSING_ROUNDS && isfinite(wall->thickness); round++) {
        double radius = ldexp(4 * work.cell, -round);
        zs_vector at = work.entry;
        box = (zs_box){{at.x - radius, at.y - radius, at.z - radius},
                       {at.x + radius, at.y + radius, at.z + radius}};
        done = cast_within(&work, &box, CLOSING_POINTS, error);
    }
    free(work.readings.items);
    free(work.rays.items);
    return done;
}
