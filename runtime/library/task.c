#include "task.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "boundary.h"
#include "host_memory.h"
#include "zeroset/bounds.h"
#include "zeroset/color.h"
#include "zeroset/survey.h"
#include "zeroset/tree_size.h"

static int at_most_int(uint32_t number) {
    return number < INT32_MAX ? (int)number : INT32_MAX;
}

bool zs_job_grid(const zs_scene *scene, const zs_job *job, zs_grid *grid, zs_error *error) {
    zs_grid_request request = {
        .bounds = job->bounds ? *job->bounds : scene->bounds,
        .holds_solid = !job->bounds && !scene->has_bounds,
        .resolution = at_most_int(job->resolution),
        .cell = job->cell != 0 || job->resolution != 0 ? job->cell : scene->cell,
        .limit = at_most_int(job->grid_limit),
    };
    if (!(request.cell >= 0 && isfinite(request.cell))) {
        return zs_fail(error, "the cell size must be a positive number");
    }
    return (!request.holds_solid || zs_shape_bounds(scene->shape, &request.bounds, error)) &&
           zs_grid_plan(&request, grid, error);
}

bool zs_task_begin(zs_task *task, zs_solid *solid, const zs_job *job, zs_error *error) {
    *task = (zs_task){.solid = solid};
    if (!zs_receive(&task->job, job, error) ||
        !zs_receive(&task->listener, task->job.listener, error) ||
        !zs_job_grid(solid->scene, &task->job, &task->grid, error)) {
        return false;
    }
    if (!(task->job.tolerance >= 0 && isfinite(task->job.tolerance))) {
        return zs_fail(error, "the tolerance must be a positive number");
    }
    task->memory = task->job.memory ? task->job.memory : zs_memory_available() / 4 * 3;
    task->progress = zs_listener_progress(&task->listener);
    const zs_box *bounds = &task->grid.bounds;
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        longest = fmax(longest, bounds->high[axis] - bounds->low[axis]);
    }
    task->outcome = (zs_outcome){.bounds = *bounds,
                                 .cell = task->grid.cell,
                                 .resolution = (uint64_t)lround(longest / task->grid.cell)};
    return true;
}

zs_finish_options zs_task_finish_options(const zs_task *task, bool normals) {
    return (zs_finish_options){.sharp = task->job.sharp,
                               .tolerance = task->job.tolerance,
                               .normals = normals,
                               .threads = task->solid->device->threads,
                               .progress = &task->progress};
}

zs_mesh_options zs_task_mesh_options(const zs_task *task, bool normals, int first_layer,
                                     int layer_count) {
    zs_finish_options finish = zs_task_finish_options(task, normals);
    zs_mesh_options options = {
        .settled = task->settles_all, .first_layer = first_layer, .layer_count = layer_count};
    zs_finish_instruct(&finish, &task->grid, &options);
    return options;
}

void zs_task_add_tally(zs_task *task, zs_finish_tally tally) {
    task->outcome.crumbs += tally.crumbs;
    task->crossing += tally.crossing;
    task->outcome.deviation = fmax(task->outcome.deviation, tally.deviation);
}

size_t zs_task_affordable_points(const zs_task *task, size_t most) {
    const uint64_t small_tree = 256;
    zs_tree_size size;
    if (!zs_tree_measure(task->solid->scene->shape, &size, NULL) || size.nodes <= small_tree) {
        return most;
    }
    size_t count = most * small_tree / size.nodes;
    return count > most / 256 ? count : most / 256;
}

bool zs_task_run_mesher(zs_task *task, zs_field *field, const zs_mesh_options *options,
                        zs_mesh_summary *summary, zs_error *error) {
    task->solid->last_used = field;
    if (!zs_field_mesh(field, &task->grid, options, summary, error)) {
        return false;
    }
    size_t working_bytes = zs_backend_describe(task->solid->device->backend).working_bytes;
    if (working_bytes > task->outcome.working_bytes) {
        task->outcome.working_bytes = working_bytes;
    }
    task->outcome.mesh_ms += summary->mesh_ms;
    task->outcome.normals_ms += summary->normals_ms;
    task->clipped |= summary->clipped;
    return true;
}

bool zs_task_download(zs_task *task, zs_mesh *mesh, zs_error *error) {
    double start = zs_milliseconds();
    bool taken = zs_backend_take_mesh(task->solid->device->backend, mesh, error);
    task->outcome.download_ms += zs_milliseconds() - start;
    return taken;
}

bool zs_task_paint(const zs_task *task, const zs_node *shape, zs_mesh *mesh, zs_error *error) {
    if (!shape->has_color) {
        return true;
    }
    mesh->colors = malloc(4 * mesh->vertex_count + 1);
    return (mesh->colors || zs_fail_memory(error)) &&
           zs_shape_colors(shape, mesh->positions, mesh->vertex_count, task->solid->device->threads,
                           mesh->colors, error);
}

// The case table joins the outside across a face's diagonal, so a thinner wall can have holes.
static double thinnest_whole_wall(const zs_task *task) {
    return M_SQRT2 * task->grid.cell;
}

void zs_task_warn_of_wall(const zs_task *task, double thickness, const double place[3]) {
    if (thickness > 0 && thickness < thinnest_whole_wall(task)) {
        zs_listener_warn(
            &task->listener,
            "a wall at %.4g, %.4g, %.4g is %.3g mm thick, thinner than a cell's diagonal, "
            "and may have holes or be missing: try cells of %.2g mm",
            place[0], place[1], place[2], thickness, thickness / 2);
    }
}

// Samples on either side of a narrower gap can be neighbours, which the mesh then joins.
static double narrowest_open_gap(const zs_task *task) {
    return task->grid.cell;
}

bool zs_task_check_walls(zs_task *task, bool by_parts, zs_error *error) {
    zs_wall_search search = {.scattered = zs_task_affordable_points(task, 2048)};
    zs_wall wall = {.thickness = thinnest_whole_wall(task)};
    zs_wall gap = {.thickness = narrowest_open_gap(task)};
    for (size_t part = 0; part < (by_parts ? task->solid->scene->part_count : 1); part++) {
        zs_field *field = by_parts ? zs_solid_part(task->solid, part, error) : task->solid->whole;
        zs_probe probe = {field, &task->grid, &task->progress, "checking walls", 0};
        zs_wall own_wall;
        zs_wall own_gap;
        search.wall_reach = wall.thickness;
        search.gap_reach = gap.thickness;
        if (!field || !zs_find_walls(&probe, &search, &own_wall, &own_gap, error)) {
            return false;
        }
        wall = own_wall.thickness < wall.thickness ? own_wall : wall;
        gap = own_gap.thickness < gap.thickness ? own_gap : gap;
    }
    zs_task_warn_of_wall(task, wall.thickness, wall.place);
    if (gap.thickness < narrowest_open_gap(task)) {
        zs_listener_warn(&task->listener,
                         "a gap at %.4g, %.4g, %.4g is %.3g mm wide, narrower than a cell, and may "
                         "be closed: try cells of %.2g mm, or export",
                         gap.place[0], gap.place[1], gap.place[2], gap.thickness,
                         gap.thickness / 2);
    }
    return true;
}

void zs_task_give_warnings(const zs_task *task) {
    const zs_outcome *outcome = &task->outcome;
    if (task->clipped) {
        zs_listener_warn(&task->listener, "the solid is clipped by the bounds, and capped there");
    }
    if (outcome->crumbs > 0) {
        zs_listener_warn(&task->listener, "dropped %" PRIu64 " crumb%s smaller than a cell",
                         outcome->crumbs, outcome->crumbs == 1 ? "" : "s");
    }
    if (task->crossing > 0) {
        zs_listener_warn(&task->listener,
                         "at least %" PRIu64 " triangles pass through others, where the solid is "
                         "finer than the grid: use smaller cells",
                         task->crossing);
    }
    if (outcome->deviation > task->job.tolerance) {
        zs_listener_warn(
            &task->listener,
            "where the grid is too coarse, the mesh is up to %.2g mm from the surface, "
            "over the tolerance: use %ssmaller cells",
            outcome->deviation, task->job.sharp ? "" : "sharp edges or ");
    }
}

bool zs_task_end(zs_task *task, zs_outcome *outcome, zs_error *error) {
    if (task->outcome.triangles == 0) {
        return zs_fail(error, "no surface: the solid is empty, outside the bounds, or thinner "
                              "than a cell");
    }
    zs_task_give_warnings(task);
    zs_deliver(outcome, &task->outcome);
    return true;
}
