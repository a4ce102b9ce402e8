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
    bool keeps_all;       // Every brick is pruned, and none is culled.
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

// How many launches it takes to read the field at each sample, for as many bricks as there is room.
unsigned zs_sampling_turns(const zs_pass *pass);

// The box that ZS_KERNEL_EXTENT has found. It is NaN along an axis with nothing finite.
zs_box zs_extent_of_keys(const unsigned keys[6]);

// cull.c

bool zs_prunes(const zs_field *field);

bool zs_request_culling(zs_pass *pass);

// Queues all that fills the pipeline's map, and if the pass is compiled its work items.
bool zs_queue_culling(zs_pass *pass);

// Culls and no more, once all the kernels that have been requested are loaded.
bool zs_cuda_cull(zs_pass *pass);

// point_order.c

// A grid that holds the extent, with bricks to suit so many points. False if float32 allows none.
bool zs_grid_around_points(const zs_box *extent, size_t count, zs_grid *grid);

// Queues the sorting of points that are on the device. If they have no grid, `order` is left with
// no indices. It lasts until the next pass, but the back end's mesh is kept.
bool zs_order_points(zs_field *field, const zs_points *points, zs_point_order *order);

// sharpen.c

// Starts compiling the kernels that these options need, if any.
bool zs_request_sharpening(zs_pass *pass, const zs_mesh_options *options);

// Sharpens or projects the mesh that the pass has just made.
bool zs_cuda_sharpen(zs_pass *pass, zs_mesh_job *job);

// stages.c

// Starts compiling the scene's kernels, and sets `compiled` if they are to be used now.
bool zs_prepare_stages(zs_pass *pass);

bool zs_queue_stages(zs_pass *pass);

#endif
