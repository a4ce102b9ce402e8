// One pass of the mesher over a grid, and the steps that it is made of.
#ifndef ZEROSET_CUDA_PASSES_H
#define ZEROSET_CUDA_PASSES_H

#include "runtime/cuda/cuda.h"

typedef struct zs_pass {
    zs_cuda *cuda;
    zs_field *field;
    const zs_progress *progress;
    zs_pipeline pipeline; // The caller sets its grid.
    bool compiled;        // Whether the scene's own kernels sample.
    zs_cuda_kernel *kernels[ZS_FIXED_KERNEL_COUNT];
    zs_region *lists[2]; // Culling reads one and writes the other.
    size_t cleared_bytes;
} zs_pass;

// pools.c

// Queues the launches of `queue`, waits for them, and reads the counters. While a pool before
// `end` proves too small, grows it and starts again. `milliseconds` is that of the last round.
bool zs_run_until_it_fits(zs_pass *pass, enum zs_pool end, bool (*queue)(zs_pass *pass),
                          double *milliseconds);

// passes.c

// Starts compiling these fixed kernels, into `kernels`.
bool zs_request_kernels(zs_pass *pass, const zs_fixed_kernel *wanted, size_t count);

// Waits for every fixed kernel that has been requested.
bool zs_load_kernels(zs_pass *pass);

// Swaps the kernels that read the field at each vertex for ones around its printed source, if those
// would be much quicker for so many, and are ready or must be waited for.
bool zs_prefer_printed(zs_pass *pass, uint64_t vertices);

// Queues a fixed kernel that takes the pipeline, with a thread for each of `threads` items.
bool zs_queue_kernel(zs_pass *pass, zs_fixed_kernel kernel, unsigned block_size, uint64_t threads,
                     size_t thread_bytes);

// cull.c

bool zs_request_culling(zs_pass *pass);

// Queues all that fills the pipeline's map, and if the pass is compiled its work items.
bool zs_queue_culling(zs_pass *pass);

// sharpen.c

// Starts compiling the kernels that these options need, if any.
bool zs_request_sharpening(zs_pass *pass, const zs_mesh_options *options);

// Sharpens or settles the mesh that the pass has just made.
bool zs_cuda_sharpen(zs_pass *pass, zs_mesh_job *job);

// stages.c

// Starts compiling the scene's kernels, and sets `compiled` if they are to be used now.
bool zs_prepare_stages(zs_pass *pass);

bool zs_queue_stages(zs_pass *pass);

#endif
