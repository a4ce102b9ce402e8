// Queues the steps from the whole grid down to an ordered list of bricks.
#include "cuda/passes.h"
#include "zeroset/arithmetic/interval.h"

enum {
    WORTH_THINNING = 48, // Members of wide folds.
    // The first step's regions: enough to fill the GPU, but not so many that together they take
    // long over the whole program.
    MOST_FIRST_REGIONS = 40000,
    MOST_FIRST_STATEMENTS = 1 << 25,
    // Likewise for thinning, in which a region takes a whole block or a part of one.
    FEWEST_THINNING_BLOCKS = 256,
    MOST_THINNED_REGIONS = 5000,
    FEWEST_THINNED_REGIONS = 64,
    MOST_FIRST_THINNED_STATEMENTS = 1 << 21,
    // A region keeps about this many times its share of a fold's members: those near it too.
    NEAR_MEMBERS = 40,
    LONGEST_UNTHINNED = 30,            // Members.
    MOST_LAST_THINNED_REGIONS = 40000, // When lists are longer than that.
};

bool zs_request_kernels(zs_pass *pass, const zs_fixed_kernel *wanted, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pass->kernels[wanted[i]] = zs_request_fixed(pass->field, wanted[i], false);
        if (!pass->kernels[wanted[i]]) {
            return false;
        }
    }
    return true;
}

static bool prunes(const zs_pass *pass) {
    const zs_cuda_field *state = pass->field->state;
    return !pass->field->options.no_pruning && !state->edited;
}

static bool thins(const zs_pass *pass) {
    return prunes(pass) && pass->field->program->wide_fold_members >= WORTH_THINNING;
}

bool zs_request_culling(zs_pass *pass) {
    static const zs_fixed_kernel wanted[] = {ZS_KERNEL_CULL, ZS_KERNEL_RANK_BRICKS,
                                             ZS_KERNEL_PLACE_BRICKS, ZS_KERNEL_THIN};
    return zs_request_kernels(pass, wanted, ZS_COUNT_OF(wanted));
}

bool zs_load_kernels(zs_pass *pass) {
    for (int i = 0; i < ZS_FIXED_KERNEL_COUNT; i++) {
        double fraction = (double)i / ZS_FIXED_KERNEL_COUNT;
        if (pass->kernels[i] &&
            !zs_kernel_load(pass->field, pass->kernels[i], pass->progress, fraction)) {
            return false;
        }
    }
    return true;
}

bool zs_queue_kernel(zs_pass *pass, zs_fixed_kernel kernel, unsigned block_size, uint64_t threads,
                     size_t thread_bytes) {
    zs_launch launch = {pass->kernels[kernel], block_size, (threads + block_size - 1) / block_size,
                        thread_bytes, .parameters = {&pass->pipeline}};
    return zs_cuda_launch(pass->cuda, &launch);
}

// The smallest regions of which the grid has at most `count`.
static unsigned side_for(const zs_lattice *lattice, uint64_t count) {
    unsigned side = 1;
    while (zs_regions_in(lattice, side) > count && side < zs_root_side(lattice) / 2) {
        side *= 2;
    }
    return side;
}

static uint64_t most_candidates(const zs_pass *pass, const zs_descent *descent) {
    uint64_t parents = zs_regions_in(&pass->pipeline.lattice, 2 * descent->side);
    uint64_t room = pass->pipeline.capacity[ZS_POOL_BRICKS];
    return 8 * (descent->parents && room < parents ? room : parents);
}

// Lists alternate by level, so that bricks end in the first.
static void aim(zs_pass *pass, zs_descent *descent, unsigned side) {
    unsigned level = zs_lowest_bit(side);
    zs_counters *counters = pass->pipeline.counters;
    descent->parents = descent->children;
    descent->parent_count = descent->child_count;
    descent->side = side;
    descent->children = pass->lists[level % 2];
    descent->child_count = level ? &counters->regions[level] : &counters->used[ZS_POOL_BRICKS];
}

// A guess, for members that are spread evenly.
static uint64_t members_kept(const zs_pass *pass, unsigned side) {
    uint64_t members = pass->field->program->segments.count;
    uint64_t near = members * NEAR_MEMBERS / zs_regions_in(&pass->pipeline.lattice, side);
    return near < members ? near : members;
}

static unsigned last_thinned_side(const zs_pass *pass) {
    unsigned side = side_for(&pass->pipeline.lattice, MOST_THINNED_REGIONS);
    unsigned least = side_for(&pass->pipeline.lattice, MOST_LAST_THINNED_REGIONS);
    while (side > least && members_kept(pass, side) > LONGEST_UNTHINNED) {
        side /= 2;
    }
    return side > 1 ? side : 2;
}

static bool queue_thinning_step(zs_pass *pass, zs_descent *descent) {
    const zs_program *program = pass->field->program;
    uint64_t regions = most_candidates(pass, descent);
    descent->siblings = 8;
    while (descent->siblings > 1 && regions / descent->siblings < FEWEST_THINNING_BLOCKS) {
        descent->siblings /= 2;
    }
    uint64_t members =
        descent->parents ? members_kept(pass, 2 * descent->side) : program->segments.count;
    uint64_t blocks = regions / descent->siblings;
    // A large block takes fewer rounds, but pays more for each. So it is for when there are few.
    bool is_large =
        members * descent->siblings > ZS_THREADS && blocks <= 4 * FEWEST_THINNING_BLOCKS;
    zs_launch launch = {pass->kernels[ZS_KERNEL_THIN], is_large ? ZS_MOST_THREADS : ZS_THREADS,
                        blocks, program->register_count * sizeof(zs_interval),
                        .parameters = {&pass->pipeline, descent}};
    return zs_cuda_launch(pass->cuda, &launch);
}

// Returns the side of the last regions that it makes, or 0 if it fails.
static unsigned queue_thinning(zs_pass *pass, zs_descent *descent) {
    unsigned last = last_thinned_side(pass);
    uint64_t affordable = MOST_FIRST_THINNED_STATEMENTS / pass->pipeline.code.length;
    unsigned first = side_for(&pass->pipeline.lattice, FEWEST_THINNED_REGIONS + affordable);
    for (unsigned side = first > last ? first : last; side >= last; side /= 2) {
        aim(pass, descent, side);
        descent->writes_tapes = side == last;
        if (!queue_thinning_step(pass, descent)) {
            return 0;
        }
    }
    return last;
}

// Each statement of each region takes a note, so those must fit any limit on memory.
static unsigned first_culled_side(const zs_pass *pass) {
    uint64_t limit = pass->cuda->memory_limit / 32;
    uint64_t statements = limit && limit < MOST_FIRST_STATEMENTS ? limit : MOST_FIRST_STATEMENTS;
    uint64_t affordable = statements / pass->pipeline.code.length;
    uint64_t most = MOST_FIRST_REGIONS;
    return side_for(&pass->pipeline.lattice, affordable < most ? affordable : most);
}

static bool queue_descent(zs_pass *pass) {
    const zs_cuda_field *state = pass->field->state;
    zs_descent descent = {
        .culls = !pass->field->options.no_culling,
        .prunes = prunes(pass),
        .segments = state->segments,
        .segment_count = (unsigned)pass->field->program->segments.count,
    };
    unsigned side = thins(pass) ? queue_thinning(pass, &descent) / 2 : first_culled_side(pass);
    bool ok = side > 0;
    for (; ok && side > 0; side /= 2) {
        aim(pass, &descent, side);
        zs_launch launch = {pass->kernels[ZS_KERNEL_CULL], ZS_THREADS,
                            (most_candidates(pass, &descent) + ZS_THREADS - 1) / ZS_THREADS,
                            zs_pruner_bytes(pass->pipeline.code.register_count),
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
    uint64_t tiles = zs_mask_words(&pipeline->lattice) / ZS_SCAN_TILE + 1;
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
