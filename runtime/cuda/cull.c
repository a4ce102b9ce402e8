// Queues the steps from the whole grid down to an ordered list of bricks.
#include "runtime/cuda/descent.h"

enum {
    WORTH_COARSE_PRUNING = 48, // Members of wide folds.
    // The first step's regions: enough to fill the GPU, but not so many that together they take
    // long over the whole program.
    MOST_FIRST_REGIONS = 40000,
    MOST_FIRST_STATEMENTS = 1 << 25,
};

static bool prunes(const zs_pass *pass) {
    const zs_cuda_field *state = pass->field->state;
    return !pass->field->options.no_pruning && !state->edited;
}

static bool thins(const zs_pass *pass) {
    return prunes(pass) && pass->field->program->wide_nary_members >= WORTH_COARSE_PRUNING;
}

bool zs_request_culling(zs_pass *pass) {
    static const zs_fixed_kernel wanted[] = {ZS_KERNEL_CULL, ZS_KERNEL_RANK_BRICKS,
                                             ZS_KERNEL_PLACE_BRICKS, ZS_KERNEL_COARSE_PRUNE};
    return zs_request_kernels(pass, wanted, ZS_COUNT_OF(wanted));
}

// Each statement of each region takes a note, so those must fit any limit on memory.
static unsigned first_culled_side(const zs_pass *pass) {
    uint64_t limit = pass->cuda->memory_limit / 32;
    uint64_t statements = limit && limit < MOST_FIRST_STATEMENTS ? limit : MOST_FIRST_STATEMENTS;
    uint64_t affordable = statements / pass->pipeline.code.length;
    uint64_t most = MOST_FIRST_REGIONS;
    return zs_side_for(&pass->pipeline.grid, affordable < most ? affordable : most);
}

static bool queue_descent(zs_pass *pass) {
    const zs_cuda_field *state = pass->field->state;
    zs_descent descent = {
        .culls = !pass->field->options.no_culling,
        .prunes = prunes(pass),
        .segments = state->segments,
        .segment_count = (unsigned)pass->field->program->segments.count,
    };
    unsigned side =
        thins(pass) ? zs_queue_coarse_pruning(pass, &descent) / 2 : first_culled_side(pass);
    bool ok = side > 0;
    for (; ok && side > 0; side /= 2) {
        zs_descend_to(pass, &descent, side);
        zs_launch launch = {pass->kernels[ZS_KERNEL_CULL],
                            ZS_THREADS,
                            (zs_most_candidates(pass, &descent) + ZS_THREADS - 1) / ZS_THREADS,
                            zs_pruner_bytes(pass->pipeline.code.register_count),
                            .one_wave = true,
                            .parameters = {&pass->pipeline, &descent}};
        ok = zs_cuda_launch(pass->cuda, &launch);
        if (side * ZS_BRICK_CELLS <= (unsigned)pass->cuda->tuning.brick_cells) {
            descent.culls = descent.prunes = false;
        }
    }
    return ok;
}

bool zs_queue_culling(zs_pass *pass) {
    zs_cuda *cuda = pass->cuda;
    const zs_pipeline *pipeline = &pass->pipeline;
    uint64_t tiles = zs_mask_words(&pipeline->grid) / ZS_SCAN_TILE + 1;
    size_t writers = pipeline->plan.unit_count > 1 ? pipeline->code.register_count : 1;
    zs_launch placing = {pass->kernels[ZS_KERNEL_PLACE_BRICKS], ZS_THREADS,
                         pipeline->capacity[ZS_POOL_BRICKS] / ZS_THREADS + 1,
                         writers * sizeof(unsigned), .parameters = {pipeline, &pass->lists[0]}};
    return ZS_CUDA(cuda, "clear memory",
                   fill(pipeline->counters, 0, pass->cleared_bytes, cuda->streams[0])) &&
           queue_descent(pass) &&
           zs_queue_kernel(pass, ZS_KERNEL_RANK_BRICKS, ZS_SCAN_THREADS, tiles * ZS_SCAN_THREADS,
                           0) &&
           zs_cuda_launch(cuda, &placing);
}
