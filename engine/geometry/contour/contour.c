// Dual contouring of Hermite data (Ju, Losasso, Schaefer and Warren, 2002). Intervals find the
// crossed edges, each cell's vertex minimises the quadratic error function (QEF) of its crossings'
// tangent planes, and each crossed edge gives a quad.
#include "engine/geometry/contour/contour.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "engine/base/index_map.h"
#include "engine/base/parallel.h"
#include "engine/geometry/mesh/repair.h"
#include "engine/geometry/sketch/fill.h"
#include "engine/model/evaluate/intervals.h"
#include "engine/model/evaluate/reference.h"

// Sample (i, j, k) lies at origin + cell * (i, j, k). In two dimensions k is 0.
typedef struct contour_grid {
    int dimensions;
    double origin[3];
    double cell;
    int cells; // Along each axis: a power of two.
} contour_grid;

// Where the surface crosses an edge of the grid, and its normal there.
typedef struct hermite_sample {
    int sample[3]; // At the edge's low end.
    int axis;
    bool starts_inside;
    float along; // From 0 to 1.
    float normal[3];
} hermite_sample;

typedef ZS_ARRAY(hermite_sample) hermite_data;

enum {
    BLOCK = 4,        // Cells along a side of the smallest box that is bounded.
    ROW = BLOCK + 1,  // Samples along it.
    TASKS_ALONG = 16, // Fixed, so that the order of crossings does not follow the threads.
    DEEPEST = 16,
    MOST_CROSSINGS = 1 << 22, // Two triangles each, well within a table's limit.
    ROOT_STEPS = 16,
};

// In cells. The first keeps samples off the faces that round numbers make. The second is the step
// of a forward difference, and how near a root is found.
static const double MARGIN = 2.4142135;
static const double PROBE = 1e-4;

typedef struct region {
    int corner[3];
    int side;
    int depth;
} region;

// One thread's own. The list at a depth is the one that is pruned to that depth's present region.
typedef struct worker_state {
    zs_steps lists[DEEPEST];
    zs_step_intervals *intervals;
    zs_step_value *values;
} worker_state;

typedef struct search {
    const contour_grid *grid;
    zs_steps steps;
    worker_state *workers;
    hermite_data *results; // Of each task.
    atomic_size_t total;
    const zs_progress *progress;
    zs_error stop; // Why the caller's thread stopped, if it did.
} search;

// What is needed to read the field within one block.
typedef struct probe {
    const search *shared;
    const zs_steps *list;
    zs_step_value *values;
} probe;

// A grid that reaches past the box on every side.
static contour_grid grid_around(const zs_box *box, int dimensions, double cell) {
    contour_grid grid = {dimensions, .cell = cell, .cells = BLOCK * TASKS_ALONG};
    for (int axis = 0; axis < dimensions; axis++) {
        grid.origin[axis] = box->low[axis] - (MARGIN + axis * M_1_PI / 4) * cell;
        while (grid.origin[axis] + (grid.cells - MARGIN) * cell < box->high[axis]) {
            grid.cells *= 2;
        }
    }
    return grid;
}

// `place` is in cells.
static double value_at(const probe *field, const double place[3]) {
    const contour_grid *grid = field->shared->grid;
    double point[3];
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = grid->origin[axis] + place[axis] * grid->cell;
    }
    return zs_steps_evaluate(field->list, point, field->values);
}

// False position, with a halving now and then for fields that bend sharply. Moves `place` from the
// edge's low end to the root, and returns the value there.
static double find_root(const probe *field, int axis, double place[3], const double values[2]) {
    double ends[2] = {place[axis], place[axis] + 1};
    double levels[2] = {values[0], values[1]};
    double value = 0;
    for (int step = 0; step < ROOT_STEPS; step++) {
        double part = step % 3 == 2 ? 0.5 : levels[0] / (levels[0] - levels[1]);
        double rate = fabs(levels[1] - levels[0]) / (ends[1] - ends[0]);
        place[axis] = ends[0] + part * (ends[1] - ends[0]);
        value = value_at(field, place);
        if (!(fabs(value) > PROBE * rate)) {
            break;
        }
        int replaced = (value < 0) != (levels[0] < 0);
        ends[replaced] = place[axis];
        levels[replaced] = value;
    }
    return value;
}

static void refine(const probe *field, const double values[2], hermite_sample *crossing) {
    double place[3] = {crossing->sample[0], crossing->sample[1], crossing->sample[2]};
    double value = find_root(field, crossing->axis, place, values);
    double gradient[3] = {0};
    crossing->along = (float)(place[crossing->axis] - crossing->sample[crossing->axis]);
    for (int axis = 0; axis < field->shared->grid->dimensions; axis++) {
        place[axis] += PROBE;
        gradient[axis] = value_at(field, place) - value;
        place[axis] -= PROBE;
    }
    double length = hypot(hypot(gradient[0], gradient[1]), gradient[2]);
    for (int axis = 0; length > 0 && axis < 3; axis++) {
        crossing->normal[axis] = (float)(gradient[axis] / length);
    }
}

static bool search_block(const probe *field, const int corner[3], hermite_data *found) {
    int dimensions = field->shared->grid->dimensions;
    double values[ROW * ROW * ROW] = {0};
    for (int i = 0; i < ROW * ROW * (dimensions == 3 ? ROW : 1); i++) {
        const int sample[3] = {corner[0] + i % ROW, corner[1] + i / ROW % ROW,
                               corner[2] + i / ROW / ROW};
        values[i] = value_at(field, (double[]){sample[0], sample[1], sample[2]});
    }
    for (int i = 0; i < BLOCK * BLOCK * (dimensions == 3 ? BLOCK : 1); i++) {
        const int own[3] = {i % BLOCK, i / BLOCK % BLOCK, i / BLOCK / BLOCK};
        const double *low = values + own[0] + ROW * (own[1] + ROW * own[2]);
        for (int axis = 0, stride = 1; axis < dimensions; axis++, stride *= ROW) {
            if ((low[0] < 0) == (low[stride] < 0)) {
                continue;
            }
            hermite_sample crossing = {{corner[0] + own[0], corner[1] + own[1], corner[2] + own[2]},
                                       axis,
                                       .starts_inside = low[0] < 0};
            refine(field, (double[]){low[0], low[stride]}, &crossing);
            if (!zs_array_push(found, crossing)) {
                return false;
            }
        }
    }
    return true;
}

// A little larger than the region, since intervals are in floats and samples in doubles.
static zs_box box_of(const contour_grid *grid, region own) {
    zs_box box = {0};
    for (int axis = 0; axis < grid->dimensions; axis++) {
        double low = grid->origin[axis] + own.corner[axis] * grid->cell;
        double extra = grid->cell / 32 + fabs(low) * 1e-6;
        box.low[axis] = low - extra;
        box.high[axis] = low + own.side * grid->cell + extra;
    }
    return box;
}

static region part_of(region whole, int along, size_t index) {
    region part = {.side = whole.side / along, .depth = whole.depth + 1};
    for (int axis = 0; axis < 3; axis++, index /= along) {
        part.corner[axis] = whole.corner[axis] + (int)(index % along) * part.side;
    }
    return part;
}

static bool search_region(const search *shared, worker_state *own, region start,
                          hermite_data *found) {
    region pending[8 * DEEPEST] = {start};
    for (int count = 1; count > 0;) {
        region at = pending[--count];
        const zs_steps *outer = at.depth > 1 ? &own->lists[at.depth - 1] : &shared->steps;
        zs_steps *inner = &own->lists[at.depth];
        zs_box box = box_of(shared->grid, at);
        zs_interval interval = zs_steps_bound(outer, &box, own->intervals);
        if (interval.low > 0 || interval.high < 0) {
            continue;
        }
        if (!zs_array_reserve(inner, outer->count)) {
            return false;
        }
        zs_steps_prune(outer, own->intervals, inner);
        for (int i = 0; at.side > BLOCK && i < 1 << shared->grid->dimensions; i++) {
            pending[count++] = part_of(at, 2, i);
        }
        if (at.side == BLOCK &&
            !search_block(&(probe){shared, inner, own->values}, at.corner, found)) {
            return false;
        }
    }
    return true;
}

static size_t task_count(const contour_grid *grid) {
    return (size_t)TASKS_ALONG * TASKS_ALONG * (grid->dimensions == 3 ? TASKS_ALONG : 1);
}

static bool run_task(void *context, size_t task, int worker) {
    search *shared = context;
    worker_state *own = &shared->workers[worker];
    double done = (double)task / (double)task_count(shared->grid);
    if (worker == 0 && !zs_progress_report(shared->progress, "contour", done, &shared->stop)) {
        return false;
    }
    own->intervals =
        own->intervals ? own->intervals : calloc(shared->steps.count, sizeof *own->intervals);
    own->values = own->values ? own->values : calloc(shared->steps.count, sizeof *own->values);
    region start = part_of((region){.side = shared->grid->cells}, TASKS_ALONG, task);
    return own->intervals && own->values &&
           search_region(shared, own, start, &shared->results[task]) &&
           atomic_fetch_add(&shared->total, shared->results[task].count) <= MOST_CROSSINGS;
}

static bool run_tasks(search *shared, hermite_data *found, zs_error *error) {
    size_t tasks = task_count(shared->grid);
    bool ok = shared->workers && shared->results && zs_parallel_for(0, tasks, run_task, shared);
    if (shared->stop.status != ZS_OK) {
        return zs_fail_cancelled(error);
    }
    if (atomic_load(&shared->total) > MOST_CROSSINGS) {
        return zs_fail(error,
                       "the shape has too much surface for its tolerance; give a larger one");
    }
    for (size_t task = 0; ok && task < tasks; task++) {
        for (size_t i = 0; ok && i < shared->results[task].count; i++) {
            ok = zs_array_push(found, shared->results[task].items[i]);
        }
    }
    return ok || zs_fail_memory(error);
}

// Appends to `found`, in the same order on every run.
static bool find_crossings(const zs_node *shape, const contour_grid *grid,
                           const zs_progress *progress, hermite_data *found, zs_error *error) {
    search shared = {
        .grid = grid,
        .workers = calloc(ZS_MAX_THREADS, sizeof(worker_state)),
        .results = calloc(task_count(grid), sizeof(hermite_data)),
        .progress = progress,
    };
    bool ok = zs_steps_create(shape, &shared.steps, error) && run_tasks(&shared, found, error);
    for (size_t task = 0; shared.results && task < task_count(grid); task++) {
        free(shared.results[task].items);
    }
    for (int worker = 0; shared.workers && worker < ZS_MAX_THREADS; worker++) {
        for (int depth = 0; depth < DEEPEST; depth++) {
            free(shared.workers[worker].lists[depth].items);
        }
        free(shared.workers[worker].intervals);
        free(shared.workers[worker].values);
    }
    free(shared.results);
    free(shared.workers);
    free(shared.steps.items);
    return ok;
}

enum {
    SOLVER_STEPS = 8 // Each takes off most of what the damping held back.
};

// Planes that differ by much less than its root, in radians, do not count as meeting.
static const double DAMPING = 0.03;

// In cells: how far a corner may lie from the crossings that show it.
static const double LONGEST_STEP = 2;

// The tangent planes at a cell's crossings, as normal equations in the cell's own coordinates.
typedef struct cell_qef {
    int cell[3];
    int count;
    float sum[3]; // Of the crossings.
    float matrix[9];
    float right_side[3];
} cell_qef;

typedef struct contour {
    contour_grid grid;
    hermite_data crossings;
    zs_index_map places;
    ZS_ARRAY(cell_qef) cells;
    ZS_ARRAY(uint32_t) rings; // For each crossing, the four or two cells round its edge.
} contour;

static void add_plane(cell_qef *qef, const hermite_sample *crossing) {
    float offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        float place = (float)(crossing->sample[axis] - qef->cell[axis]) +
                      (axis == crossing->axis ? crossing->along : 0);
        qef->sum[axis] += place;
        offset += place * crossing->normal[axis];
    }
    for (int row = 0; row < 3; row++) {
        qef->right_side[row] += offset * crossing->normal[row];
        for (int column = 0; column < 3; column++) {
            qef->matrix[3 * row + column] += crossing->normal[row] * crossing->normal[column];
        }
    }
    qef->count++;
}

static bool add_to_cell(contour *state, const int cell[3], const hermite_sample *crossing) {
    uint64_t key =
        (uint64_t)(cell[0] + 1) << 40 | (uint64_t)(cell[1] + 1) << 20 | (uint64_t)(cell[2] + 1);
    uint32_t place = (uint32_t)state->cells.count;
    if (!zs_index_map_find(&state->places, key, &place) &&
        !(zs_index_map_add(&state->places, key, place) &&
          zs_array_push(&state->cells, (cell_qef){.cell = {cell[0], cell[1], cell[2]}}))) {
        return false;
    }
    add_plane(&state->cells.items[place], crossing);
    return zs_array_push(&state->rings, place);
}

// In space, the ring runs counter-clockwise seen from outside. In the plane, it has the inside on
// its left.
static bool add_ring(contour *state, const hermite_sample *crossing) {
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
static zs_vector minimize_qef(const cell_qef *qef) {
    zs_vector rows[3] = {zs_vector_load(qef->matrix, 0), zs_vector_load(qef->matrix, 1),
                         zs_vector_load(qef->matrix, 2)};
    rows[0].x += DAMPING;
    rows[1].y += DAMPING;
    rows[2].z += DAMPING;
    const zs_vector adjugate[3] = {zs_vector_cross(rows[1], rows[2]),
                                   zs_vector_cross(rows[2], rows[0]),
                                   zs_vector_cross(rows[0], rows[1])};
    double determinant = zs_vector_dot(rows[0], adjugate[0]);
    zs_vector mean = zs_vector_scale(zs_vector_load(qef->sum, 0), 1.0 / qef->count);
    zs_vector point = mean;
    for (int step = 0; step < SOLVER_STEPS; step++) {
        zs_vector target =
            zs_vector_add(zs_vector_load(qef->right_side, 0), zs_vector_scale(point, DAMPING));
        point = (zs_vector){zs_vector_dot(adjugate[0], target), zs_vector_dot(adjugate[1], target),
                            zs_vector_dot(adjugate[2], target)};
        point = zs_vector_scale(point, 1 / determinant);
    }
    zs_vector step = zs_vector_subtract(point, mean);
    return zs_vector_add(mean,
                         zs_vector_scale(step, fmin(1, LONGEST_STEP / zs_vector_length(step))));
}

static zs_vector vertex_of(const contour *state, size_t place) {
    const cell_qef *qef = &state->cells.items[place];
    const double *origin = state->grid.origin;
    zs_vector in_cells =
        zs_vector_add(minimize_qef(qef), (zs_vector){qef->cell[0], qef->cell[1], qef->cell[2]});
    return zs_vector_add((zs_vector){origin[0], origin[1], origin[2]},
                         zs_vector_scale(in_cells, state->grid.cell));
}

static bool find_rings(contour *state, const zs_node *shape, const zs_progress *progress,
                       zs_error *error) {
    bool ok = find_crossings(shape, &state->grid, progress, &state->crossings, error);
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
    const hermite_sample *crossing = &state->crossings.items[index];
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
    contour state = {.grid = grid_around(box, 3, cell)};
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
    contour state = {.grid = grid_around(box, 2, cell)};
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
