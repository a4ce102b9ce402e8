// Queues the first steps of culling a scene with wide folds: see device/coarse_prune.cu.
#include "engine/model/arithmetic/interval.h"
#include "runtime/cuda/descent.h"

enum {
    // The first step bounds every member in each of its regions, so they are few.
    FEWEST_REGIONS = 64,
    MOST_FIRST_STATEMENTS = 1 << 21,
    // The last leaves enough regions for a thread for each child to fill the GPU. It leaves more if
    // their lists would still be long.
    USUAL_LAST_REGIONS = 5000,
    MOST_LAST_REGIONS = 40000,
    LONG_LIST = 30,
    FEWEST_BLOCKS = 256,
    // A region keeps about this many times its share of a fold's members: those near it too.
    NEAR_MEMBERS = 40,
};

// A guess, for members that are spread evenly.
static uint64_t members_kept(const zs_pass *pass, unsigned side) {
    uint64_t members = pass->field->program->segments.count;
    uint64_t near = members * NEAR_MEMBERS / zs_regions_in(&pass->pipeline.grid, side);
    return near < members ? near : members;
}

static unsigned last_side(const zs_pass *pass) {
    unsigned side = zs_side_for(&pass->pipeline.grid, USUAL_LAST_REGIONS);
    unsigned least = zs_side_for(&pass->pipeline.grid, MOST_LAST_REGIONS);
    while (side > least && members_kept(pass, side) > LONG_LIST) {
        side /= 2;
    }
    return side > 1 ? side : 2;
}

static bool queue_step(zs_pass *pass, zs_descent *descent) {
    const zs_program *program = pass->field->program;
    uint64_t regions = zs_most_candidates(pass, descent);
    descent->siblings = 8;
    while (descent->siblings > 1 && regions / descent->siblings < FEWEST_BLOCKS) {
        descent->siblings /= 2;
    }
    uint64_t members =
        descent->parents ? members_kept(pass, 2 * descent->side) : program->segments.count;
    uint64_t blocks = regions / descent->siblings;
    // A large block takes fewer rounds, but pays more for each. So it is for when there are few.
    bool is_large =
        members * descent->siblings > ZS_THREADS && blocks <= 4 * (uint64_t)FEWEST_BLOCKS;
    zs_launch launch = {
        pass->kernels[ZS_KERNEL_COARSE_PRUNE], is_large ? ZS_MOST_THREADS : ZS_THREADS, blocks,
        program->register_count * sizeof(zs_interval), .parameters = {&pass->pipeline, descent}};
    return zs_cuda_launch(pass->cuda, &launch);
}

static bool reserve_cover(zs_pass *pass, unsigned side) {
    zs_brick_map *map = &pass->pipeline.map;
    size_t size = zs_regions_in(&pass->pipeline.grid, side) * sizeof *map->cover;
    map->cover = zs_cuda_reserve(pass->cuda, ZS_BUFFER_COVER, size);
    map->cover_side = side;
    return map->cover != NULL;
}

unsigned zs_queue_coarse_pruning(zs_pass *pass, zs_descent *descent) {
    unsigned last = last_side(pass);
    if (!reserve_cover(pass, last)) {
        return 0;
    }
    uint64_t affordable = MOST_FIRST_STATEMENTS / pass->pipeline.code.length;
    unsigned first = zs_side_for(&pass->pipeline.grid, FEWEST_REGIONS + affordable);
    for (unsigned side = first > last ? first : last; side >= last; side /= 2) {
        zs_descend_to(pass, descent, side);
        descent->writes_tapes = side == last;
        if (!queue_step(pass, descent)) {
            return 0;
        }
    }
    return last;
}
