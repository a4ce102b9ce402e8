#include "engine/geometry/contour/contour.h"

#include <stdlib.h>

#include "engine/base/index_map.h"
#include "engine/geometry/contour/crossings.h"
#include "engine/geometry/mesh/repair.h"
#include "engine/geometry/sketch/fill.h"

enum {
    SOLVER_STEPS = 8
};

// Planes that differ by much less than its root, in radians, do not count as meeting.
static const double DAMPING = 0.03;

// In cells: how far a corner may lie from the crossings that show it.
static const double LONGEST_STEP = 2;

// The tangent planes at a cell's crossings, as normal equations in the cell's own coordinates.
typedef struct cell_planes {
    int cell[3];
    int count;
    float sum[3]; // Of the crossings.
    float matrix[9];
    float right_side[3];
} cell_planes;

typedef struct contour {
    zs_contour_grid grid;
    zs_hermite_data crossings;
    zs_index_map places;
    ZS_ARRAY(cell_planes) cells;
    ZS_ARRAY(uint32_t) rings; // For each crossing, the four or two cells round its edge.
} contour;

static void add_plane(cell_planes *planes, const zs_hermite_sample *crossing) {
    float offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        float place = (float)(crossing->sample[axis] - planes->cell[axis]) +
                      (axis == crossing->axis ? crossing->along : 0);
        planes->sum[axis] += place;
        offset += place * crossing->normal[axis];
    }
    for (int row = 0; row < 3; row++) {
        planes->right_side[row] += offset * crossing->normal[row];
        for (int column = 0; column < 3; column++) {
            planes->matrix[3 * row + column] += crossing->normal[row] * crossing->normal[column];
        }
    }
    planes->count++;
}

static bool add_to_cell(contour *state, const int cell[3], const zs_hermite_sample *crossing) {
    uint64_t key =
        (uint64_t)(cell[0] + 1) << 40 | (uint64_t)(cell[1] + 1) << 20 | (uint64_t)(cell[2] + 1);
    uint32_t place = (uint32_t)state->cells.count;
    if (!zs_index_map_find(&state->places, key, &place) &&
        !(zs_index_map_add(&state->places, key, place) &&
          zs_array_push(&state->cells, (cell_planes){.cell = {cell[0], cell[1], cell[2]}}))) {
        return false;
    }
    add_plane(&state->cells.items[place], crossing);
    return zs_array_push(&state->rings, place);
}

// In space, the ring runs counter-clockwise seen from outside. In the plane, it has the inside on
// its left.
static bool add_ring(contour *state, const zs_hermite_sample *crossing) {
    int dimensions = state->grid.dimensions;
    int count = dimensions == 3 ? 4 : 2;
    bool is_forward = crossing->starts_inside != (dimensions == 2 && crossing->axis == 1);
    bool fits = true;
    for (int i = 0; fits && i < count; i++) {
        int turn = is_forward ? i : count - 1 - i;
        int cell[3] = {crossing->sample[0], crossing->sample[1], crossing->sample[2]};
        cell[(crossing->axis + 1) % dimensions] -= turn == 0 || turn == 3;
        cell[(crossing->axis + 2) % dimensions] -= dimensions == 3 && turn < 2;
        fits = add_to_cell(state, cell, crossing);
    }
    return fits;
}

// The point nearest to all the planes. Damped steps from the crossings' mean leave it there in the
// directions that the planes do not fix.
static zs_vector meeting_point(const cell_planes *planes) {
    zs_vector rows[3] = {zs_vector_load(planes->matrix, 0), zs_vector_load(planes->matrix, 1),
                         zs_vector_load(planes->matrix, 2)};
    rows[0].x += DAMPING;
    rows[1].y += DAMPING;
    rows[2].z += DAMPING;
    const zs_vector adjugate[3] = {zs_vector_cross(rows[1], rows[2]),
                                   zs_vector_cross(rows[2], rows[0]),
                                   zs_vector_cross(rows[0], rows[1])};
    double determinant = zs_vector_dot(rows[0], adjugate[0]);
    zs_vector mean = zs_vector_scale(zs_vector_load(planes->sum, 0), 1.0 / planes->count);
    zs_vector point = mean;
    for (int step = 0; step < SOLVER_STEPS; step++) {
        zs_vector target =
            zs_vector_add(zs_vector_load(planes->right_side, 0), zs_vector_scale(point, DAMPING));
        point = (zs_vector){zs_vector_dot(adjugate[0], target), zs_vector_dot(adjugate[1], target),
                            zs_vector_dot(adjugate[2], target)};
        point = zs_vector_scale(point, 1 / determinant);
    }
    zs_vector step = zs_vector_subtract(point, mean);
    return zs_vector_add(mean,
                         zs_vector_scale(step, fmin(1, LONGEST_STEP / zs_vector_length(step))));
}

static zs_vector vertex_of(const contour *state, size_t place) {
    const cell_planes *planes = &state->cells.items[place];
    const double *origin = state->grid.origin;
    zs_vector in_cells = zs_vector_add(
        meeting_point(planes), (zs_vector){planes->cell[0], planes->cell[1], planes->cell[2]});
    return zs_vector_add((zs_vector){origin[0], origin[1], origin[2]},
                         zs_vector_scale(in_cells, state->grid.cell));
}

static bool find_rings(contour *state, const zs_node *shape, const zs_progress *progress,
                       zs_error *error) {
    bool ok = zs_find_crossings(shape, &state->grid, progress, &state->crossings, error);
    for (size_t i = 0; ok && i < state->crossings.count; i++) {
        ok = add_ring(state, &state->crossings.items[i]) || zs_fail_memory(error);
    }
    return ok;
}

static void release(contour *state) {
    free(state->crossings.items);
    free(state->cells.items);
    free(state->rings.items);
    zs_index_map_free(&state->places);
}

// Along a sharp edge, the wrong diagonal would cut a notch. The right one's middle is on the
// crossing's tangent plane.
static bool add_quad(const contour *state, size_t index, zs_soup *soup) {
    const uint32_t *ring = state->rings.items + 4 * index;
    const zs_hermite_sample *crossing = &state->crossings.items[index];
    double misses[2] = {0};
    for (int axis = 0; axis < 3; axis++) {
        double place = crossing->sample[axis] + (axis == crossing->axis ? crossing->along : 0.0);
        place = state->grid.origin[axis] + place * state->grid.cell;
        for (int i = 0; i < 4; i++) {
            misses[i % 2] +=
                (soup->positions.items[3 * ring[i] + axis] - place) * crossing->normal[axis];
        }
    }
    int first = fabs(misses[1]) < fabs(misses[0]);
    return zs_soup_add_triangle(soup, ring[first], ring[first + 1], ring[first + 2]) &&
           zs_soup_add_triangle(soup, ring[first], ring[first + 2], ring[(first + 3) % 4]);
}

bool zs_contour_solid(const zs_node *shape, const zs_box *box, double cell,
                      const zs_progress *progress, zs_soup *soup, zs_error *error) {
    contour state = {.grid = zs_contour_grid_around(box, 3, cell)};
    bool ok = find_rings(&state, shape, progress, error);
    for (size_t i = 0; ok && i < state.cells.count; i++) {
        ok = zs_soup_add_vertex(soup, vertex_of(&state, i)) || zs_fail_memory(error);
    }
    for (size_t i = 0; ok && i < state.crossings.count; i++) {
        ok = add_quad(&state, i, soup) || zs_fail_memory(error);
    }
    release(&state);
    // Rounding in the intervals could have cost a quad, and the inside test allows for no hole.
    return ok && (soup->corners.count == 0 || zs_soup_repair(soup, &(zs_defects){0}, error));
}

bool zs_contour_sketch(const zs_node *shape, const zs_box *box, double cell,
                       const zs_progress *progress, zs_edges *edges, zs_error *error) {
    contour state = {.grid = zs_contour_grid_around(box, 2, cell)};
    bool ok = find_rings(&state, shape, progress, error);
    for (size_t i = 0; ok && i < state.rings.count; i += 2) {
        zs_vector from = vertex_of(&state, state.rings.items[i]);
        zs_vector to = vertex_of(&state, state.rings.items[i + 1]);
        ok = zs_array_push(edges, (zs_edge){{from.x, from.y}, {to.x, to.y}}) ||
             zs_fail_memory(error);
    }
    release(&state);
    return ok && zs_edges_fill(edges, 0, ZS_FILL_POSITIVE, progress, error);
}
