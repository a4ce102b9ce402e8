// Measures walls and gaps by walking from the surface, along its normal, to where the field next
// changes sign. A gap is a wall of the complement, and "inside" below means inside either.
#include <stdlib.h>

#include "runtime/host/measure/measure.h"
#include "runtime/host/measure/scatter.h"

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

enum {
    WALL,
    GAP,
    KINDS,
};

typedef struct ray {
    int kind;
    zs_vector origin;
    zs_vector normal; // It walks against this.
    double depth;
    double deepest_inside;
    double shallowest_outside;
    // It has stepped past a zero of the field, to learn whether the sign changes there. If so, this
    // is the thickness, or INFINITY where the faces make no wall. Otherwise it is NaN.
    double pending;
} ray;

typedef struct thinnest {
    double reach;
    zs_wall wall;
    zs_vector entry; // Where it was entered.
} thinnest;

typedef struct search {
    const zs_probe *probe;
    double cell;
    zs_readings readings;
    ZS_ARRAY(ray) rays;
    thinnest found[KINDS];
} search;

// Starts a ray of each kind. The two take their first steps side by side.
static bool add_rays(search *work, const zs_reading *landed) {
    ray walk = {WALL,
                zs_reading_foot(landed),
                zs_reading_normal(landed),
                .depth = first_depth * work->cell,
                .shallowest_outside = INFINITY,
                .pending = NAN};
    ray opposite = walk;
    opposite.kind = GAP;
    opposite.normal = zs_vector_scale(walk.normal, -1);
    return zs_array_push(&work->rays, walk) && zs_array_push(&work->rays, opposite);
}

// Walks the readings' points onto the surface, and starts rays from each that arrives.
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
                if (!add_rays(work, &reading)) {
                    return zs_fail_memory(error);
                }
            } else if (isfinite(reading.distance)) {
                zs_vector_store(readings->items[going++].point, 0, zs_reading_foot(&reading));
            }
        }
        readings->count = going;
    }
    return zs_array_reserve(readings, work->rays.count + 1) || zs_fail_memory(error);
}

static void record(thinnest *found, const ray *through, double thickness) {
    if (thickness < found->reach) {
        zs_vector middle = zs_vector_along(through->origin, through->normal, -thickness / 2);
        *found =
            (thinnest){thickness, {thickness, {middle.x, middle.y, middle.z}}, through->origin};
    }
}

static bool is_inside(const ray *walk, const zs_reading *reading) {
    return (reading->distance < 0) == (walk->kind == WALL);
}

// Returns whether the ray goes on.
static bool advance(search *work, ray *walk, const zs_reading *reading) {
    thinnest *found = &work->found[walk->kind];
    bool inside = is_inside(walk, reading);
    if (!isnan(walk->pending) && !inside) {
        record(found, walk, walk->pending);
        return false;
    }
    walk->pending = NAN;
    double sign = walk->kind == WALL ? 1 : -1;
    double distance = sign * reading->distance;
    double opposition = -sign * zs_vector_dot(zs_reading_normal(reading), walk->normal);
    double to_exit = -distance / opposition;
    if (fabs(distance) <= on_surface * work->cell) {
        double taper = sqrt(fmax(1 - opposition * opposition, 0));
        bool is_wall =
            opposition >= parallel_cosine && walk->depth >= taper * edge_width * work->cell;
        walk->pending = is_wall ? walk->depth + to_exit : INFINITY;
        walk->depth += first_depth * work->cell;
        return walk->deepest_inside > 0 && walk->deepest_inside < found->reach;
    }
    *(inside ? &walk->deepest_inside : &walk->shallowest_outside) = walk->depth;
    // The distance may be overstated, so the depth at most doubles.
    double next = opposition > 0.1 ? walk->depth + to_exit : walk->depth + fabs(distance);
    next = fmin(next, 2 * walk->depth);
    if (!(next > walk->deepest_inside && next < walk->shallowest_outside)) {
        next = (walk->deepest_inside + walk->shallowest_outside) / 2;
    }
    walk->depth = fmin(next, found->reach);
    return walk->deepest_inside < found->reach;
}

// Measures the wall and the gap at each of the readings' points.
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
            // A pair that starts on a hidden face has the same sign on both sides.
            bool is_hidden = step == 0 && (readings[i & ~(size_t)1].distance >= 0 ||
                                           readings[i | 1].distance < 0);
            if (!is_hidden && advance(work, &rays[i], &readings[i])) {
                rays[going++] = rays[i];
            }
        }
        work->rays.count = going;
    }
    return true;
}

static bool scatter_within(search *work, const zs_box *box, size_t count, zs_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!zs_readings_add(&work->readings, zs_box_point(box, zs_scatter(i)))) {
            return zs_fail_memory(error);
        }
    }
    return true;
}

// Casts more rays from near the thinnest places so far.
static bool close_in(search *work, double radius, zs_error *error) {
    work->readings.count = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        zs_vector at = work->found[kind].entry;
        zs_box box = {{at.x - radius, at.y - radius, at.z - radius},
                      {at.x + radius, at.y + radius, at.z + radius}};
        if (isfinite(work->found[kind].wall.thickness) &&
            !scatter_within(work, &box, CLOSING_POINTS, error)) {
            return false;
        }
    }
    return cast_rays(work, error);
}

bool zs_find_walls(const zs_probe *probe, const zs_wall_search *request, zs_wall *wall,
                   zs_wall *gap, zs_error *error) {
    search work = {.probe = probe,
                   .cell = probe->grid->cell,
                   .found = {[WALL] = {request->wall_reach, .wall.thickness = INFINITY},
                             [GAP] = {request->gap_reach, .wall.thickness = INFINITY}}};
    bool done = true;
    for (size_t i = 0; done && request->starts && i < request->starts->count; i++) {
        done = zs_array_push(&work.readings, request->starts->items[i]) || zs_fail_memory(error);
    }
    zs_box box = zs_grid_caps(probe->grid);
    done =
        done && scatter_within(&work, &box, request->scattered, error) && cast_rays(&work, error);
    for (int round = 0; done && round < CLOSING_ROUNDS; round++) {
        done = close_in(&work, ldexp(4 * work.cell, -round), error);
    }
    *wall = work.found[WALL].wall;
    *gap = work.found[GAP].wall;
    free(work.readings.items);
    free(work.rays.items);
    return done;
}
