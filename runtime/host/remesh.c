// Makes attempts at a mesh, each with smaller cells where the last was at fault, and keeps the
// best.
#include "zeroset/remesh.h"

#include "host/slabs.h"
#include "host/steps.h"
#include "kernels/decimate/samples.h"

enum {
    MOST_ATTEMPTS = 4,
    MOST_MARKED_CELLS = 1 << 17,
    MARKED_CELL_BYTES = 96 << 10, // What one adds to simplifying, if it is bisected in full.
};

// More would hardly be quicker, and a smaller GPU could not take it.
static const size_t MOST_SLAB_BYTES = (size_t)12 << 30;

typedef struct remesher {
    zs_runner runner;
    const zs_remesh_options *options;
    zs_slabs slabs;
    zs_indexed_mesh best; // Of the attempts so far. The summary has its deviation.
    zs_remesh_summary summary;
} remesher;

static double measured_deviation(const zs_runner *runner) {
    return fmax(zs_key_distance(runner->counters.missed),
                zs_key_distance(runner->counters.farthest));
}

static void keep_as_best(remesher *state) {
    zs_runner *runner = &state->runner;
    zs_remesh_summary *summary = &state->summary;
    summary->deviation = measured_deviation(runner);
    summary->farthest[0] = runner->counters.place.x;
    summary->farthest[1] = runner->counters.place.y;
    summary->farthest[2] = runner->counters.place.z;
    summary->small_components = runner->counters.small_components;
    state->best = (zs_indexed_mesh){0};
    zs_pack_mesh(runner, &state->best, ZS_BLOCK_BEST_POSITIONS, ZS_BLOCK_BEST_INDICES,
                 ZS_REMESH_BLOCKS);
    if (state->options->normals) {
        state->best.normals = runner->work.indexed.normals =
            zs_reserve(runner, ZS_BLOCK_BEST_NORMALS, state->best.vertex_count, sizeof(zs_xyz), 0);
        zs_run(runner, ZS_REMESH_PACK_NORMAL, runner->work.mesh.vertex_count);
    }
}

// The side of the smallest cubes. Float32 must still be able to place a vertex well inside an edge.
// Many marked cells are bisected less, to stay in proportion to the rest, and within the memory.
static int finest_side(const remesher *state, double marked_cells) {
    const zs_remeshing *work = &state->runner.work;
    double least = fmax(fmax(state->options->finest_cell, 256.0 * work->surface.rounding),
                        0.5 * work->tolerance);
    double most_cells =
        fmin(2048 + (double)state->slabs.bricks / 4,
             (double)state->slabs.count * (double)state->slabs.most_bytes / MARKED_CELL_BYTES);
    int side = 4;
    for (; side < ZS_CELL_UNITS &&
           ((double)work->cell * side / ZS_CELL_UNITS < least || marked_cells > most_cells);
         side *= 2) {
        most_cells *= 4;
    }
    return side;
}

// Marks the cells where the mesh is at fault. False if another attempt would be no different.
static bool mark_faults(remesher *state) {
    zs_runner *runner = &state->runner;
    zs_contouring *contouring = &runner->work.contouring;
    if (runner->counters.crossings == 0 && finest_side(state, 0) == ZS_CELL_UNITS) {
        return false;
    }
    if (contouring->marked_cells.size == 0) {
        contouring->marked_cells =
            zs_reserve_table(runner, ZS_BLOCK_MARKED_CELLS, MOST_MARKED_CELLS);
    }
    ZS_CLEAR_COUNTER(runner, has_new_fault);
    zs_run(runner, ZS_REMESH_MARK_FAULT, runner->work.mesh.triangle_count);
    zs_remesh_counters counters = zs_read_counters(runner);
    contouring->finest_side = finest_side(state, counters.marked_cells);
    return counters.has_new_fault && counters.marked_cells <= MOST_MARKED_CELLS &&
           (counters.crossings > 0 || contouring->finest_side < ZS_CELL_UNITS);
}

// Keeps the mesh if it is the best so far. True if another attempt could do better.
//
// A mesh that is nearly right is worth one, since a new fault may be a matter of chance. One that
// stays far off has a cusp, or detail without end.
static bool attempt(remesher *state) {
    const double nearly_right = 2; // Tolerances.
    zs_runner *runner = &state->runner;
    zs_simplify_slabs(runner, &state->slabs);
    if (state->slabs.joined.triangle_count == 0) {
        return false;
    }
    if (!zs_finish_slabs(runner, &state->slabs)) {
        return true;
    }
    double deviation = measured_deviation(runner);
    double best = state->best.triangle_count > 0 ? state->summary.deviation : INFINITY;
    if (deviation < best || isinf(best)) {
        keep_as_best(state);
    }
    return deviation > runner->work.tolerance &&
           deviation < fmax(0.75 * best, nearly_right * runner->work.tolerance);
}

static void remesh(remesher *state) {
    zs_runner *runner = &state->runner;
    zs_remeshing *work = &runner->work;
    work->contouring.finest_side = ZS_CELL_UNITS;
    while (attempt(state) && work->attempt + 1 < MOST_ATTEMPTS && mark_faults(state)) {
        work->attempt++;
    }
    if (state->best.triangle_count > 0) {
        return;
    }
    if (state->slabs.joined.triangle_count == 0) {
        state->summary.small_components = zs_read_counters(runner).small_components;
        return;
    }
    // Every attempt had crossings. Only coarsening and the smallest cells can make any.
    state->slabs.coarsens = false;
    work->contouring = (zs_contouring){.finest_side = ZS_CELL_UNITS};
    attempt(state);
    if (!runner->failed && state->best.triangle_count == 0) {
        zs_runner_check(
            runner,
            zs_fail(
                runner->error,
                "the surface has detail too fine for float32 coordinates, and its mesh would cross "
                "itself: move the model nearer to the origin, or use a larger tolerance"));
    }
}

static void *copy_to_block(zs_runner *runner, zs_remesh_block block, const void *items,
                           size_t count, size_t item_size) {
    void *copy = items ? zs_reserve(runner, block, count, item_size, 0) : NULL;
    zs_copy(runner, copy, items, items ? count * item_size : 0);
    return copy;
}

// Makes it the back end's mesh.
static zs_mesh hand_over(zs_runner *runner, const zs_indexed_mesh *mesh) {
    size_t vertices = mesh->vertex_count;
    return (zs_mesh){
        .positions =
            copy_to_block(runner, ZS_BLOCK_POSITIONS, mesh->positions, vertices, sizeof(zs_xyz)),
        .normals = copy_to_block(runner, ZS_BLOCK_NORMALS, mesh->normals, vertices, sizeof(zs_xyz)),
        .indices = copy_to_block(runner, ZS_BLOCK_INDICES, mesh->indices, mesh->triangle_count,
                                 sizeof(unsigned[3])),
        .vertex_count = vertices,
        .triangle_count = mesh->triangle_count};
}

bool zs_field_remesh(zs_field *field, const zs_grid *grid, const zs_remesh_options *options,
                     zs_remesh_summary *summary, zs_error *error) {
    if (!(options->tolerance > 0 && isfinite(options->tolerance) && options->edge >= 0 &&
          isfinite(options->edge))) {
        return zs_fail(error, "the tolerance and the edge length must be positive numbers");
    }
    size_t limit = options->memory_limit;
    remesher state = {
        .options = options,
        .slabs = {zs_grid_for_contour(grid),
                  .most_bytes = limit && limit / 2 < MOST_SLAB_BYTES ? limit / 2 : MOST_SLAB_BYTES,
                  .coarsens = true}};
    zs_runner *runner = &state.runner;
    zs_remeshing *work = &runner->work;
    zs_backend *backend = field->backend;
    backend->mesh = (zs_mesh){0};
    zs_runner_open(runner, field, grid, options->progress, error);
    double start = zs_milliseconds();
    // Edits that aim below float32's own spacing would never end.
    work->tolerance =
        (float)fmin(fmax(options->tolerance, 4.0 * work->surface.rounding), 1e4 * grid->cell);
    work->edge = (float)options->edge;
    work->seeks_detail = options->seeks_detail;

    remesh(&state);
    zs_mesh mesh = hand_over(runner, &state.best);
    state.summary.slabs = state.slabs.count;
    state.summary.clipped = state.slabs.clipped;
    state.summary.mesh_ms = state.slabs.mesh_ms;
    state.summary.vertices = mesh.vertex_count;
    state.summary.triangles = mesh.triangle_count;
    state.summary.working_bytes = runner->most_bytes;
    bool ok = zs_runner_close(runner);
    backend->mesh = mesh;
    ok = ok && (!options->target.reserve || zs_copy_to_target(backend, options->target, error));
    backend->mesh = ok && !options->target.reserve ? mesh : (zs_mesh){0};
    state.summary.finish_ms = zs_milliseconds() - start - state.summary.mesh_ms;
    if (ok && summary) {
        *summary = state.summary;
    }
    return ok;
}
