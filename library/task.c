#include "library/task.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "engine/base/box.h"
#include "engine/model/evaluate/color.h"
#include "engine/model/tree_size.h"
#include "runtime/host/measure/measure.h"

enum {
    // Triangles are estimated on a grid that meshes in milliseconds. That is worth doing only for
    // one so many times finer that its own mesh takes long.
    ESTIMATE_RESOLUTION = 192,
    LEAST_ESTIMATE_RATIO = 8,
    // A point costs in proportion to the tree, so a tree of more nodes gets fewer points, but
    // always the given part of them, to keep the statistics of some use.
    SMALL_TREE = 256,
    LEAST_POINTS_SHARE = 256,
    // The check before a mesh must be cheap beside it, and so can miss a small wall.
    WALL_CHECK_POINTS = 2048,
};

static int at_most_int(uint32_t number) {
    return number < INT32_MAX ? (int)number : INT32_MAX;
}

static bool find_bounds(const zs_scene *scene, zs_found_bounds *found, zs_box *bounds,
                        zs_error *error) {
    found->known = found->known || zs_scene_find_bounds(scene, &found->box, error);
    *bounds = found->box;
    return found->known;
}

bool zs_job_grid(const zs_scene *scene, const zs_job *job, zs_found_bounds *found, zs_grid *grid,
                 zs_error *error) {
    zs_grid_request request = {
        .bounds = job->bounds ? *job->bounds : scene->bounds,
        .holds_solid = !job->bounds && !scene->has_bounds,
        .resolution = at_most_int(job->resolution),
        .cell = job->cell != 0 || job->resolution != 0 ? job->cell : scene->cell,
        .limit = at_most_int(job->grid_limit),
    };
    return zs_check_positive("cell size", request.cell, error) &&
           (!request.holds_solid || find_bounds(scene, found, &request.bounds, error)) &&
           zs_grid_plan(&request, grid, error);
}

static bool read_job(zs_task *task, zs_solid *solid, const zs_job *job, zs_error *error) {
    *task = (zs_task){.solid = solid};
    if (!zs_receive(&task->job, job, error) ||
        !zs_receive(&task->listener, task->job.listener, error) ||
        !zs_check_positive("cell size", task->job.cell, error) ||
        !zs_check_positive("tolerance", task->job.tolerance, error) ||
        !zs_check_positive("edge length", task->job.edge, error)) {
        return false;
    }
    // By default, a quarter is left to the caller and to other programs.
    task->memory = task->job.memory ? task->job.memory : solid->device->host_memory / 4 * 3;
    task->progress = zs_listener_progress(&task->listener);
    return true;
}

static bool plan_grid(zs_task *task, zs_error *error) {
    if (!zs_job_grid(task->solid->scene, &task->job, &task->solid->bounds, &task->grid, error)) {
        return false;
    }
    double longest = zs_box_longest_side(&task->grid.bounds);
    task->outcome = (zs_outcome){.bounds = task->grid.bounds,
                                 .cell = task->grid.cell,
                                 .resolution = (uint64_t)lround(longest / task->grid.cell)};
    return true;
}

bool zs_task_begin(zs_task *task, zs_solid *solid, const zs_job *job, zs_error *error) {
    if (!read_job(task, solid, job, error)) {
        return false;
    }
    task->job.adaptive = false;
    return plan_grid(task, error);
}

bool zs_solid_plan(zs_solid *solid, const zs_job *job, zs_outcome *outcome, zs_error *error) {
    zs_task task;
    if (!zs_task_begin(&task, solid, job, error)) {
        return false;
    }
    zs_deliver(outcome, &task.outcome);
    return true;
}

bool zs_task_begin_meshing(zs_task *task, zs_solid *solid, const zs_job *job, zs_error *error) {
    if (!read_job(task, solid, job, error)) {
        return false;
    }
    const zs_job *own = &task->job;
    if ((own->strict || own->edge > 0) && !own->adaptive && own->tolerance == 0) {
        return zs_fail(error, "`strict` and `edge` need `adaptive` or a tolerance");
    }
    return own->adaptive || plan_grid(task, error);
}

zs_finish_options zs_task_finish_options(const zs_task *task, bool normals) {
    return (zs_finish_options){.sharp = task->job.sharp,
                               .normals = normals,
                               .threads = task->solid->device->threads,
                               .progress = &task->progress};
}

zs_mesh_options zs_task_mesh_options(const zs_task *task, bool normals, int first_layer,
                                     int layer_count) {
    zs_finish_options finish = zs_task_finish_options(task, normals);
    zs_mesh_options options = {.projected = task->projects_all,
                               .first_layer = first_layer,
                               .layer_count = layer_count,
                               .target = task->target};
    zs_finish_instruct(&finish, &task->grid, &options);
    return options;
}

// Triangles grow as the square of the resolution. Counting those of a fine grid takes long, so a
// coarse one is asked.
bool zs_task_expect_triangles(const zs_task *task, zs_field *field, const zs_grid *grid,
                              uint64_t *expected, zs_error *error) {
    double ratio = round(zs_box_longest_side(&grid->bounds) / grid->cell) / ESTIMATE_RESOLUTION;
    zs_grid_request request = {grid->bounds, .resolution = ESTIMATE_RESOLUTION};
    zs_mesh_options options = {.memory_limit = task->memory / ZS_MEMORY_SHARES + 1,
                               .progress = &task->progress};
    zs_grid coarse_grid;
    zs_mesh_summary summary;
    zs_error cause = {0};
    if (ratio >= LEAST_ESTIMATE_RATIO && zs_grid_plan(&request, &coarse_grid, &cause) &&
        zs_field_mesh(field, &coarse_grid, &options, &summary, &cause)) {
        *expected = (uint64_t)((double)summary.triangles * ratio * ratio);
    }
    return cause.status != ZS_CANCELLED || zs_fail_cancelled(error);
}

size_t zs_task_affordable_points(const zs_task *task, size_t most) {
    zs_tree_size size;
    if (!zs_tree_measure(task->solid->scene->shape, &size, NULL) || size.nodes <= SMALL_TREE) {
        return most;
    }
    size_t count = most * SMALL_TREE / size.nodes;
    return count > most / LEAST_POINTS_SHARE ? count : most / LEAST_POINTS_SHARE;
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
    task->outcome.clipped |= summary->clipped;
    return true;
}

bool zs_task_download(zs_task *task, zs_mesh *mesh, zs_error *error) {
    double start = zs_milliseconds();
    bool taken = zs_backend_take_mesh(task->solid->device->backend, mesh, error);
    task->outcome.download_ms += zs_milliseconds() - start;
    return taken;
}

bool zs_task_take_piece(zs_task *task, size_t part, zs_piece *piece, zs_error *error) {
    zs_mesh mesh = {0};
    bool taken = zs_task_download(task, &mesh, error);
    *piece = zs_piece_whole(&mesh);
    bool has_creases = task->job.sharp || task->outcome.tolerance > 0;
    if (!taken || !mesh.normals || !has_creases) {
        return taken;
    }
    double start = zs_milliseconds();
    zs_probe probe = {zs_solid_part(task->solid, part, error), &task->grid, &task->progress,
                      "splitting normals", 0};
    bool done = probe.field && zs_piece_split_normals(&probe, piece, error);
    task->outcome.finish_ms += zs_milliseconds() - start;
    return done;
}

bool zs_task_paint(zs_task *task, const zs_node *shape, zs_mesh *mesh, zs_error *error) {
    if (!shape->has_color) {
        return true;
    }
    double start = zs_milliseconds();
    mesh->colors = malloc(4 * mesh->vertex_count + 1);
    bool done = (mesh->colors || zs_fail_memory(error)) &&
                zs_shape_colors(shape, mesh->positions, mesh->vertex_count,
                                task->solid->device->threads, mesh->colors, error);
    zs_task_count_coloring(task, start);
    return done;
}

void zs_task_count_coloring(zs_task *task, double start) {
    double elapsed = zs_milliseconds() - start;
    task->outcome.color_ms += elapsed;
    task->outcome.finish_ms += elapsed;
}

bool zs_task_note_crossings(zs_task *task, const zs_crossings *found, const zs_error *cause,
                            zs_error *error) {
    if (cause && cause->status != ZS_OUT_OF_MEMORY) {
        zs_error_set(error, cause->status, "%s", cause->message);
        return false;
    }
    task->crossings_unknown |= cause != NULL;
    if (!cause) {
        zs_crossings_add(&task->crossings, found);
    }
    return true;
}

bool zs_task_find_crossings(zs_task *task, zs_field *field, const zs_progress *progress,
                            zs_error *error) {
    zs_crossings found;
    zs_error cause;
    double start = zs_milliseconds();
    bool done = zs_field_find_crossings(field, &task->grid, NULL, progress, &found, &cause);
    task->outcome.finish_ms += zs_milliseconds() - start;
    return zs_task_note_crossings(task, &found, done ? NULL : &cause, error);
}

void zs_task_warn_of_empty_part(const zs_task *task, size_t part) {
    zs_listener_warn(&task->listener, "the part \"%s\" has no surface on this grid",
                     task->solid->scene->parts[part].name);
}

// The case table joins the outside across a face's diagonal, so a thinner wall can have holes.
static double thinnest_whole_wall(const zs_task *task) {
    return M_SQRT2 * task->grid.cell;
}

void zs_task_warn_of_wall(const zs_task *task, double thickness, const double place[3]) {
    if (thickness > 0 && thickness < thinnest_whole_wall(task)) {
        zs_listener_warn_at(
            &task->listener, place,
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
    zs_wall_search search = {.scattered = zs_task_affordable_points(task, WALL_CHECK_POINTS)};
    zs_wall wall = {.thickness = thinnest_whole_wall(task)};
    zs_wall gap = {.thickness = narrowest_open_gap(task)};
    for (size_t part = 0; part < (by_parts ? task->solid->scene->part_count : 1); part++) {
        zs_field *field = zs_solid_part(task->solid, by_parts ? part : ZS_ALL_PARTS, error);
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
        zs_listener_warn_at(
            &task->listener, gap.place,
            "a gap at %.4g, %.4g, %.4g is %.3g mm wide, narrower than a cell, and may "
            "be closed: try cells of %.2g mm, or export",
            gap.place[0], gap.place[1], gap.place[2], gap.thickness, gap.thickness / 2);
    }
    return true;
}

bool zs_solid_check_grid(zs_solid *solid, const zs_job *job, zs_error *error) {
    zs_task task;
    return zs_task_begin(&task, solid, job, error) && zs_task_check_walls(&task, false, error);
}

void zs_task_warn_of_memory(const zs_task *task) {
    const zs_outcome *outcome = &task->outcome;
    if (outcome->tolerance > 0 && outcome->working_bytes > task->memory) {
        zs_listener_warn(
            &task->listener, "remeshing took about %.0f MiB, over the memory limit of %.4g MiB",
            ceil((double)outcome->working_bytes / (1 << 20)), (double)task->memory / (1 << 20));
    }
}

void zs_task_give_warnings(const zs_task *task) {
    const zs_outcome *outcome = &task->outcome;
    if (task->outcome.clipped) {
        zs_listener_warn(&task->listener, "the solid is clipped by the bounds, and capped there");
    }
    // An adaptive mesh has been measured without them, so a real one shows in its deviation.
    if (outcome->crumbs > 0 && !task->job.adaptive) {
        zs_listener_warn(&task->listener, "dropped %" PRIu64 " component%s smaller than a cell",
                         outcome->crumbs, outcome->crumbs == 1 ? "" : "s");
    }
    const zs_crossings *crossings = &task->crossings;
    if (crossings->triangles > 0) {
        const double place[3] = {crossings->place[0], crossings->place[1], crossings->place[2]};
        zs_listener_warn_at(&task->listener, place,
                            "%" PRIu64 " triangles cross others, as at %.4g, %.4g, %.4g, where the "
                            "solid is finer than the grid: give a tolerance, or export",
                            crossings->triangles, place[0], place[1], place[2]);
    } else if (task->crossings_unknown) {
        zs_listener_warn(&task->listener,
                         "there was no memory to search the mesh for triangles that cross");
    }
    zs_task_warn_of_memory(task);
    if (task->worst_excess > 0) {
        // A part that was left out has no place.
        zs_listener_warn_at(&task->listener, isfinite(task->worst_excess) ? task->miss_place : NULL,
                            "%s", task->miss);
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
