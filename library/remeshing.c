#include "library/remeshing.h"

#include <stdio.h>
#include <string.h>

#include "engine/base/box.h"
#include "library/sizing.h"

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
    return field && (!task->job.adaptive || zs_size_part(task, part, &made->sizing, error)) &&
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
    task->clipped |= summary->clipped;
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
        summary->deviation, at[0], at[1], at[2]);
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
