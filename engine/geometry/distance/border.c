// A 2D shape is contoured, and a solid is remeshed as for an export. That leaves few triangles, and
// flat faces and their edges exact. The grid is coarse at first, and is refined if points of the
// surface show that detail was lost.
#include "engine/geometry/distance/border.h"

#include <stdlib.h>

#include "engine/geometry/contour/contour.h"
#include "engine/geometry/sketch/simplify.h"
#include "engine/geometry/tables/outline.h"
#include "engine/geometry/tables/triangles.h"
#include "engine/model/arithmetic/outline.h"
#include "engine/model/arithmetic/triangles.h"

enum {
    // Cells along the longest side. The finer grid of a solid is about an export's.
    FLAT_CELLS = 2048,
    SOLID_CELLS = 112,
    REFINEMENT = 8,
    MOST_CELLS_FOR_THINNESS = 2048, // A sheet gets two cells through it, until that costs this.

    COARSENING = 4, // Of the tolerance. A curved surface then takes about an eighth of the work.
    MOST_COARSENINGS = 2,

    // A sheet or a gap of fewer tolerances is more than the mesher will take on, unless under one
    // part in so many of the surface is on it, as beside an acute edge.
    THIN_TOLERANCES = 3,
    THIN_SHARE = 50,

    FLAT_FINENESS = 4,   // An outline is cheap, so its tolerance is this many times smaller.
    MISS_TOLERANCES = 3, // An error of more is no longer about the tolerance.
};

// The error is measured at samples, so it may be somewhat greater between them.
static const double SAFETY = 1.25;

typedef struct builder {
    const zs_mesher *mesher;
    const zs_probed_shape *shape;
    double tolerance;
    int coarsenings;
    double deviation; // As the mesher found it.
    zs_surface_samples surface;
    zs_error *error;
} builder;

static bool outline(builder *state, double cell, zs_table_builder *table) {
    const zs_probed_shape *shape = state->shape;
    zs_edges edges = {0};
    bool ok =
        zs_contour_sketch(shape->node, &shape->box, cell, shape->progress, &edges, state->error) &&
        zs_edges_simplify(&edges, state->tolerance / FLAT_FINENESS, shape->progress,
                          state->error) &&
        (edges.count == 0 || zs_outline_table(&edges, table, state->error));
    free(edges.items);
    return ok;
}

// Raises the tolerance if the mesher cannot meet it.
static bool triangulate(builder *state, double cell, zs_table_builder *table) {
    const zs_probed_shape *shape = state->shape;
    const zs_mesher *mesher = state->mesher;
    zs_mesh mesh = {0};
    zs_error cause = {0};
    while (!mesher->remesh(mesher->user, shape->node, &shape->box, cell, state->tolerance,
                           shape->progress, &mesh, &state->deviation, &cause)) {
        zs_mesh_free(&mesh);
        if (cause.status != ZS_FAILED || state->coarsenings++ == MOST_COARSENINGS) {
            zs_error_set(state->error, cause.status, "%s", cause.message);
            return false;
        }
        state->tolerance *= COARSENING;
    }
    zs_soup soup = {{mesh.positions, .count = 3 * mesh.vertex_count},
                    {mesh.indices, .count = 3 * mesh.triangle_count}};
    bool ok = mesh.triangle_count == 0 || zs_triangles_table(&soup, table, state->error);
    zs_mesh_free(&mesh);
    return ok;
}

static double greatest_error(const builder *state, const float *table) {
    double most = 0;
    for (size_t i = 0; i < state->surface.points.count; i++) {
        zs_vector p = state->surface.points.items[i];
        double distance = !table ? INFINITY
                          : state->shape->dimensions == 2
                              ? zs_double_outline_distance(table, p.x, p.y)
                              : zs_double_triangles_distance(table, p.x, p.y, p.z);
        most = fmax(most, fabs(distance));
    }
    return most;
}

static double first_cell(const zs_probed_shape *shape) {
    const zs_box *box = &shape->box;
    double longest = zs_box_longest_side(box);
    if (shape->dimensions == 2) {
        return longest / FLAT_CELLS;
    }
    double shortest = fmin(zs_box_side(box, 0), fmin(zs_box_side(box, 1), zs_box_side(box, 2)));
    return fmin(longest / SOLID_CELLS, fmax(shortest / 2, longest / MOST_CELLS_FOR_THINNESS));
}

static bool build(builder *state, zs_border *border) {
    bool is_flat = state->shape->dimensions == 2;
    double longest = zs_box_longest_side(&state->shape->box);
    double finest = longest / (is_flat ? FLAT_CELLS : SOLID_CELLS) / REFINEMENT;
    double cell = first_cell(state->shape);
    double usual = state->tolerance = ZS_DISTANCE_TOLERANCE * longest;
    for (;; cell = finest) {
        if (!(is_flat ? outline : triangulate)(state, cell, &border->table)) {
            return false;
        }
        double error = greatest_error(state, border->table.numbers);
        if (error <= MISS_TOLERANCES * state->tolerance || cell <= finest) {
            // The mesher may take a crack for surface that it has missed by far.
            double deviation = state->deviation <= SAFETY * state->tolerance ? state->deviation : 0;
            border->margin = fmin(fmax(SAFETY * error, deviation), state->tolerance) +
                             zs_crack_width(&state->shape->box);
            border->miss = error > MISS_TOLERANCES * usual ? error : 0;
            return true;
        }
        free(border->table.numbers);
        border->table = (zs_table_builder){0};
    }
}

bool zs_border_build(const zs_mesher *mesher, const zs_probed_shape *shape, zs_border *border,
                     zs_error *error) {
    *border = (zs_border){0};
    if (shape->dimensions == 3 && !mesher->remesh) {
        return zs_fail(error, "the scene was run without a back end to mesh the solid");
    }
    builder state = {mesher, shape, .error = error};
    bool ok = zs_probe_surface(shape, THIN_TOLERANCES, &state.surface, error);
    size_t count = state.surface.points.count;
    if (ok && shape->dimensions == 3 && state.surface.thin_count * THIN_SHARE > count) {
        border->miss = INFINITY;
    } else {
        ok = ok && build(&state, border);
    }
    free(state.surface.points.items);
    return ok;
}
