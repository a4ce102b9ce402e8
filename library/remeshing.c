// Remeshes a part to a tolerance: chooses the grid that it needs, and judges the result.
#include <float.h>
#include <stdio.h>
#include <string.h>

#include "engine/base/box.h"
#include "engine/model/bounds/bounds.h"
#include "library/task.h"

// Each is a number of steps along the longest side.
enum {
    FEWEST_CELLS = 32,              // So that a coarse tolerance still finds the part's form.
    MOST_CELLS_FOR_THINNESS = 2048, // A sheet gets two cells through it, until that costs this.
    MOST_CELLS = 1 << 18,           // That a grid can have.
};

// A surface that marching cubes would give more triangles takes hours even to visit.
static const uint64_t MOST_TRIANGLES = UINT64_C(1) << 32;

// The padding keeps a face that lies on a part's own box from being taken for a cap.
static const double PADDINGS_IN_SIDE = 1000;

// A cell that float32 refuses grows by small steps, to end near the finest that will do.
static const double COARSENING = 1.125;

typedef struct zs_sizing {
    zs_grid grid;
    double tolerance;
    double target; // To remesh to: the tolerance, unless that is absurdly fine or coarse.
    // What kept the grid coarser than the tolerance needs, to go before "allows". NULL if nothing.
    const char *obstacle;
    bool holds_part; // The part has a box of its own, and the grid takes in some of that.
} zs_sizing;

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
    *holds_part = zs_shape_bounds(zs_model_shape(task->solid->model, part), &own, &cause);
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
        double size = fmin(zs_box_longest_side(&own), zs_box_longest_side(given));
        *holds_part = intersect(&request->bounds, &own, size / PADDINGS_IN_SIDE);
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
        coarsen(request, COARSENING * request->cell, "float32, this far from the origin,", sizing);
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
    if (triangles <= MOST_TRIANGLES) {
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

// For an adaptive task, and one of its parts or ZS_ALL_PARTS.
static bool size_part(const zs_task *task, size_t part, zs_sizing *sizing, zs_error *error) {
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

typedef struct remeshed {
    zs_sizing sizing;
    zs_remesh_summary summary;
} remeshed;

static bool run_remesher(zs_task *task, zs_field *field, bool normals, remeshed *made,
                         zs_error *error) {
    zs_remesh_options options = {.tolerance = made->sizing.target,
                                 .edge = task->job.edge,
                                 .seeks_detail = task->job.adaptive,
                                 .normals = normals,
                                 .memory_limit = task->memory,
                                 .target = task->target,
                                 .progress = &task->progress};
    task->solid->last_used = field;
    if (!zs_field_remesh(field, &made->sizing.grid, &options, &made->summary, error)) {
        return false;
    }
    task->outcome.mesh_ms += made->summary.mesh_ms;
    task->outcome.finish_ms += made->summary.finish_ms;
    if (made->summary.working_bytes > task->outcome.working_bytes) {
        task->outcome.working_bytes = made->summary.working_bytes;
    }
    return true;
}

// The policy for one part: which grid it is remeshed on. The last mesh made is the one that counts.
static bool remesh_part(zs_task *task, size_t part, bool normals, remeshed *made, zs_error *error) {
    made->sizing = (zs_sizing){task->grid, task->job.tolerance, .target = task->job.tolerance};
    zs_field *field = zs_solid_part(task->solid, part, error);
    return field && (!task->job.adaptive || size_part(task, part, &made->sizing, error)) &&
           run_remesher(task, field, normals, made, error);
}

static void add_grid(zs_outcome *outcome, const zs_grid *grid) {
    zs_box *bounds = &outcome->bounds;
    *bounds = outcome->cell > 0 ? *bounds : grid->bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = fmin(bounds->low[axis], grid->bounds.low[axis]);
        bounds->high[axis] = fmax(bounds->high[axis], grid->bounds.high[axis]);
    }
    outcome->cell = fmax(outcome->cell, grid->cell);
    outcome->resolution = (uint64_t)lround(zs_box_longest_side(bounds) / outcome->cell);
}

static void add_to_outcome(zs_task *task, const remeshed *made) {
    const zs_remesh_summary *summary = &made->summary;
    zs_outcome *outcome = &task->outcome;
    add_grid(outcome, &made->sizing.grid);
    outcome->vertices += summary->vertices;
    outcome->triangles += summary->triangles;
    outcome->pieces += summary->slabs;
    outcome->crumbs += summary->small_components;
    outcome->tolerance = fmax(outcome->tolerance, made->sizing.tolerance);
    if (summary->deviation > outcome->deviation) {
        outcome->deviation = summary->deviation;
        memcpy(outcome->farthest, summary->farthest, sizeof summary->farthest);
    }
    task->outcome.clipped |= summary->clipped;
}

// To three digits, so that a narrow miss does not print as the tolerance itself.
static double rounded_up(double distance) {
    double unit = pow(10, floor(log10(distance)) - 2);
    return distance > 0 && isfinite(distance) ? ceil(distance / unit + 0.5) * unit : distance;
}

// Says how the mesh misses its tolerance. Returns by what factor, or 0 if it does not.
static double describe_miss(const zs_task *task, const remeshed *made, char *text, size_t size) {
    const zs_sizing *sizing = &made->sizing;
    const zs_remesh_summary *summary = &made->summary;
    if (summary->triangles == 0) {
        snprintf(text, size, "it is thinner than a cell of %.3g mm, and was left out",
                 sizing->grid.cell);
        return INFINITY;
    }
    const double *at = summary->farthest;
    size_t length = (size_t)snprintf(
        text, size, "the mesh is up to %.3g mm from the surface, at %.6g, %.6g, %.6g",
        rounded_up(summary->deviation), at[0], at[1], at[2]);
    double excess = summary->deviation / sizing->tolerance;
    if (sizing->obstacle) {
        double needed = ZS_CELL_IN_TOLERANCES * sizing->tolerance;
        snprintf(
            text + length, size - length,
            ", and detail may be lost: that takes cells of %.3g mm, but %s allows only %.3g mm",
            needed, sizing->obstacle, sizing->grid.cell);
        return fmax(excess, sizing->grid.cell / needed);
    }
    if (!task->job.adaptive) {
        snprintf(text + length, size - length, ": use smaller cells, or export");
    }
    return summary->deviation <= sizing->tolerance ? 0 : fmax(excess, 1);
}

// Of all the parts that miss, the task tells only of the worst.
static void judge(zs_task *task, size_t part, const remeshed *made) {
    char how[sizeof task->miss / 2];
    double excess = describe_miss(task, made, how, sizeof how);
    if (excess <= task->worst_excess) {
        return;
    }
    task->worst_excess = excess;
    memcpy(task->miss_place, made->summary.farthest, sizeof task->miss_place);
    if (part == ZS_ALL_PARTS) {
        snprintf(task->miss, sizeof task->miss, "the tolerance of %.3g mm is not met: %s",
                 made->sizing.tolerance, how);
    } else {
        snprintf(task->miss, sizeof task->miss,
                 "the tolerance of %.3g mm is not met in the part \"%.100s\": %s",
                 made->sizing.tolerance, task->solid->scene->parts[part].name, how);
    }
}

bool zs_task_remesh(zs_task *task, size_t part, bool normals, zs_error *error) {
    remeshed made;
    if (!remesh_part(task, part, normals, &made, error)) {
        return false;
    }
    task->grid = made.sizing.grid;
    add_to_outcome(task, &made);
    if (made.summary.triangles > 0 || (part != ZS_ALL_PARTS && made.sizing.holds_part)) {
        judge(task, part, &made);
    } else if (part != ZS_ALL_PARTS) {
        zs_task_warn_of_empty_part(task, part);
    }
    task->outcome.met = task->worst_excess == 0;
    return task->outcome.met || !task->job.strict || zs_fail(error, "%s", task->miss);
}
