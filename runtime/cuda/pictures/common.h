// What rays and occlusion share on the GPU.
#ifndef ZEROSET_CUDA_PICTURES_COMMON_H
#define ZEROSET_CUDA_PICTURES_COMMON_H

#include "runtime/cuda/passes.h"
#include "runtime/host/pictures.h"

// common.c

// For buffers apart from the mesher's, which it may shed between two samples. Growing loses the
// contents. NULL if it fails.
void *zs_picture_reserve(zs_cuda *cuda, zs_buffer *buffer, size_t size);

// Called outside zs_cuda_enter.
void zs_picture_release(zs_cuda *cuda, zs_buffer *buffers, size_t count);

// Requests and loads kernels that read no field.
bool zs_load_without_field(zs_cuda *cuda, const zs_fixed_kernel *wanted, size_t count);

static inline uint64_t zs_picture_blocks(uint64_t threads) {
    return (threads + ZS_THREADS - 1) / ZS_THREADS;
}

// occlusion.c

zs_occlusion *zs_cuda_create_occlusion(zs_backend *backend, zs_error *error);
void zs_cuda_destroy_occlusion(zs_occlusion *occlusion);
bool zs_cuda_estimate_occlusion(zs_occlusion *occlusion, zs_depth_picture *picture,
                                zs_error *error);

#endif
