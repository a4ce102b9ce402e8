// A scene's generated ray kernel: parts that are compiled side by side, and then linked.
#ifndef ZEROSET_CUDA_PICTURES_RAY_KERNEL_H
#define ZEROSET_CUDA_PICTURES_RAY_KERNEL_H

#include "cuda/cuda.h"
#include "zeroset/index_map.h"

// Compiles, each held, and where to find one by zs_ray_part_structure.
typedef struct zs_ray_parts {
    ZS_ARRAY(zs_compile *) compiles;
    zs_index_map places;
} zs_ray_parts;

// It outlives a field, and serves the next if that has the same structure. A zeroed one is empty.
typedef struct zs_ray_kernel {
    uint64_t structure;
    zs_ray_parts parts;
    zs_ray_parts earlier; // Those of the last structure, until all of this one's are requested.
    zs_module module;     // Its compile is the link.
    zs_cuda_kernel kernel;
    bool is_unusable; // It has failed to link or to load.
} zs_ray_kernel;

// Whether zs_ray_kernel_request would have nothing to do.
bool zs_ray_kernel_serves(const zs_ray_kernel *self, const zs_program *program);

// Starts compiling what is missing of the program, on the field's account. If `progress` cancels
// it, the next call carries on.
bool zs_ray_kernel_request(zs_ray_kernel *self, zs_field *field, const zs_program *program,
                           const zs_progress *progress);

void zs_ray_kernel_free(zs_ray_kernel *self, zs_cuda *cuda);

#endif
