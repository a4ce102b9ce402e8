// Drives kernels/contour/.
#include "kernels/contour/cubes.h"

#include "host/steps.h"

zs_grid zs_grid_for_contour(const zs_grid *grid) {
    // Parts of a cell, far from 0, a half and each other, so that few faces come near a sample.
    static const double shifts[3] = {0.3719, 0.2287, 0.6131};
    zs_grid whole = *grid;
    for (int axis = 0; axis < 3; axis++) {
        whole.origin[axis] = (float)(grid->origin[axis] - shifts[axis] * grid->cell);
        double cells = ((double)grid->end[axis] - whole.origin[axis]) / grid->cell;
        whole.cells[axis] = ZS_BRICK_CELLS * (int)ceil(cells / ZS_BRICK_CELLS);
        whole.end[axis] = fmaf((float)whole.cells[axis], grid->cell, whole.origin[axis]);
    }
    return whole;
}

static void inspect_cubes(zs_runner *runner, size_t brick_count) {
    zs_remeshing *work = &runner->work;
    size_t rows = brick_count * ZS_BRICK_CUBES / ZS_ROW_CUBES;
    zs_reserve_flags(runner, rows);
    zs_run(runner, ZS_REMESH_INSPECT_CUBES, rows);
    if (!work->seeks_detail) {
        return;
    }
    size_t faces = 2 * zs_count_flags(runner, rows);
    work->filter.list = zs_reserve(runner, ZS_BLOCK_ITEMS, faces / 2, sizeof(unsigned), 0);
    zs_run(runner, ZS_REMESH_LIST_STEPS, faces ? rows : 0);
    zs_reserve_samples(runner, ZS_STEP_SAMPLES * faces);
    zs_run(runner, ZS_REMESH_SAMPLE_STEP, faces);
    work->sample_count += ZS_STEP_SAMPLES * faces;
}

// Whatever a table that was too small has activated, a larger one activates too.
static void refine_marked_cells(zs_runner *runner) {
    const size_t points_in_cell = 128; // A first guess.
    zs_contouring *contouring = &runner->work.contouring;
    bool is_full = true;
    for (size_t keys = points_in_cell * zs_read_counters(runner).marked_cells; is_full; keys *= 4) {
        contouring->subcell_points = zs_reserve_table(runner, ZS_BLOCK_SUBCELL_POINTS, keys);
        ZS_CLEAR_COUNTER(runner, table_is_full);
        zs_run(runner, ZS_REMESH_REFINE_CELL, contouring->marked_cells.size);
        is_full = zs_read_counters(runner).table_is_full;
    }
    zs_run(runner, ZS_REMESH_SAMPLE_SUBCELL_POINT, contouring->subcell_points.size);
}

static void split_pierced_edges(zs_runner *runner, size_t brick_count) {
    bool is_full = true;
    for (size_t keys = 4 * brick_count + runner->work.contouring.subcell_points.size / 2; is_full;
         keys *= 4) {
        runner->work.contouring.split_edges = zs_reserve_table(runner, ZS_BLOCK_SPLIT_EDGES, keys);
        ZS_CLEAR_COUNTER(runner, table_is_full);
        zs_run(runner, ZS_REMESH_FIND_PIERCED_EDGES, brick_count * ZS_ROOT_TETRAHEDRA);
        is_full = zs_read_counters(runner).table_is_full;
    }
}

// Leaves each corner's index as a slot of the table of vertices.
static void emit_triangles(zs_runner *runner, size_t brick_count) {
    zs_remeshing *work = &runner->work;
    size_t roots = brick_count * ZS_ROOT_TETRAHEDRA;
    zs_reserve_flags(runner, roots);
    zs_run(runner, ZS_REMESH_COUNT_CONTOUR, roots);
    size_t triangles = zs_count_flags(runner, roots);
    work->indexed = (zs_indexed_mesh){
        .indices = zs_reserve(runner, ZS_BLOCK_INDICES, 3 * triangles, sizeof(unsigned), 0),
        .triangle_count = (unsigned)triangles};
    bool is_full = true;
    for (size_t keys = triangles / 2; is_full; keys *= 2) {
        work->contouring.vertices = zs_reserve_table(runner, ZS_BLOCK_TABLE, keys);
        work->contouring.edges =
            zs_reserve(runner, ZS_BLOCK_EDGES, work->contouring.vertices.size, sizeof(unsigned), 0);
        ZS_CLEAR_COUNTER(runner, table_is_full);
        zs_run(runner, ZS_REMESH_EMIT_CONTOUR, roots);
        is_full = zs_read_counters(runner).table_is_full;
    }
}

static void place_vertices(zs_runner *runner) {
    zs_remeshing *work = &runner->work;
    size_t corners = 3 * (size_t)work->indexed.triangle_count;
    zs_reserve_flags(runner, corners);
    zs_run(runner, ZS_REMESH_FLAG_FIRST_CORNER, corners);
    size_t vertices = zs_count_flags(runner, corners);
    work->numbers = zs_reserve(runner, ZS_BLOCK_NUMBERS, vertices, sizeof(unsigned), 0);
    work->indexed.positions = zs_reserve(runner, ZS_BLOCK_POSITIONS, vertices, sizeof(zs_xyz), 0);
    work->indexed.vertex_count = (unsigned)vertices;
    zs_run(runner, ZS_REMESH_NUMBER_CORNER, corners);
    zs_run(runner, ZS_REMESH_PLACE_CONTOUR_VERTEX, vertices);
}

void zs_contour(zs_runner *runner, size_t brick_count) {
    zs_contouring *contouring = &runner->work.contouring;
    // Rounding must not carry a vertex out of its tetrahedra.
    contouring->margin = fmaxf(runner->work.cell / 512, 16 * runner->work.surface.rounding);
    contouring->bricks =
        zs_reserve(runner, ZS_BLOCK_BRICKS, brick_count, sizeof *contouring->bricks, 0);
    zs_fill(runner, contouring->bricks, 0, brick_count * sizeof *contouring->bricks);
    runner->failed = runner->failed ||
                     (brick_count > 0 && !runner->methods->classify(runner, (unsigned)brick_count));
    zs_run(runner, ZS_REMESH_ACTIVATE_WANTED, brick_count * ZS_SAMPLE_WORDS);
    inspect_cubes(runner, brick_count);
    contouring->subcell_points.size = 0;
    if (contouring->finest_side < ZS_CELL_UNITS) {
        refine_marked_cells(runner);
    }
    split_pierced_edges(runner, brick_count);
    emit_triangles(runner, brick_count);
    place_vertices(runner);
    for (zs_remesh_block block = ZS_BLOCK_BRICKS; block <= ZS_BLOCK_TABLE; block++) {
        zs_release(runner, block);
    }
    zs_release(runner, ZS_BLOCK_SUMS);
}
