// One call that samples a grid: its options, its grid, and its figures so far.
#ifndef ZEROSET_LIBRARY_TASK_H
#define ZEROSET_LIBRARY_TASK_H

#include "handles.h"
#include "zeroset/finish.h"
#include "zeroset/probe.h"

typedef struct zs_task {
    zs_solid *solid;
    zs_job job;
    zs_listener listener;
    zs_progress progress;
    zs_grid grid;
    zs_outcome outcome;
    size_t memory;
    bool settles_all; // Every vertex is moved onto the surface, not only those near creases.
    bool clipped;
    uint64_t crossing; // As in zs_finish_tally.
} zs_task;

bool zs_job_grid(const zs_scene *scene, const zs_job *job, zs_grid *grid, zs_error *error);

bool zs_task_begin(zs_task *task, zs_solid *solid, const zs_job *job, zs_error *error);

// For a result that is or is not to have normals.
zs_finish_options zs_task_finish_options(const zs_task *task, bool normals);
zs_mesh_options zs_task_mesh_options(const zs_task *task, bool normals, int first_layer,
                                     int layer_count);

void zs_task_add_tally(zs_task *task, zs_finish_tally tally);

// How many points to scatter: `most` for a small tree, and fewer as each grows dearer.
size_t zs_task_affordable_points(const zs_task *task, size_t most);

// Runs the mesher, which leaves its mesh in the back end, and adds what it cost to the outcome.
bool zs_task_run_mesher(zs_task *task, zs_field *field, const zs_mesh_options *options,
                        zs_mesh_summary *summary, zs_error *error);

// Takes that mesh into host memory.
bool zs_task_download(zs_task *task, zs_mesh *mesh, zs_error *error);

// Gives the mesh the shape's colours, if it has any.
bool zs_task_paint(const zs_task *task, const zs_node *shape, zs_mesh *mesh, zs_error *error);

// Warns if the grid is too coarse for this wall.
void zs_task_warn_of_wall(const zs_task *task, double thickness, const double place[3]);

// Searches the field for such a wall, which a mesh may have missed altogether, and for a gap that
// it may close. Parts that are meshed one by one keep the gaps between them.
bool zs_task_check_walls(zs_task *task, bool by_parts, zs_error *error);

// Of clipping, crumbs, crossing and deviation.
void zs_task_give_warnings(const zs_task *task);

// Fails if no surface was found. Otherwise gives the warnings, and the outcome to the caller.
bool zs_task_end(zs_task *task, zs_outcome *outcome, zs_error *error);

#endif
