// Drives kernels/contour/.
#include "runtime/kernels/contour/bisection.h"

#include "runtime/host/remesh/steps.h"

enum {
    // What a contour starts with room for, in each brick. A flat one needs about half.
    BRICK_POINTS = 24,
    BRICK_TETRAHEDRA = 24,
    BRICK_TRIANGLES = 32,
    LEAST_ROOM = 1024,
};

typedef struct contourer {
    zs_runner *runner;
    zs_contouring *contouring;
    size_t tetrahedron_room;
    zs_contour_limits limits;
    bool is_too_large;
} contourer;

zs_grid zs_grid_for_contour(const zs_grid *grid) {
    // Parts of a cell, far from 0, a half and each other, so that few faces come near a sample.
    static const double shifts[3] = {0.3719, 0.2287, 0.6131};
    const double clearance = 0.15; // Cells, between a cap and the ends of the last brick.
    zs_box caps = zs_grid_caps(grid);
    zs_grid whole = *grid;
    for (int axis = 0; axis < 3; axis++) {
        double cells = (caps.high[axis] - grid->origin[axis]) / grid->cell + shifts[axis];
        double extra = fabs(remainder(cells, ZS_BRICK_CELLS)) < clearance ? 2 * clearance : 0;
        whole.origin[axis] = (float)(grid->origin[axis] - (shifts[axis] + extra) * grid->cell);
        whole.cells[axis] = ZS_BRICK_CELLS * (int)ceil((cells + extra) / ZS_BRICK_CELLS);
        whole.end[axis] = fmaf((float)whole.cells[axis], grid->cell, whole.origin[axis]);
    }
    return whole;
}

// The shortest edge is about a third of the tolerance, at which any blunt corner is near enough.
// Float32 must still be able to place a vertex well inside it.
static unsigned choose_cell_shift(const zs_remeshing *work) {
    double shortest = fmax(0.25 * zs_contour_tolerance(work), 256.0 * work->surface.rounding);
    unsigned shift = 0;
    while (ldexp(work->cell, -(int)shift - 1) >= shortest) {
        shift++;
    }
    return shift;
}

static size_t grown(size_t room, size_t wanted) {
    return wanted <= room ? room : wanted > room + room / 2 ? wanted + wanted / 4 : 2 * room;
}

// Makes room for so many more. A new table also forgets what has been asked for but not placed.
static void reserve_requests(contourer *state, size_t points, size_t triangles, bool forgets) {
    zs_runner *runner = state->runner;
    zs_contouring *contouring = state->contouring;
    size_t room = grown(contouring->point_room, contouring->point_count + points);
    // A key holds two numbers of 31 bits.
    zs_runner_check(runner, runner->failed || zs_check_mesh_size(4 * room, 0, runner->error));
    if (forgets || room > contouring->point_room) {
        contouring->point_room = (unsigned)room;
        contouring->points = zs_reserve(runner, ZS_BLOCK_POINTS, room, sizeof(zs_contour_point),
                                        contouring->point_count);
        contouring->table = zs_reserve_table(runner, ZS_BLOCK_TABLE, room);
        zs_run(runner, ZS_REMESH_ENTER_POINT, contouring->point_count);
    }
    room = grown(contouring->triangle_room, contouring->triangle_count + triangles);
    contouring->triangle_room = (unsigned)room;
    contouring->triangles = zs_reserve(runner, ZS_BLOCK_LEAF_TRIANGLES, room, sizeof(unsigned[3]),
                                       contouring->triangle_count);
}

// Runs a pass that asks for points, until there is room for all that it asks, and places those.
// Returns how many.
static size_t request_points(contourer *state, zs_remesh_pass pass, size_t count) {
    zs_runner *runner = state->runner;
    zs_contour_requests requests = {0};
    do {
        reserve_requests(state, 2 * (size_t)requests.points, 2 * (size_t)requests.triangles,
                         requests.overflows);
        ZS_CLEAR_COUNTER(runner, requests);
        zs_run(runner, pass, count);
        requests = zs_read_counters(runner).requests;
    } while (requests.overflows);
    zs_run(runner, ZS_REMESH_PLACE_POINT, requests.points);
    state->contouring->point_count += requests.points;
    state->contouring->triangle_count += requests.triangles;
    return requests.points;
}

// Makes the queue the leaves to be advanced, with room for all of them to be halved.
static void begin_step(contourer *state, size_t tetrahedra, size_t queued) {
    zs_runner *runner = state->runner;
    zs_contouring *contouring = state->contouring;
    size_t room = state->tetrahedron_room = grown(state->tetrahedron_room, tetrahedra + 2 * queued);
    unsigned step = ++contouring->step;
    contouring->tetrahedra =
        zs_reserve(runner, ZS_BLOCK_TETRAHEDRA, room, sizeof(zs_tetrahedron), tetrahedra);
    contouring->queued = contouring->queue;
    contouring->queue = zs_reserve(runner, step % 2 ? ZS_BLOCK_ODD_QUEUE : ZS_BLOCK_EVEN_QUEUE,
                                   room, sizeof(unsigned), 0);
    ZS_CLEAR_COUNTER(runner, queued);
}

// Advances the queued leaves until all have their triangles.
static void refine(contourer *state) {
    zs_runner *runner = state->runner;
    zs_contouring *contouring = state->contouring;
    for (zs_remesh_counters counters;
         !state->is_too_large && (counters = zs_read_counters(runner)).queued > 0;) {
        size_t tetrahedra = (size_t)contouring->root_count + counters.halves;
        if (tetrahedra > state->limits.most_tetrahedra) {
            state->is_too_large = state->limits.may_give_up;
            contouring->least_step = zs_brick_units(&runner->work);
        }
        begin_step(state, tetrahedra, counters.queued);
        reserve_requests(state, counters.queued / 2, counters.queued, false);
        request_points(state, ZS_REMESH_ADVANCE_LEAF, counters.queued);
    }
}

static void make_roots(contourer *state, size_t bricks) {
    zs_runner *runner = state->runner;
    zs_contouring *contouring = state->contouring;
    *contouring = (zs_contouring){.seam_points = contouring->seam_points,
                                  .seam_count = contouring->seam_count,
                                  .cell_shift = choose_cell_shift(&runner->work),
                                  .least_step = 1,
                                  .root_count = (unsigned)(bricks * ZS_ROOT_TETRAHEDRA)};
    ZS_CLEAR_COUNTER(runner, halves);
    state->tetrahedron_room = BRICK_TETRAHEDRA * bricks + LEAST_ROOM;
    begin_step(state, 0, 0);
    reserve_requests(state, BRICK_POINTS * bricks + LEAST_ROOM,
                     BRICK_TRIANGLES * bricks + LEAST_ROOM, true);
    request_points(state, ZS_REMESH_MAKE_ROOT, contouring->root_count);
    zs_run(runner, ZS_REMESH_MAKE_ROOT, contouring->root_count);
    request_points(state, ZS_REMESH_ACTIVATE_SEAM_POINT, contouring->seam_count);
}

static void inspect(contourer *state, size_t bricks) {
    zs_runner *runner = state->runner;
    zs_remeshing *work = &runner->work;
    size_t words = bricks * ZS_SAMPLE_WORDS;
    work->contouring.bricks =
        zs_reserve(runner, ZS_BLOCK_BRICKS, bricks, sizeof(zs_brick_samples), 0);
    zs_fill(runner, work->contouring.bricks, 0, bricks * sizeof(zs_brick_samples));
    runner->failed =
        runner->failed || (bricks > 0 && !runner->methods->classify(runner, (unsigned)bricks));
    zs_reserve_flags(runner, words);
    zs_run(runner, ZS_REMESH_INSPECT_SAMPLES, words);
    size_t missed = zs_count_flags(runner, words);
    zs_reserve_samples(runner, missed);
    zs_run(runner, ZS_REMESH_KEEP_MISSED, missed ? words : 0);
    work->sample_count += missed;
    while (!state->is_too_large && request_points(state, ZS_REMESH_REFINE_AT_SAMPLE, missed) > 0) {
        refine(state);
    }
    // Only if specks are promised does the mesh answer for what is still missed.
    work->sample_count -= work->seeks_detail ? 0 : missed;
}

static void add_seam_points(zs_runner *runner) {
    zs_contouring *contouring = &runner->work.contouring;
    zs_reserve_flags(runner, contouring->point_count);
    zs_run(runner, ZS_REMESH_FLAG_SEAM_POINT, contouring->point_count);
    zs_run(runner, ZS_REMESH_UNFLAG_SEAM_POINT, contouring->seam_count);
    size_t added = zs_count_flags(runner, contouring->point_count);
    contouring->seam_points =
        zs_reserve(runner, ZS_BLOCK_SEAM_POINTS, contouring->seam_count + added, sizeof(zs_u64),
                   contouring->seam_count);
    zs_run(runner, ZS_REMESH_ADD_SEAM_POINT, contouring->point_count);
    contouring->seam_count += added;
}

static void emit(zs_runner *runner) {
    zs_remeshing *work = &runner->work;
    size_t tetrahedra = (size_t)work->contouring.root_count + zs_read_counters(runner).halves;
    zs_reserve_flags(runner, tetrahedra);
    zs_fill(runner, work->filter.flags, 0, tetrahedra * sizeof(unsigned));
    zs_run(runner, ZS_REMESH_COUNT_CONTOUR, tetrahedra);
    size_t corners = 3 * zs_count_flags(runner, work->contouring.root_count);
    work->indexed = (zs_indexed_mesh){
        .indices = zs_reserve(runner, ZS_BLOCK_INDICES, corners, sizeof(unsigned), 0),
        .triangle_count = (unsigned)(corners / 3)};
    zs_run(runner, ZS_REMESH_EMIT_CONTOUR, tetrahedra);

    zs_reserve_flags(runner, corners);
    zs_run(runner, ZS_REMESH_FLAG_FIRST_CORNER, corners);
    size_t vertices = zs_count_flags(runner, corners);
    work->tangents =
        zs_reserve(runner, ZS_BLOCK_TANGENTS, vertices, sizeof(zs_tangent_sample[2]), 0);
    work->indexed.positions = zs_reserve(runner, ZS_BLOCK_POSITIONS, vertices, sizeof(zs_xyz), 0);
    work->numbers = zs_reserve(runner, ZS_BLOCK_NUMBERS, vertices, sizeof(unsigned), 0);
    work->indexed.vertex_count = (unsigned)vertices;
    zs_run(runner, ZS_REMESH_NUMBER_CORNER, corners);
}

bool zs_contour(zs_runner *runner, size_t brick_count, zs_contour_limits limits) {
    zs_remeshing *work = &runner->work;
    contourer state = {runner, &work->contouring, .limits = limits};
    work->sample_count = work->first_sample;
    make_roots(&state, brick_count);
    refine(&state);
    if (!state.is_too_large) {
        inspect(&state, brick_count);
    }
    if (!state.is_too_large) {
        if (work->surface.grid.first_layer > 0 || work->surface.grid.seam_layer != ZS_NONE) {
            add_seam_points(runner);
        }
        emit(runner);
    }
    for (zs_remesh_block block = ZS_BLOCK_BRICKS; block <= ZS_BLOCK_TABLE; block++) {
        zs_release(runner, block);
    }
    zs_release(runner, ZS_BLOCK_SUMS);
    return !state.is_too_large;
}
