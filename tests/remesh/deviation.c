#include "remesh/deviation.h"

#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/random_tree.h"

enum {
    POINTS_ON_TRIANGLE = 16,
    POINTS_IN_BALL = 4096,
    POINTS_IN_STEP = 512,
    DESCENT_STEPS = 64,
    NEWTON_STEPS = 200, // Between the faces of a knife edge, it zigzags.
    MOST_STRAYS = 100,  // Each takes long to be sure of.
    BINS = 32,          // Along a side.
};

typedef struct field_sample {
    double value;
    zs_vector gradient;
} field_sample;

static void add_stray(zs_strays *strays, zs_vector point) {
    strays->first = strays->count++ == 0 ? point : strays->first;
}

static field_sample sample_field(zs_field *field, zs_vector point) {
    float at[3];
    float value = 0;
    float gradient[3];
    zs_vector_store(at, 0, point);
    assert_true(zs_field_evaluate(field, at, 1, &value, gradient, NULL));
    return (field_sample){value, zs_vector_load(gradient, 0)};
}

static bool newton_converges(zs_field *field, zs_vector start, double distance) {
    zs_vector point = start;
    for (int step = 0; step < NEWTON_STEPS && zs_vector_distance(point, start) <= distance;
         step++) {
        field_sample sample = sample_field(field, point);
        double slope = zs_vector_length(sample.gradient);
        if (fabs(sample.value) <= slope * distance / 500) {
            return true;
        }
        point = zs_vector_along(point, sample.gradient, -sample.value / (slope * slope));
    }
    return false;
}

// For a field that jumps. Most of the points are on the ball's rim, where a change shows first.
static bool sign_changes_in_ball(zs_field *field, zs_vector centre, double radius) {
    float points[3 * POINTS_IN_BALL];
    float values[POINTS_IN_BALL];
    uint64_t seed = 0;
    for (size_t i = 0; i < POINTS_IN_BALL; i++) {
        zs_vector way = {zs_random_between(&seed, -1, 1), zs_random_between(&seed, -1, 1),
                         zs_random_between(&seed, -1, 1)};
        double reach = radius * fmin(zs_random_between(&seed, 0, 2), 1);
        zs_vector_store(points, i, zs_vector_along(centre, zs_vector_unit(way), reach));
    }
    assert_true(zs_field_evaluate(field, points, POINTS_IN_BALL, values, NULL, NULL));
    size_t inside = 0;
    for (size_t i = 0; i < POINTS_IN_BALL; i++) {
        inside += values[i] < 0;
    }
    return inside > 0 && inside < POINTS_IN_BALL;
}

// For a needle or a thin sheet, which those points would miss: a random search for the other sign,
// in ever smaller steps.
static bool descent_changes_sign(zs_field *field, zs_vector centre, double radius) {
    float points[3 * POINTS_IN_STEP];
    float values[POINTS_IN_STEP];
    uint64_t seed = 0;
    zs_vector best = centre;
    double start = sample_field(field, centre).value;
    double sign = start < 0 ? -1 : 1;
    double least = sign * start;
    for (int step = 0; step < DESCENT_STEPS && least >= 0; step++) {
        for (size_t i = 0; i < POINTS_IN_STEP; i++) {
            zs_vector way = {zs_random_between(&seed, -1, 1), zs_random_between(&seed, -1, 1),
                             zs_random_between(&seed, -1, 1)};
            zs_vector point =
                zs_vector_along(best, way, radius * exp2(-zs_random_between(&seed, 0, 8)));
            zs_vector_store(points, i, zs_vector_distance(point, centre) <= radius ? point : best);
        }
        assert_true(zs_field_evaluate(field, points, POINTS_IN_STEP, values, NULL, NULL));
        for (size_t i = 0; i < POINTS_IN_STEP; i++) {
            best = sign * values[i] < least ? zs_vector_load(points, i) : best;
            least = fmin(sign * values[i], least);
        }
    }
    return least < 0;
}

static void load_triangle(const zs_mesh *mesh, size_t triangle, zs_vector corners[3]) {
    for (size_t i = 0; i < 3; i++) {
        corners[i] = zs_vector_load(mesh->positions, mesh->indices[3 * triangle + i]);
    }
}

// Every other one is on an edge.
static zs_vector random_point(const zs_vector corners[3], size_t number, uint64_t *seed) {
    zs_vector point = {0};
    double sum = 0;
    for (size_t i = 0; i < 3; i++) {
        double weight = number % 6 == 2 * i ? 0 : -log(zs_random_between(seed, 1e-9, 1));
        point = zs_vector_along(point, corners[i], weight);
        sum += weight;
    }
    return zs_vector_scale(point, 1 / sum);
}

// Most points have the surface between the two that lie over and under them.
zs_strays zs_test_mesh_to_surface(zs_field *field, const zs_mesh *mesh, double distance) {
    zs_strays strays = {.tried = POINTS_ON_TRIANGLE * mesh->triangle_count};
    float *pairs = calloc(strays.tried, sizeof(float[6]));
    float *values = malloc(strays.tried * sizeof(float[2]));
    uint64_t seed = 0;
    for (size_t i = 0; i < strays.tried; i++) {
        zs_vector corners[3];
        load_triangle(mesh, i / POINTS_ON_TRIANGLE, corners);
        zs_vector normal = zs_vector_unit(zs_triangle_normal(corners[0], corners[1], corners[2]));
        zs_vector point = random_point(corners, i, &seed);
        zs_vector_store(pairs, 2 * i, zs_vector_along(point, normal, distance));
        zs_vector_store(pairs, 2 * i + 1, zs_vector_along(point, normal, -distance));
    }
    assert_true(zs_field_evaluate(field, pairs, 2 * strays.tried, values, NULL, NULL));
    for (size_t i = 0; i < strays.tried && strays.count < MOST_STRAYS; i++) {
        zs_vector point = zs_vector_scale(
            zs_vector_add(zs_vector_load(pairs, 2 * i), zs_vector_load(pairs, 2 * i + 1)), 0.5);
        if ((values[2 * i] < 0) == (values[2 * i + 1] < 0) &&
            !newton_converges(field, point, distance) &&
            !sign_changes_in_ball(field, point, distance) &&
            !descent_changes_sign(field, point, distance)) {
            add_stray(&strays, point);
        }
    }
    free(pairs);
    free(values);
    return strays;
}

static double distance_to_triangle(zs_vector point, const zs_vector corners[3]) {
    zs_vector normal = zs_vector_unit(zs_triangle_normal(corners[0], corners[1], corners[2]));
    double nearest_side = INFINITY;
    bool is_over = true;
    for (size_t i = 0; i < 3; i++) {
        zs_vector side = zs_vector_subtract(corners[(i + 1) % 3], corners[i]);
        zs_vector offset = zs_vector_subtract(point, corners[i]);
        double part = fmin(fmax(zs_vector_dot(offset, side) / zs_vector_dot(side, side), 0), 1);
        nearest_side = fmin(nearest_side, zs_vector_length(zs_vector_along(offset, side, -part)));
        is_over &= zs_vector_dot(zs_vector_cross(side, offset), normal) > 0;
    }
    return is_over ? fabs(zs_vector_dot(zs_vector_subtract(point, corners[0]), normal))
                   : nearest_side;
}

// Points in cubic bins. Each bin is a chain through `next`, which ends at -1.
typedef struct binned_points {
    const float *positions;
    float origin[3];
    double side;
    int32_t first[BINS * BINS * BINS];
    int32_t next[];
} binned_points;

static int bin_along(const binned_points *points, int axis, double coordinate) {
    return (int)fmin(fmax((coordinate - points->origin[axis]) / points->side, 0), BINS - 1);
}

static binned_points *bin_vertices(const zs_mesh *mesh, const zs_grid *grid) {
    binned_points *points = calloc(1, sizeof *points + mesh->vertex_count * sizeof(int32_t));
    points->positions = mesh->positions;
    memset(points->first, 0xff, sizeof points->first);
    for (int axis = 0; axis < 3; axis++) {
        points->origin[axis] = grid->origin[axis];
        points->side = fmax(points->side, (grid->end[axis] - grid->origin[axis]) / BINS);
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        int bin = 0;
        for (int axis = 0; axis < 3; axis++) {
            bin = bin * BINS + bin_along(points, axis, mesh->positions[3 * vertex + axis]);
        }
        points->next[vertex] = points->first[bin];
        points->first[bin] = (int32_t)vertex;
    }
    return points;
}

static void remove_points_near(binned_points *points, const zs_vector corners[3], double distance) {
    int low[3];
    int size[3];
    for (int axis = 0; axis < 3; axis++) {
        double a = (&corners[0].x)[axis];
        double b = (&corners[1].x)[axis];
        double c = (&corners[2].x)[axis];
        low[axis] = bin_along(points, axis, fmin(a, fmin(b, c)) - distance);
        size[axis] = bin_along(points, axis, fmax(a, fmax(b, c)) + distance) + 1 - low[axis];
    }
    for (int i = 0; i < size[0] * size[1] * size[2]; i++) {
        int bin = ((low[0] + i % size[0]) * BINS + low[1] + i / size[0] % size[1]) * BINS + low[2] +
                  i / size[0] / size[1];
        for (int32_t *link = &points->first[bin]; *link >= 0;) {
            if (distance_to_triangle(zs_vector_load(points->positions, *link), corners) <=
                distance) {
                *link = points->next[*link];
            } else {
                link = &points->next[*link];
            }
        }
    }
}

zs_strays zs_test_surface_to_mesh(zs_backend *backend, zs_field *field, const zs_grid *grid,
                                  const zs_mesh *mesh, double distance) {
    zs_mesh surface = {0};
    assert_true(zs_field_mesh(field, grid, &(zs_mesh_options){.projected = true}, NULL, NULL));
    assert_true(zs_backend_take_mesh(backend, &surface, NULL));
    binned_points *points = bin_vertices(&surface, grid);
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        zs_vector corners[3];
        load_triangle(mesh, triangle, corners);
        remove_points_near(points, corners, distance);
    }
    zs_strays strays = {.tried = surface.vertex_count};
    for (int bin = 0; bin < BINS * BINS * BINS; bin++) {
        for (int32_t left = points->first[bin]; left >= 0 && strays.count < MOST_STRAYS;
             left = points->next[left]) {
            // A vertex keeps clear of the ends of its edge, so it may not be quite on the surface.
            zs_vector point = zs_vector_load(points->positions, left);
            if (sign_changes_in_ball(field, point, distance / 100)) {
                add_stray(&strays, point);
            }
        }
    }
    free(points);
    zs_mesh_free(&surface);
    return strays;
}
