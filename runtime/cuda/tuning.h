// Sizes that suit some GPUs better than others. None of them changes a mesh.
#ifndef ZEROSET_CUDA_TUNING_H
#define ZEROSET_CUDA_TUNING_H

#include "runtime/host/runtime.h"

typedef struct zs_tuning {
    int block_threads;  // In a block of a scene's kernels.
    int resident_warps; // That those should leave room for on a multiprocessor.
    int pack_cost;      // The arithmetic steps, over all samples that a thread takes at once.
    int waves;          // How many times over a launch may fill the GPU.
    // Along the side of a brick that is culled and pruned as a whole. A larger one spares steps of
    // culling, and is still sampled 8 cells at a time.
    int brick_cells;
} zs_tuning;

extern const zs_tuning zs_default_tuning;

// Each variation sets one size to one of the values that a search tries.
extern const size_t zs_tuning_variations;
zs_tuning zs_vary_tuning(zs_tuning tuning, size_t variation);

typedef struct zs_tuning_trial {
    const zs_node *shape;
    zs_grid grid;
} zs_tuning_trial;

// Meshes every trial with each size in turn, and keeps what is quickest: for this back end, and in
// the cache for later ones on the same model of GPU. `speedup` is over the default. The back end
// must be CUDA, and have no fields.
bool zs_backend_tune(zs_backend *backend, const zs_tuning_trial *trials, size_t count,
                     const zs_progress *progress, zs_tuning *best, double *speedup,
                     zs_error *error);

#endif
