// One call that samples a grid: its options, its grid, and its figures so far.
#ifndef ZEROSET_LIBRARY_TASK_H
#define ZEROSET_LIBRARY_TASK_H

#include "library/handles.h"
#include "runtime/host/finish/finish.h"
#include "runtime/host/probe.h"

enum {
    // The default tolerance goes this many times into a part's longest side: 0.02 mm in 100.
    ZS_TOLERANCES_IN_SIDE = 5000,
    // The memory is shared among the mesher, the piece being made, the piece being written, and the
    // pieces that are kept to be read again.
    ZS_MEMORY_SHARES = 4,
};

typedef struct zs_task {
    zs_solid *solid;
    zs_job job;
    zs_listener listener;
    zs_progress progress;
    zs_grid grid;
    zs_outcome outcome;
    size_t memory;
    zs_mesh_target target; // If zeroed, a mesh stays in the back end's own arrays.
    bool projects_all;     // Every vertex is moved onto the surface, not only those near creases.
    zs_crossings crossings;
    bool crossings_unknown; // The search for them ran out of memory.
    double worst_excess;    // The factor by which a part missed its tolerance, or 0,
    char miss[768];         // what to say of it,
    double miss_place[3];   // and where.
} zs_task;

// `found` is used, or else filled, if neither the job nor the scene gives bounds.
bool zs_job_grid(const zs_scene *scene, const zs_job *job, zs_found_bounds *found, zs_grid *grid,
                 zs_error *error);

// For work on the job's own grid, which `adaptive` does not change.
bool zs_task_begin(zs_task *task, zs_solid *solid, const zs_job *job, zs_error *error);

// For meshing. An adaptive task has no grid until it has remeshed a part.
bool zs_task_begin_meshing(zs_task *task, zs_solid *solid, const zs_job *job, zs_error *error);

// For a result that is or is not to have normals.
zs_finish_options zs_task_finish_options(const zs_task *task, bool normals);
zs_mesh_options zs_task_mesh_options(const zs_task *task, bool normals, int first_layer,
                                     int layer_count);

// About how many triangles marching cubes would make. It stays 0 for a grid that is not fine, or
// when there is no telling.
bool zs_task_expect_triangles(const zs_task *task, zs_field *field, const zs_grid *grid,
                              uint64_t *expected, zs_error *error);

// How many points to scatter: `most` for a small tree, and fewer as each grows dearer.
size_t zs_task_affordable_points(const zs_task *task, size_t most);

// Runs the mesher, which leaves its mesh in the back end, and adds what it cost to the outcome.
bool zs_task_run_mesher(zs_task *task, zs_field *field, const zs_mesh_options *options,
                        zs_mesh_summary *summary, zs_error *error);

static inline bool zs_task_remeshes(const zs_task *task) {
    return task->job.adaptive || task->job.tolerance > 0;
}

// Leaves the mesh of one part, or of ZS_ALL_PARTS, in the back end, and adds it to the outcome. An
// adaptive task gets that part's grid. A strict one fails if the tolerance is not met.
bool zs_task_remesh(zs_task *task, size_t part, bool normals, zs_error *error);

// Takes the back end's mesh into host memory.
bool zs_task_download(zs_task *task, zs_mesh *mesh, zs_error *error);

// The same for the whole mesh of a part, or of ZS_ALL_PARTS, with any normals split at creases.
// The caller frees the piece with zs_piece_free, even after a failure.
bool zs_task_take_piece(zs_task *task, size_t part, zs_piece *piece, zs_error *error);

// Gives the mesh the shape's colours, if it has any.
bool zs_task_paint(zs_task *task, const zs_node *shape, zs_mesh *mesh, zs_error *error);

// Adds the time since `start` to the outcome, as colouring.
void zs_task_count_coloring(zs_task *task, double start);

// Notes what a search for crossings found, or `cause` if it failed. A mesh that is too large to
// search is still worth having, so running out of memory is only a warning.
bool zs_task_note_crossings(zs_task *task, const zs_crossings *found, const zs_error *cause,
                            zs_error *error);

// Searches the sharp mesh that is in the back end, and notes that.
bool zs_task_find_crossings(zs_task *task, zs_field *field, const zs_progress *progress,
                            zs_error *error);

void zs_task_warn_of_empty_part(const zs_task *task, size_t part);

// Warns if the grid is too coarse for this wall.
void zs_task_warn_of_wall(const zs_task *task, double thickness, const double place[3]);

// Searches the field for such a wall, which a mesh may have missed altogether, and for a gap that
// it may close. Parts that are meshed one by one keep the gaps between them.
bool zs_task_check_walls(zs_task *task, bool by_parts, zs_error *error);

// The mesher is held to the memory limit, but a remeshed result is made whole and may pass it.
void zs_task_warn_of_memory(const zs_task *task);

// Of clipping, small components, crossings, memory and a missed tolerance.
void zs_task_give_warnings(const zs_task *task);

// Fails if no surface was found. Otherwise gives the warnings, and the outcome to the caller.
bool zs_task_end(zs_task *task, zs_outcome *outcome, zs_error *error);

#endif
