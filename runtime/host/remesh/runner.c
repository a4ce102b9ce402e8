#include "runtime/host/remesh/runner.h"

#include <float.h>

static void describe_surface(zs_surface *surface, const zs_grid *grid) {
    zs_box caps = zs_grid_caps(grid);
    float farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        surface->low[axis] = (float)caps.low[axis];
        surface->high[axis] = (float)caps.high[axis];
        farthest = fmaxf(farthest, fmaxf(fabsf(grid->origin[axis]), fabsf(grid->end[axis])));
    }
    surface->rounding = nextafterf(farthest, FLT_MAX) - farthest;
    surface->grid = zs_brick_grid_of(grid, 0, 0);
    surface->per_cell = 1 / grid->cell;
}

void zs_runner_open(zs_runner *runner, zs_field *field, const zs_grid *grid,
                    const zs_progress *progress, zs_error *error) {
    *runner = (zs_runner){field->backend->methods->runner, field, .progress = progress,
                          .stage = "meshing", .error = error};
    runner->work.cell = grid->cell;
    describe_surface(&runner->work.surface, grid);
    if (!zs_runner_check(runner, runner->methods->open(runner))) {
        runner->methods = NULL;
    }
    runner->work.counters = zs_reserve(runner, ZS_BLOCK_COUNTERS, 1, sizeof(zs_remesh_counters), 0);
    zs_fill(runner, runner->work.counters, 0, sizeof(zs_remesh_counters));
}

bool zs_runner_close(zs_runner *runner) {
    for (zs_remesh_block block = 0; block < ZS_OWN_BLOCKS; block++) {
        zs_release(runner, block);
    }
    return runner->methods && runner->methods->close(runner) && !runner->failed;
}

bool zs_runner_check(zs_runner *runner, bool ok) {
    runner->failed |= !ok;
    return !runner->failed;
}

void zs_runner_report(zs_runner *runner, const char *stage, double fraction) {
    runner->stage = stage;
    runner->fraction = fraction;
    runner->failed =
        runner->failed || !zs_progress_report(runner->progress, stage, fraction, runner->error);
}

static void note_memory(zs_runner *runner) {
    const zs_backend *backend = runner->field->backend;
    size_t held = backend->methods->working_bytes(backend);
    runner->most_bytes = held > runner->most_bytes ? held : runner->most_bytes;
}

void *zs_reserve(zs_runner *runner, zs_remesh_block block, size_t count, size_t item_size,
                 size_t kept) {
    // Half-edges are numbered four to a triangle, in 32 bits.
    if (runner->failed || !zs_runner_check(runner, zs_check_mesh_size(count, 0, runner->error))) {
        return NULL;
    }
    size_t size = count * item_size;
    if (block < ZS_OWN_BLOCKS && size > runner->sizes[block]) {
        // A block that grows once is likely to again.
        size += runner->sizes[block] > 0 ? size / 4 : 0;
        runner->sizes[block] = size;
    }
    void *bytes = runner->methods->reserve(runner, block, size, kept * item_size);
    zs_runner_check(runner, bytes != NULL);
    note_memory(runner);
    return bytes;
}

void zs_release(zs_runner *runner, zs_remesh_block block) {
    if (runner->methods) {
        runner->methods->release(runner, block);
        runner->sizes[block] = 0;
    }
}

void zs_fill(zs_runner *runner, void *bytes, unsigned char value, size_t size) {
    runner->failed =
        runner->failed || (size > 0 && !runner->methods->fill(runner, bytes, value, size));
}

void zs_copy(zs_runner *runner, void *to, const void *from, size_t size) {
    runner->failed = runner->failed || (size > 0 && !runner->methods->copy(runner, to, from, size));
}

void zs_run(zs_runner *runner, zs_remesh_pass pass, size_t count) {
    runner->failed = runner->failed || !zs_check_mesh_size(count, 0, runner->error) ||
                     (count > 0 && !runner->methods->run(runner, pass, (unsigned)count));
}

zs_remesh_counters zs_read_counters(zs_runner *runner) {
    zs_remesh_counters counters = {0};
    zs_copy(runner, &counters, runner->work.counters, sizeof counters);
    zs_runner_report(runner, runner->stage, runner->fraction);
    runner->counters = runner->failed ? (zs_remesh_counters){0} : counters;
    return runner->counters;
}

void zs_reserve_flags(zs_runner *runner, size_t count) {
    runner->work.filter.flags = zs_reserve(runner, ZS_BLOCK_FLAGS, count, sizeof(unsigned), 0);
    runner->work.filter.source = NULL;
}

void zs_scan(zs_runner *runner, size_t count) {
    size_t tiles = count / ZS_SCAN_TILE + 1;
    zs_u64 *sums = zs_reserve(runner, ZS_BLOCK_SUMS, tiles + count, sizeof *sums, 0);
    if (!runner->failed) {
        runner->work.filter.sums = (zs_sums){.within_tile = sums + tiles, .before_tile = sums};
        zs_runner_check(runner, runner->methods->scan(runner, (unsigned)count));
    }
}

size_t zs_count_flags(zs_runner *runner, size_t count) {
    if (count == 0) {
        return 0;
    }
    zs_scan(runner, count);
    return zs_read_counters(runner).total;
}

size_t zs_list(zs_runner *runner, size_t count, zs_remesh_block block) {
    size_t listed = zs_count_flags(runner, count);
    runner->work.filter.list = zs_reserve(runner, block, listed, sizeof(unsigned), 0);
    zs_run(runner, ZS_REMESH_LIST_FLAGGED, listed ? count : 0);
    return runner->failed ? 0 : listed;
}

void zs_reserve_samples(zs_runner *runner, size_t added) {
    zs_remeshing *work = &runner->work;
    work->samples = zs_reserve(runner, ZS_BLOCK_SAMPLES, work->sample_count + added,
                               sizeof *work->samples, work->sample_count);
}

zs_hash_table zs_reserve_table(zs_runner *runner, zs_remesh_block block, size_t keys) {
    size_t size = keys + keys / 2 + 64;
    zs_hash_slot *slots = zs_reserve(runner, block, size, sizeof *slots, 0);
    zs_fill(runner, slots, 0xff, size * sizeof *slots);
    return (zs_hash_table){slots, slots ? (unsigned)size : 0};
}

size_t zs_cull(zs_runner *runner, zs_brick_grid grid) {
    // Error samples and probes lie a little off the surface, where they should still find a short
    // tape.
    grid.dilation = fminf(3.25F * runner->work.tolerance, 2 * grid.cell);
    runner->work.surface.grid = grid;
    runner->work.surface.per_cell = 1 / grid.cell;
    size_t bricks = 0;
    runner->failed = runner->failed || !runner->methods->cull(runner, &bricks);
    note_memory(runner);
    return runner->failed ? 0 : bricks;
}
