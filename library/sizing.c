#include "library/sizing.h"

#include <float.h>

#include "engine/base/box.h"
#include "engine/model/bounds/bounds.h"

// Each is a number of steps along the longest side.
enum {
    FEWEST_CELLS = 32,
    MOST_CELLS_FOR_THINNESS = 2048,
    MOST_CELLS = 1 << 18, // That a grid can have.
};

// A surface that marching cubes would give more triangles takes hours even to visit.
static const uint64_t most_triangles = UINT64_C(1) << 32;

static bool is_within(const zs_box *inner, const zs_box *outer) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++) {
        within &= inner->low[axis] >= outer->low[axis] && inner->high[axis] <= outer->high[axis];
    }
    return within;
}

// Leaves the box as it was if the two have nothing in common.
static bool intersect(zs_box *box, const zs_box *other, double padding) {
    zs_box common;
    for (int axis = 0; axis < 3; axis++) {
        common.low[axis] = fmax(box->low[axis], other->low[axis] - padding);
        common.high[axis] = fmin(box->high[axis], other->high[axis] + padding);
        if (!(common.low[axis] < common.high[axis])) {
            return false;
        }
    }
    *box = common;
    return true;
}

// The part's own box, cut by any that the job or the scene gives.
static bool find_bounds(const zs_task *task, size_t part, zs_grid_request *request,
                        bool *holds_part, zs_error *error) {
    const zs_scene *scene = task->solid->scene;
    const zs_box *given = task->job.bounds    ? task->job.bounds
                          : scene->has_bounds ? &scene->bounds
                                              : NULL;
    zs_box own;
    zs_error cause = {0};
    *holds_part = zs_shape_bounds(zs_solid_shape(task->solid, part), &own, &cause);
    if (cause.status == ZS_OUT_OF_MEMORY) {
        return zs_fail_memory(error);
    }
    if (*holds_part && (!given || is_within(&own, given))) {
        *request = (zs_grid_request){own, .holds_solid = true};
        return true;
    }
    if (!given) { // It is empty or endless. That is an error only if the whole scene is.
        *request = (zs_grid_request){.holds_solid = true};
        return zs_shape_bounds(scene->shape, &request->bounds, error);
    }
    *request = (zs_grid_request){.bounds = *given};
    if (*holds_part) {
        // The padding keeps a face that lies on the part's own box from being taken for a cap.
        double size = fmin(zs_box_longest_side(&own), zs_box_longest_side(given));
        *holds_part = intersect(&request->bounds, &own, size / 1000);
    }
    return true;
}

static double shortest_side(const zs_box *box) {
    return fmin(zs_box_side(box, 0), fmin(zs_box_side(box, 1), zs_box_side(box, 2)));
}

// A coarse tolerance must not leave a small part, or a thin one, without samples.
static double coarsest_sensible_cell(const zs_box *bounds) {
    double longest = zs_box_longest_side(bounds);
    return fmin(longest / FEWEST_CELLS,
                fmax(shortest_side(bounds) / 2, longest / MOST_CELLS_FOR_THINNESS));
}

static void coarsen(zs_grid_request *request, double cell, const char *obstacle,
                    zs_sizing *sizing) {
    if (cell > request->cell) {
        request->cell = cell;
        sizing->obstacle = obstacle;
    }
}

// If no cell will do, the error is that of the coarsest.
static bool plan_within_float32(zs_grid_request *request, zs_sizing *sizing, zs_error *error) {
    while (!zs_grid_plan(request, &sizing->grid, error)) {
        if (!(request->cell > 0 && request->cell < zs_box_longest_side(&request->bounds) / 4)) {
            return false;
        }
        coarsen(request, 1.125 * request->cell, "float32, this far from the origin,", sizing);
    }
    return true;
}

// A tolerance that is hopeless gets the default one's grid, so that the answer comes at once.
static bool plan_within_reason(const zs_task *task, size_t part, zs_grid_request *request,
                               zs_sizing *sizing, zs_error *error) {
    const char *obstacle = "the size of the surface";
    double longest = zs_box_longest_side(&request->bounds);
    coarsen(request, longest / MOST_CELLS, obstacle, sizing);
    uint64_t triangles = 0;
    zs_field *field = zs_solid_part(task->solid, part, error);
    if (!field || !plan_within_float32(request, sizing, error) ||
        !zs_task_expect_triangles(task, field, &sizing->grid, &triangles, error)) {
        return false;
    }
    if (triangles <= most_triangles) {
        return true;
    }
    coarsen(request, ZS_CELL_IN_TOLERANCES * longest / ZS_TOLERANCES_IN_SIDE, obstacle, sizing);
    return plan_within_float32(request, sizing, error);
}

static double float32_step(const zs_box *bounds) {
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        farthest = fmax(farthest, fmax(-bounds->low[axis], bounds->high[axis]));
    }
    return FLT_EPSILON * farthest;
}

bool zs_size_part(const zs_task *task, size_t part, zs_sizing *sizing, zs_error *error) {
    const zs_job *job = &task->job;
    zs_grid_request request;
    *sizing = (zs_sizing){0};
    if (!find_bounds(task, part, &request, &sizing->holds_part, error)) {
        return false;
    }
    double longest = zs_box_longest_side(&request.bounds);
    double tolerance = job->tolerance > 0 ? job->tolerance : task->solid->scene->tolerance;
    sizing->tolerance = tolerance > 0 ? tolerance : longest / ZS_TOLERANCES_IN_SIDE;
    double needed = ZS_CELL_IN_TOLERANCES * sizing->tolerance;
    request.cell = fmin(needed, coarsest_sensible_cell(&request.bounds));
    request.limit = MOST_CELLS;
    if (job->cell > 0) {

        coarsen(&request, job->cell, "the cell size that was given", sizing);
    } else if (job->resolution > 0) {
        coarsen(&request, longest / job->resolution, "the resolution that was given", sizing);
    }
    if (job->grid_limit > 0) {
        coarsen(&request, longest / job->grid_limit, "the limit on the grid", sizing);
    }
    if (!plan_within_reason(task, part, &request, sizing, error)) {
        return false;
    }
    if (request.cell <= needed * (1 + FLT_EPSILON)) {
        // A part that is thinner than its tolerance could otherwise collapse altogether.
        sizing->target =
            fmin(sizing->tolerance, fmax(shortest_side(&request.bounds) / 4, request.cell));
        sizing->obstacle = NULL;
    } else {
        double reachable = fmax(longest / MOST_CELLS, float32_step(&request.bounds));
        sizing->target = fmax(sizing->tolerance, reachable);
    }
    return true;
}
