#include "engine/geometry/contour/crossings.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "engine/base/parallel.h"
#include "engine/model/evaluate/intervals.h"
#include "engine/model/evaluate/reference.h"

enum {
    BLOCK = 4,       // Cells along a side of the smallest box that is bounded.
    ROW = BLOCK + 1, // Samples along it.
    TASKS_ALONG = 16,
    DEEPEST = 16,
    MOST_CROSSINGS = 1 << 22,
    ROOT_STEPS = 16,
};

// In cells. The first keeps samples off the faces that round numbers make.
static const double MARGIN = 2.4142135;
static const double PROBE = 1e-4;

typedef struct region {
    int corner[3];
    int side;
    int depth;
} region;

// One thread's own. The list at a depth is the one that is pruned to that depth's present region.
typedef struct worker_state {
    zs_step_list lists[DEEPEST];
    zs_step_intervals *ranges;
    zs_step_value *values;
} worker_state;

typedef struct search {
    const zs_contour_grid *grid;
    zs_steps steps;
    worker_state *workers;
    zs_hermite_data *results; // Of each task.
    atomic_size_t total;
    const zs_progress *progress;
    zs_error stop; // Why the caller's thread stopped, if it did.
} search;

// What is needed to read the field within one block.
typedef struct probe {
    const search *shared;
    const zs_step_list *list;
    zs_step_value *values;
} probe;

zs_contour_grid zs_contour_grid_around(const zs_box *box, int dimensions, double cell) {
    zs_contour_grid grid = {dimensions, .cell = cell, .cells = BLOCK * TASKS_ALONG};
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
    const zs_contour_grid *grid = field->shared->grid;
    double point[3];
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = grid->origin[axis] + place[axis] * grid->cell;
    }
    return zs_steps_evaluate(&field->shared->steps, field->list, point, field->values);
}

// False position, with a halving now and then for fields that bend sharply. Moves `place` from the
// edge's low end to the root, and returns the value there.
static double find_root(const probe *field, int axis, double place[3], const double values[2]) {
    double ends[2] = {place[axis], place[axis] + 1};
    double levels[2] = {values[0], values[1]};
    double value = 0;
    for (int step = 0; step < ROOT_STEPS; step++) {
        double part = step % 3 == 2 ? 0.5 : levels[0] / (levels[0] - levels[1]);
        double slope = fabs(levels[1] - levels[0]) / (ends[1] - ends[0]);
        place[axis] = ends[0] + part * (ends[1] - ends[0]);
        value = value_at(field, place);
        if (!(fabs(value) > PROBE * slope)) {
            break;
        }
        int replaced = (value < 0) != (levels[0] < 0);
        ends[replaced] = place[axis];
        levels[replaced] = value;
    }
    return value;
}

static void refine(const probe *field, const double values[2], zs_hermite_sample *crossing) {
    double place[3] = {crossing->sample[0], crossing->sample[1], crossing->sample[2]};
    double value = find_root(field, crossing->axis, place, values);
    double slopes[3] = {0};
    crossing->along = (float)(place[crossing->axis] - crossing->sample[crossing->axis]);
    for (int axis = 0; axis < field->shared->grid->dimensions; axis++) {
        place[axis] += PROBE;
        slopes[axis] = value_at(field, place) - value;
        place[axis] -= PROBE;
    }
    double length = hypot(hypot(slopes[0], slopes[1]), slopes[2]);
    for (int axis = 0; length > 0 && axis < 3; axis++) {
        crossing->normal[axis] = (float)(slopes[axis] / length);
    }
}

static bool search_block(const probe *field, const int corner[3], zs_hermite_data *found) {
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
            zs_hermite_sample crossing = {
                {corner[0] + own[0], corner[1] + own[1], corner[2] + own[2]},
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
static zs_box box_of(const zs_contour_grid *grid, region own) {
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
                          zs_hermite_data *found) {
    region pending[8 * DEEPEST] = {start};
    for (int count = 1; count > 0;) {
        region at = pending[--count];
        const zs_step_list *outer = at.depth > 1 ? &own->lists[at.depth - 1] : &shared->steps.list;
        zs_step_list *inner = &own->lists[at.depth];
        zs_box box = box_of(shared->grid, at);
        zs_interval range = zs_steps_bound(&shared->steps, outer, &box, own->ranges);
        if (range.low > 0 || range.high < 0) {
            continue;
        }
        if (!zs_array_reserve(inner, outer->count)) {
            return false;
        }
        zs_steps_prune(outer, own->ranges, inner);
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

static size_t task_count(const zs_contour_grid *grid) {
    return (size_t)TASKS_ALONG * TASKS_ALONG * (grid->dimensions == 3 ? TASKS_ALONG : 1);
}

static bool run_task(void *context, size_t task, int worker) {
    search *shared = context;
    worker_state *own = &shared->workers[worker];
    double done = (double)task / (double)task_count(shared->grid);
    if (worker == 0 && !zs_progress_report(shared->progress, "contour", done, &shared->stop)) {
        return false;
    }
    own->ranges = own->ranges ? own->ranges : calloc(shared->steps.list.count, sizeof *own->ranges);
    own->values = own->values ? own->values : calloc(shared->steps.list.count, sizeof *own->values);
    region start = part_of((region){.side = shared->grid->cells}, TASKS_ALONG, task);
    return own->ranges && own->values &&
           search_region(shared, own, start, &shared->results[task]) &&
           atomic_fetch_add(&shared->total, shared->results[task].count) <= MOST_CROSSINGS;
}

static bool run_tasks(search *shared, zs_hermite_data *found, zs_error *error) {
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

bool zs_find_crossings(const zs_node *shape, const zs_contour_grid *grid,
                       const zs_progress *progress, zs_hermite_data *found, zs_error *error) {
    search shared = {
        .grid = grid,
        .workers = calloc(ZS_MAX_THREADS, sizeof(worker_state)),
        .results = calloc(task_count(grid), sizeof(zs_hermite_data)),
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
        free(shared.workers[worker].ranges);
        free(shared.workers[worker].values);
    }
    free(shared.results);
    free(shared.workers);
    zs_steps_free(&shared.steps);
    return ok;
}
