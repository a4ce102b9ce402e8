// Sizes the pools that the mesher's kernels draw on.
#include "runtime/cuda/passes.h"
#include "runtime/host/layout.h"

enum {
    FIRST_BRICKS = 8192,
    MOST_RECORD_CHUNK = 4096,
    // Too many tapes' words are dropped unseen for one round to tell how many are needed.
    TAPE_GROWTH = 2,
};

// What a brick usually takes of each pool: a first guess, which spares a round for each.
static const unsigned USUAL_SHARES[ZS_POOL_COUNT] = {
    [ZS_POOL_TAPES] = 8,
    [ZS_POOL_WORK_ITEMS] = 8,
    [ZS_POOL_RECORDS] = 256,
};

static void lay_out_cleared(zs_pass *pass, zs_layout *layout) {
    zs_pipeline *pipeline = &pass->pipeline;
    pipeline->counters = zs_layout_add(layout, 1, sizeof(zs_counters));
    pipeline->stage_sizes = zs_layout_add(layout, pipeline->plan.stage_count, sizeof(unsigned));
    pipeline->map.mask = zs_layout_add(layout, zs_mask_words(&pipeline->grid), sizeof(unsigned));
    pass->cleared_bytes = layout->size;
}

static void lay_out_sums(zs_pass *pass, zs_layout *layout) {
    zs_pipeline *pipeline = &pass->pipeline;
    pipeline->stage_starts = zs_layout_add_sums(layout, pipeline->plan.stage_count);
    pipeline->map.ranks = zs_layout_add_sums(layout, zs_mask_words(&pipeline->grid));
}

static void lay_out_bricks(zs_pass *pass, zs_layout *layout) {
    zs_pipeline *pipeline = &pass->pipeline;
    size_t count = pipeline->capacity[ZS_POOL_BRICKS];
    pass->lists[0] = zs_layout_add(layout, count, sizeof(zs_region));
    pass->lists[1] = zs_layout_add(layout, count, sizeof(zs_region));
    pipeline->map.bricks = zs_layout_add(layout, count, sizeof(zs_region));
    pipeline->neighbours = zs_layout_add(layout, count, 8 * sizeof(unsigned));
    pipeline->work = zs_layout_add(layout, count, sizeof(zs_brick_work));
    pipeline->surfaces = zs_layout_add(layout, count, sizeof(zs_brick_surface));
    pipeline->counts = zs_layout_add_sums(layout, count);
}

static bool reserve_layout(zs_pass *pass, unsigned buffer,
                           void (*lay_out)(zs_pass *, zs_layout *)) {
    zs_layout layout = {0};
    lay_out(pass, &layout);
    layout = (zs_layout){.base = zs_cuda_reserve(pass->cuda, buffer, layout.size)};
    lay_out(pass, &layout);
    return layout.base != NULL;
}

static bool reserve_arrays(zs_pass *pass, enum zs_pool end) {
    zs_pipeline *pipeline = &pass->pipeline;
    const struct {
        enum zs_pool pool;
        unsigned buffer;
        size_t item_size;
        void *array;
    } arrays[] = {
        {ZS_POOL_TAPES, ZS_BUFFER_TAPES, sizeof(unsigned), &pipeline->tapes},
        {ZS_POOL_WORK_ITEMS, ZS_BUFFER_WORK_ITEMS, sizeof(unsigned), &pipeline->work_items},
        {ZS_POOL_BUFFERS, ZS_BUFFER_VALUES, ZS_BUFFER_FLOATS * sizeof(float), &pipeline->buffers},
        {ZS_POOL_JOBS, ZS_BUFFER_JOBS, sizeof(zs_job), &pipeline->jobs},
        {ZS_POOL_RECORDS, ZS_BUFFER_RECORDS, sizeof(unsigned), &pipeline->records},
        {ZS_POOL_VERTICES, ZS_BLOCK_POSITIONS, 3 * sizeof(float), &pipeline->positions},
        {ZS_POOL_TRIANGLES, ZS_BLOCK_INDICES, 3 * sizeof(unsigned), &pipeline->indices},
    };
    for (size_t i = 0; i < ZS_COUNT_OF(arrays) && arrays[i].pool < end; i++) {
        size_t size = pipeline->capacity[arrays[i].pool] * arrays[i].item_size;
        void *address = zs_cuda_reserve(pass->cuda, arrays[i].buffer, size);
        if (!address) {
            return false;
        }
        memcpy(arrays[i].array, &address, sizeof address);
    }
    return true;
}

static void raise_to(zs_u64 *capacity, zs_u64 wanted) {
    wanted = wanted < ZS_NONE ? wanted : ZS_NONE - 1;
    *capacity = wanted > *capacity ? wanted : *capacity;
}

static void make_room_for_bricks(zs_pass *pass, zs_u64 bricks, enum zs_pool end) {
    zs_u64 all = zs_regions_in(&pass->pipeline.grid, 1);
    bricks = bricks < all ? bricks : all;
    raise_to(&pass->cuda->capacity[ZS_POOL_BRICKS], bricks);
    // Under a limit, a guess must not be what breaks it.
    for (enum zs_pool pool = 0; pool < end && !pass->cuda->memory_limit; pool++) {
        raise_to(&pass->cuda->capacity[pool], bricks * USUAL_SHARES[pool]);
    }
}

// Finds room for every pool before `end`, at its present capacity, and points the pipeline there.
static bool reserve_pools(zs_pass *pass, enum zs_pool end) {
    zs_cuda *cuda = pass->cuda;
    zs_pipeline *pipeline = &pass->pipeline;
    const zs_cuda_field *field = pass->field->state;
    make_room_for_bricks(pass, FIRST_BRICKS, end);
    memcpy(pipeline->capacity, cuda->capacity, sizeof cuda->capacity);
    pipeline->code = field->code;
    pipeline->plan = pass->compiled ? field->plan : (zs_plan){0};
    pipeline->cases = cuda->cases;
    // Chunks that warps leave unfinished then waste about an eighth.
    zs_u64 warps =
        (zs_u64)cuda->gpu.multiprocessors * cuda->tuning.resident_warps * cuda->tuning.waves;
    zs_u64 chunk = cuda->capacity[ZS_POOL_RECORDS] / (4 * warps * zs_sampling_turns(pass));
    pipeline->record_chunk = chunk < MOST_RECORD_CHUNK ? (unsigned)chunk : MOST_RECORD_CHUNK;
    return reserve_layout(pass, ZS_BUFFER_CLEARED, lay_out_cleared) &&
           reserve_layout(pass, ZS_BUFFER_SUMS, lay_out_sums) &&
           reserve_layout(pass, ZS_BUFFER_BRICKS, lay_out_bricks) && reserve_arrays(pass, end);
}

// Where a level overflowed, each finer one would have had about four times as many regions.
static zs_u64 bricks_wanted(const zs_cuda *cuda) {
    for (int level = ZS_MOST_LEVELS - 1; level > 0; level--) {
        zs_u64 count = cuda->counters->regions[level];
        if (count > cuda->capacity[ZS_POOL_BRICKS]) {
            return cuda->memory_limit || level > 2 ? 2 * count : count << (2 * level - 1);
        }
    }
    return cuda->counters->used[ZS_POOL_BRICKS];
}

// Grows the pools before `end` to what the counters ask for. Sets `grew` if any was too small.
static bool grow_pools(zs_pass *pass, enum zs_pool end, bool *grew) {
    zs_cuda *cuda = pass->cuda;
    const zs_u64 *used = cuda->counters->used;
    zs_u64 bricks = bricks_wanted(cuda);
    *grew = bricks > pass->pipeline.capacity[ZS_POOL_BRICKS];
    if (*grew) {
        make_room_for_bricks(pass, bricks + bricks / 8, end);
    }
    for (enum zs_pool pool = 0; pool < end; pool++) {
        if (!zs_check_mesh_size(used[pool], bricks, cuda->error)) {
            return false;
        }
        if (pool != ZS_POOL_BRICKS && used[pool] > pass->pipeline.capacity[pool]) {
            zs_u64 wanted = used[pool] * (pool == ZS_POOL_TAPES ? TAPE_GROWTH : 1);
            raise_to(&cuda->capacity[pool], wanted + wanted / 8);
            *grew = true;
        }
    }
    return true;
}

bool zs_run_until_it_fits(zs_pass *pass, enum zs_pool end, bool (*queue)(zs_pass *pass),
                          double *milliseconds) {
    zs_cuda *cuda = pass->cuda;
    for (bool grew = true; grew;) {
        if (!zs_progress_report(pass->progress, "meshing", 0, cuda->error) ||
            !reserve_pools(pass, end)) {
            return false;
        }
        double start = zs_milliseconds();
        if (!queue(pass) ||
            !zs_cuda_copy(cuda, cuda->counters, pass->pipeline.counters, sizeof(zs_counters)) ||
            !zs_cuda_finish(cuda)) {
            return false;
        }
        *milliseconds = zs_milliseconds() - start;
        if (!grow_pools(pass, end, &grew)) {
            return false;
        }
    }
    return true;
}
