#include "runtime/host/remesh/slabs.h"

#include "runtime/host/remesh/steps.h"
#include "runtime/kernels/contour/bisection.h"

enum {
    // What a brick's share of the mesh takes to simplify, at its largest.
    BRICK_BYTES = 6 << 10,
    TETRAHEDRON_BYTES = 320, // Likewise, where there are many.
    // Where the field has detail without end, the contour stops at so many tetrahedra.
    MOST_TETRAHEDRA = 8 << 20,
    MOST_BRICK_TETRAHEDRA = 256,
    MAP_BRICKS_IN_BYTE = 2, // The map has bits and sums for culled bricks too.
    ROUGH_RESOLUTION = 256,
};

// The whole grid's box, with at most ROUGH_RESOLUTION cells along a side.
static zs_brick_grid coarser_grid(const zs_grid *grid) {
    int longest = 1;
    for (int axis = 0; axis < 3; axis++) {
        longest = grid->cells[axis] > longest ? grid->cells[axis] : longest;
    }
    int factor = 1 + (longest - 1) / ROUGH_RESOLUTION;
    zs_grid coarse = *grid;
    coarse.cell *= (float)factor;
    for (int axis = 0; axis < 3; axis++) {
        coarse.cells[axis] = (grid->cells[axis] + factor - 1) / factor;
        coarse.end[axis] = fmaf((float)coarse.cells[axis], coarse.cell, coarse.origin[axis]);
    }
    return zs_brick_grid_of(&coarse, 0, 0);
}

static double bytes_for(const zs_slabs *slabs, double bricks, int layers) {
    zs_brick_grid whole = zs_brick_grid_of(&slabs->grid, 0, 0);
    return bricks * BRICK_BYTES +
           (double)zs_brick_number(&whole, 0, 0, layers) / MAP_BRICKS_IN_BYTE;
}

// Culling too thick a slab could itself take too much, so a rough grid gives a first guess.
static int guess_slab_layers(zs_runner *runner, zs_slabs *slabs) {
    int layers = zs_grid_layers(&slabs->grid);
    zs_brick_grid whole = zs_brick_grid_of(&slabs->grid, 0, 0);
    if (bytes_for(slabs, (double)zs_brick_number(&whole, 0, 0, layers), layers) <=
        (double)slabs->most_bytes) {
        return layers;
    }
    zs_brick_grid rough = coarser_grid(&slabs->grid);
    double factor = (double)rough.cell / whole.cell;
    double bytes = bytes_for(slabs, (double)zs_cull(runner, rough) * factor * factor, layers);
    return (int)fmax(1, fmin(layers, 2 * layers * (double)slabs->most_bytes / bytes));
}

// Makes the first mesh of as many layers from `first` as fit, up to `layers`, and returns how many.
static int mesh_slab(zs_runner *runner, zs_slabs *slabs, int first, int layers) {
    for (;; layers = (layers + 1) / 2) {
        size_t bricks = zs_cull(runner, zs_brick_grid_of(&slabs->grid, first, layers));
        if (layers > 1 && bytes_for(slabs, (double)bricks, layers) > (double)slabs->most_bytes) {
            continue;
        }
        size_t fitting = slabs->most_bytes / TETRAHEDRON_BYTES;
        size_t sensible = (size_t)MOST_TETRAHEDRA * layers / zs_grid_layers(&slabs->grid) +
                          MOST_BRICK_TETRAHEDRA * bricks;
        zs_contour_limits limits = {layers > 1 && fitting < sensible ? fitting : sensible,
                                    layers > 1 && fitting < sensible};
        size_t allowed = slabs->most_tetrahedra + ZS_ROOT_TETRAHEDRA * bricks;
        bool is_capped = slabs->most_tetrahedra > 0 && allowed < limits.most_tetrahedra;
        double start = zs_milliseconds();
        bool fits =
            zs_contour(runner, bricks, is_capped ? (zs_contour_limits){allowed, true} : limits);
        slabs->clipped |= zs_read_counters(runner).clipped != 0;
        slabs->mesh_ms += zs_milliseconds() - start;
        if (!fits && is_capped && !runner->failed) {
            zs_runner_check(runner, zs_fail(runner->error, "the surface has too much detail"));
        }
        if (fits || is_capped) {
            return layers;
        }
    }
}

static void simplify_slab(zs_runner *runner) {
    zs_coarsen(runner);
    zs_begin_editing(runner);
    zs_attach_samples(runner);
    zs_simplify(runner);
}

// `height` is that of the slab's bottom.
static void join_slab(zs_runner *runner, zs_slabs *slabs, float height) {
    zs_remeshing *work = &runner->work;
    if (slabs->joined.vertex_count > 0) {
        work->indexed = slabs->joined;
        work->seam = zs_reserve_table(runner, ZS_BLOCK_TABLE, zs_read_counters(runner).open_edges);
        work->seam_height = height;
        zs_run(runner, ZS_REMESH_NOTE_SEAM_VERTEX, slabs->joined.vertex_count);
    }
    zs_pack_mesh(runner, &slabs->joined, ZS_BLOCK_JOINED_POSITIONS, ZS_BLOCK_JOINED_INDICES,
                 ZS_BLOCK_JOINED_QUADRICS);
    work->seam = (zs_hash_table){0};
}

// Contours each slab. A slab is simplified only if its seams are known to agree with the others'.
// False if some was not.
static bool sweep(zs_runner *runner, zs_slabs *slabs, bool seams_agree) {
    zs_remeshing *work = &runner->work;
    zs_brick_grid whole = zs_brick_grid_of(&slabs->grid, 0, 0);
    int all = zs_grid_layers(&slabs->grid);
    int guess = guess_slab_layers(runner, slabs);
    slabs->joined = (zs_indexed_mesh){0};
    slabs->count = 0;
    work->sample_count = 0;
    ZS_CLEAR_COUNTER(runner, small_components);
    for (int first = 0, layers = guess; first < all && !runner->failed; slabs->count++) {
        zs_runner_report(runner, "meshing", (double)first / all);
        work->first_sample = work->sample_count;
        layers = mesh_slab(runner, slabs, first, layers < all - first ? layers : all - first);
        float bottom = zs_sample_coordinate(&whole, 2, first * ZS_BRICK_CELLS);
        first += layers;
        layers = 2 * layers < guess ? 2 * layers : guess;
        work->floor = bottom > whole.origin[2] ? bottom : -INFINITY;
        work->ceiling =
            first < all ? zs_sample_coordinate(&whole, 2, first * ZS_BRICK_CELLS) : INFINITY;
        zs_runner_report(runner, "simplifying", runner->fraction);
        seams_agree |= slabs->count == 0 && first == all;
        if (seams_agree && work->indexed.triangle_count > 0) {
            simplify_slab(runner);
            join_slab(runner, slabs, bottom);
        }
    }
    work->floor = -INFINITY;
    work->ceiling = INFINITY;
    return seams_agree;
}

// A slab may halve tetrahedra at a seam that the last one has left whole. So the contours are made
// until none adds a seam point, after which they come out the same once more.
void zs_simplify_slabs(zs_runner *runner, zs_slabs *slabs) {
    const zs_contouring *contouring = &runner->work.contouring;
    bool seams_agree = false;
    for (unsigned before = contouring->seam_count; !sweep(runner, slabs, seams_agree);
         before = contouring->seam_count) {
        seams_agree = contouring->seam_count == before;
    }
}

void zs_finish_slabs(zs_runner *runner, zs_slabs *slabs) {
    zs_remeshing *work = &runner->work;
    zs_runner_report(runner, "checking", 0);
    if (slabs->count > 1) {
        for (zs_remesh_block block = ZS_BLOCK_BRICKS; block < ZS_OWN_BLOCKS; block++) {
            zs_release(runner, block);
        }
        zs_cull(runner, coarser_grid(&slabs->grid));
    }
    work->indexed = slabs->joined;
    work->first_sample = 0;
    zs_load_mesh(runner);
    if (zs_read_counters(runner).open_edges > 0) {
        zs_runner_check(runner, zs_fail(runner->error, "the slabs of the mesh do not meet"));
    }
    size_t vertices = work->mesh.vertex_count;
    work->editing.quadrics = zs_reserve(runner, ZS_BLOCK_QUADRICS, vertices, sizeof(zs_quadric), 0);
    zs_copy(runner, work->editing.quadrics, slabs->joined.quadrics, vertices * sizeof(zs_quadric));
    zs_begin_editing(runner);
    zs_attach_samples(runner);
    zs_conform(runner, slabs->count > 1);
    if (zs_count_crossings(runner) > 0) {
        zs_runner_check(
            runner,
            zs_fail(runner->error,
                    "the surface has detail too fine for float32 coordinates, and its mesh "
                    "would cross itself: move the model nearer to the origin, or use a larger "
                    "tolerance"));
    }
}
