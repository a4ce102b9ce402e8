// Remeshes a grid slab by slab, joins the slabs, and checks the whole.
#include "zeroset/remesh.h"

#include "host/steps.h"
#include "kernels/contour/bisection.h"

enum {
    // What a brick's share of the mesh takes to simplify, at its largest.
    BRICK_BYTES = 6 << 10,
    MAP_BRICKS_IN_BYTE = 2, // The map has bits and sums for culled bricks too.
    ROUGH_RESOLUTION = 256,
    MOST_ATTEMPTS = 4,
    MOST_MARKED_CELLS = 1 << 17,
    MARKED_CELL_BYTES = 96 << 10, // What one adds to simplifying, if it is bisected in full.
};

// More would hardly be quicker, and a smaller GPU could not take it.
static const size_t MOST_SLAB_BYTES = (size_t)12 << 30;

typedef struct remesher {
    zs_runner runner;
    const zs_remesh_options *options;
    zs_grid grid; // The one that is sampled.
    size_t slab_bytes;
    bool coarsens;
    size_t bricks; // In all slabs.
    zs_indexed_mesh joined;
    zs_remesh_summary summary;
    zs_indexed_mesh best; // Of the attempts so far. The summary has its deviation.
} remesher;

// The whole grid's box, with at most so many cells along a side.
static zs_lattice coarser_grid(const zs_grid *grid, int resolution) {
    int longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        longest = grid->cells[axis] > longest ? grid->cells[axis] : longest;
    }
    int factor = (longest + resolution - 1) / resolution;
    zs_grid coarse = *grid;
    coarse.cell *= (float)factor;
    for (int axis = 0; axis < 3; axis++) {
        coarse.cells[axis] = (grid->cells[axis] + factor - 1) / factor;
        coarse.end[axis] = fmaf((float)coarse.cells[axis], coarse.cell, coarse.origin[axis]);
    }
    return zs_lattice_of(&coarse, 0, 0);
}

static double slab_bytes(const remesher *state, double bricks, int layers) {
    zs_lattice whole = zs_lattice_of(&state->grid, 0, 0);
    return bricks * BRICK_BYTES +
           (double)zs_brick_number(&whole, 0, 0, layers) / MAP_BRICKS_IN_BYTE;
}

// Culling too thick a slab could itself take too much, so a rough grid gives a first guess.
static int guess_slab_layers(remesher *state) {
    int layers = zs_grid_layers(&state->grid);
    zs_lattice whole = zs_lattice_of(&state->grid, 0, 0);
    if (slab_bytes(state, (double)zs_brick_number(&whole, 0, 0, layers), layers) <=
        (double)state->slab_bytes) {
        return layers;
    }
    zs_lattice rough = coarser_grid(&state->grid, ROUGH_RESOLUTION);
    double factor = (double)rough.cell / whole.cell;
    double bytes =
        slab_bytes(state, (double)zs_cull(&state->runner, rough) * factor * factor, layers);
    return (int)fmax(1, fmin(layers, 2 * layers * (double)state->slab_bytes / bytes));
}

// Makes the first mesh of as many layers from `first` as fit, up to `layers`, and returns how many.
static int mesh_slab(remesher *state, int first, int layers) {
    zs_runner *runner = &state->runner;
    size_t bricks = zs_cull(runner, zs_lattice_of(&state->grid, first, layers));
    while (layers > 1 && slab_bytes(state, (double)bricks, layers) > (double)state->slab_bytes) {
        layers = (layers + 1) / 2;
        bricks = zs_cull(runner, zs_lattice_of(&state->grid, first, layers));
    }
    state->bricks += bricks;
    double start = zs_milliseconds();
    zs_contour(runner, bricks);
    state->summary.clipped |= zs_read_counters(runner).clipped != 0;
    state->summary.mesh_ms += zs_milliseconds() - start;
    return layers;
}

// What is left after coarsening shows all that the grid has found, and is much less to check.
static void keep_samples(zs_runner *runner) {
    zs_remeshing *work = &runner->work;
    size_t count = (size_t)work->sample_count + work->mesh.vertex_count;
    work->samples =
        zs_reserve(runner, ZS_BLOCK_SAMPLES, count, sizeof *work->samples, work->sample_count);
    zs_run(runner, ZS_REMESH_KEEP_SAMPLE, work->mesh.vertex_count);
    work->sample_count = (unsigned)count;
}

static void simplify_slab(remesher *state) {
    zs_runner *runner = &state->runner;
    zs_load_mesh(runner);
    zs_coarsen(runner, state->coarsens ? 400 : 0);
    zs_begin_editing(runner);
    // If specks are promised, the mesh answers for the small components that are dropped.
    if (runner->work.seeks_detail) {
        keep_samples(runner);
    }
    zs_drop_small_components(runner);
    if (!runner->work.seeks_detail) {
        keep_samples(runner);
    }
    zs_attach_samples(runner);
    zs_simplify(runner);
}

// `height` is that of the slab's bottom.
static void join_slab(remesher *state, float height) {
    zs_runner *runner = &state->runner;
    zs_remeshing *work = &runner->work;
    if (state->joined.vertex_count > 0) {
        work->indexed = state->joined;
        work->seam = zs_reserve_table(runner, ZS_BLOCK_TABLE, zs_read_counters(runner).open_edges);
        work->seam_height = height;
        zs_run(runner, ZS_REMESH_NOTE_SEAM_VERTEX, state->joined.vertex_count);
    }
    zs_pack_mesh(runner, &state->joined, ZS_BLOCK_JOINED_POSITIONS, ZS_BLOCK_JOINED_INDICES,
                 ZS_BLOCK_JOINED_QUADRICS);
    work->seam = (zs_hash_table){0};
}

static void remesh_slabs(remesher *state) {
    zs_runner *runner = &state->runner;
    zs_remeshing *work = &runner->work;
    zs_lattice whole = zs_lattice_of(&state->grid, 0, 0);
    int all = zs_grid_layers(&state->grid);
    int guess = guess_slab_layers(state);
    state->joined = (zs_indexed_mesh){0};
    state->summary.slabs = state->bricks = 0;
    work->sample_count = 0;
    ZS_CLEAR_COUNTER(runner, small_components);
    for (int first = 0, layers = guess; first < all && !runner->failed; state->summary.slabs++) {
        zs_runner_report(runner, "meshing", (double)first / all);
        work->first_sample = work->sample_count;
        layers = mesh_slab(state, first, layers < all - first ? layers : all - first);
        float bottom = zs_sample_coordinate(&whole, 2, first * ZS_BRICK_CELLS);
        first += layers;
        layers = 2 * layers < guess ? 2 * layers : guess;
        work->floor = bottom > whole.origin[2] ? bottom : -INFINITY;
        work->ceiling =
            first < all ? zs_sample_coordinate(&whole, 2, first * ZS_BRICK_CELLS) : INFINITY;
        zs_runner_report(runner, "simplifying", runner->fraction);
        if (work->indexed.triangle_count > 0) {
            simplify_slab(state);
            join_slab(state, bottom);
        }
    }
    work->floor = -INFINITY;
    work->ceiling = INFINITY;
}

// False if the result has crossings.
static bool finish_whole(remesher *state) {
    zs_runner *runner = &state->runner;
    zs_remeshing *work = &runner->work;
    zs_runner_report(runner, "checking", 0);
    if (state->summary.slabs > 1) {
        for (zs_remesh_block block = ZS_BLOCK_BRICKS; block < ZS_OWN_BLOCKS; block++) {
            zs_release(runner, block);
        }
        zs_cull(runner, coarser_grid(&state->grid, ROUGH_RESOLUTION));
    }
    work->indexed = state->joined;
    work->first_sample = 0;
    zs_load_mesh(runner);
    if (zs_read_counters(runner).open_edges > 0) {
        return zs_runner_check(runner, zs_fail(runner->error, "the slabs of the mesh do not meet"));
    }
    size_t vertices = work->mesh.vertex_count;
    work->editing.quadrics = zs_reserve(runner, ZS_BLOCK_QUADRICS, vertices, sizeof(zs_quadric), 0);
    zs_copy(runner, work->editing.quadrics, state->joined.quadrics, vertices * sizeof(zs_quadric));
    zs_begin_editing(runner);
    zs_attach_samples(runner);
    zs_conform(runner, state->summary.slabs > 1);
    zs_build_bvh(runner);
    ZS_CLEAR_COUNTER(runner, crossings);
    zs_run(runner, ZS_REMESH_COUNT_CROSSING, work->bvh.starts[1]);
    return zs_read_counters(runner).crossings == 0;
}

static double measured_deviation(const zs_runner *runner) {
    const zs_remesh_counters *counters = &runner->counters;
    return zs_bits_float((
        unsigned)((counters->missed > counters->farthest ? counters->missed : counters->farthest) >>
                  32));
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
        fmin(2048 + (double)state->bricks / 4,
             (double)state->summary.slabs * (double)state->slab_bytes / MARKED_CELL_BYTES);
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
    remesh_slabs(state);
    if (state->joined.triangle_count == 0) {
        return false;
    }
    if (!finish_whole(state)) {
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
    state->coarsens = true;
    work->contouring.finest_side = ZS_CELL_UNITS;
    while (attempt(state) && work->attempt + 1 < MOST_ATTEMPTS && mark_faults(state)) {
        work->attempt++;
    }
    if (state->best.triangle_count > 0) {
        return;
    }
    if (state->joined.triangle_count == 0) {
        state->summary.small_components = zs_read_counters(runner).small_components;
        return;
    }
    // Every attempt had crossings. These two steps are the ones that can make any.
    state->coarsens = false;
    work->contouring = (zs_contouring){.finest_side = ZS_CELL_UNITS};
    attempt(state);
    runner->failed =
        runner->failed ||
        (state->best.triangle_count == 0 &&
         !zs_fail(
             runner->error,
             "the surface has detail too fine for float32 coordinates, and its mesh would cross "
             "itself: move the model nearer to the origin, or use a larger tolerance"));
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
    remesher state = {.options = options,
                      .grid = zs_grid_for_contour(grid),
                      .slab_bytes =
                          limit && limit / 2 < MOST_SLAB_BYTES ? limit / 2 : MOST_SLAB_BYTES};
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
