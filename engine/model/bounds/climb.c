// The ellipsoid method with deep cuts (Bland, Goldfarb and Todd, 1981), which needs no smoothness,
// and so goes up edges and into corners. It takes the solid to be convex, which is the nearer to
// true the smaller the ellipsoid is, so it is run in rounds of shrinking size.
#include "engine/model/bounds/climb.h"

enum {
    MOST_ROUNDS = 24,
    MOST_CUTS = 300,     // A round needs about 40 for each digit of ROUND_PRECISION.
    SHRINKING = 32,      // A round that is precise in height to 1e-4 is so sideways to 1e-2.
    LAST_RADIUS = 32,    // In grains. It holds the tip of a cone of two degrees.
    CROWDED_STEPS = 256, // A first round with more is narrowed, since it reads thousands of points.
    NARROWINGS = 3,
    CUT_BISECTIONS = 16,
    LAST_BISECTIONS = 64, // More than a double has bits.
};

static const double ROUND_PRECISION = 1e-4; // In height, as a part of the round's radius.

// The points centre + axes * u, for u within the unit ball.
typedef struct ellipsoid {
    zs_vector centre;
    zs_vector axes[3];
} ellipsoid;

typedef struct climber {
    zs_probe *probe;
    zs_vector up;
    double grain;
    double level;   // Points are inside where the field is lower.
    zs_vector best; // Inside.
} climber;

// Along the ellipsoid's own axes. Its length is how far the ellipsoid reaches along a unit
// `normal`.
static zs_vector own_direction(const ellipsoid *shape, zs_vector normal) {
    return (zs_vector){zs_vector_dot(shape->axes[0], normal), zs_vector_dot(shape->axes[1], normal),
                       zs_vector_dot(shape->axes[2], normal)};
}

// Shrinks the ellipsoid to the least that holds its part behind a plane. False if there is none.
static bool cut(ellipsoid *shape, zs_vector normal, zs_vector on_plane) {
    zs_vector own = own_direction(shape, normal);
    double ahead = zs_vector_dot(normal, zs_vector_subtract(shape->centre, on_plane));
    double depth = ahead / zs_vector_length(own);
    if (!(depth < 1)) {
        return false;
    }
    own = zs_vector_unit(own);
    const double parts[3] = {own.x, own.y, own.z};
    zs_vector farthest = {0};
    for (int i = 0; i < 3; i++) {
        farthest = zs_vector_along(farthest, shape->axes[i], parts[i]);
    }
    double along = 3 * (1 - depth) / 4;
    double across = 3 * sqrt((1 - depth * depth) / 8);
    shape->centre = zs_vector_along(shape->centre, farthest, -(1 + 3 * depth) / 4);
    for (int i = 0; i < 3; i++) {
        shape->axes[i] = zs_vector_along(zs_vector_scale(shape->axes[i], across), farthest,
                                         (along - across) * parts[i]);
    }
    return true;
}

static bool is_inside(const climber *state, zs_vector point) {
    return zs_probe_field(state->probe, point) < state->level;
}

static zs_vector gradient_at(const climber *state, zs_vector point) {
    return zs_probe_gradient(state->probe, state->probe->pruned.count - 1, point,
                             zs_probe_field(state->probe, point), state->grain);
}

static void bisect(const climber *state, zs_vector *inside, zs_vector *outside, int times) {
    for (int i = 0; i < times; i++) {
        zs_vector middle = zs_vector_scale(zs_vector_add(*inside, *outside), 0.5);
        *(is_inside(state, middle) ? inside : outside) = middle;
    }
}

// Cuts off a centre that is outside, by the face that parts it from the best point. The gradient at
// the centre itself may be that of a face that a flush cut took away, so it is the last resort.
static bool cut_by_face(const climber *state, ellipsoid *shape) {
    zs_vector inside = state->best;
    zs_vector outside = shape->centre;
    bisect(state, &inside, &outside, CUT_BISECTIONS);
    zs_vector normal = gradient_at(state, inside);
    if (zs_vector_dot(normal, zs_vector_subtract(shape->centre, outside)) > 0) {
        return cut(shape, normal, outside);
    }
    return cut(shape, gradient_at(state, shape->centre), shape->centre);
}

// Intervals are in floats, so a smaller box than this could be pruned wrongly.
static void prune_around(const climber *state, zs_vector point, double radius) {
    zs_probe_focus(state->probe, point, radius + LAST_RADIUS * state->grain);
}

// Finds the best point within `radius` of the best so far, and returns how far off that is.
static double run_round(climber *state, double radius) {
    zs_vector start = state->best;
    ellipsoid shape = {start, {{radius, 0, 0}, {0, radius, 0}, {0, 0, radius}}};
    prune_around(state, start, radius);
    bool has_room = true;
    for (int i = 0; has_room && i < MOST_CUTS; i++) {
        zs_vector away = zs_vector_subtract(shape.centre, start);
        double gain = zs_vector_dot(zs_vector_subtract(shape.centre, state->best), state->up);
        if (gain + zs_vector_length(own_direction(&shape, state->up)) < ROUND_PRECISION * radius) {
            break;
        }
        if (zs_vector_length(away) > radius) {
            has_room = cut(&shape, away, zs_vector_along(start, zs_vector_unit(away), radius));
        } else if (gain <= 0 || is_inside(state, shape.centre)) {
            state->best = gain > 0 ? shape.centre : state->best;
            has_room = cut(&shape, zs_vector_scale(state->up, -1), state->best);
        } else {
            has_room = cut_by_face(state, &shape);
        }
    }
    return zs_vector_distance(start, state->best);
}

zs_vector zs_climb(zs_probe *probe, zs_vector start, zs_vector up, double radius, double grain) {
    climber state = {probe, up, grain, .best = start};
    double last_radius = LAST_RADIUS * grain;
    prune_around(&state, start, radius);
    for (int i = 0; i < NARROWINGS && probe->pruned.count > CROWDED_STEPS; i++) {
        radius /= 4;
        prune_around(&state, start, radius);
    }
    // Keeping a little under the surface keeps out of the slivers that rounding leaves of a cut.
    state.level = fmax(-grain / 4 * zs_vector_length(gradient_at(&state, start)),
                       zs_probe_field(probe, start) / 2);
    for (int round = 0; round < MOST_ROUNDS && radius > last_radius; round++) {
        double height = zs_vector_dot(state.best, up);
        bool went_far = run_round(&state, radius) > radius / 2;
        bool rose = zs_vector_dot(state.best, up) > height + 2 * ROUND_PRECISION * radius;
        radius = went_far && rose ? radius : radius / SHRINKING;
    }
    state.level = 0;
    run_round(&state, last_radius);
    zs_vector outside = zs_vector_along(state.best, up, last_radius);
    bisect(&state, &state.best, &outside, LAST_BISECTIONS);
    return outside;
}
