// Estimates ambient occlusion on the GPU.
#include <stdlib.h>

#include "runtime/cuda/pictures/common.h"

enum occlusion_buffer {
    DEPTHS,
    TABLE,
    OCCLUSION_BUFFER_COUNT
};

typedef struct cuda_occlusion {
    zs_occlusion base;
    zs_cuda *cuda;
    zs_buffer buffers[OCCLUSION_BUFFER_COUNT];
} cuda_occlusion;

zs_occlusion *zs_cuda_create_occlusion(zs_backend *backend, zs_error *error) {
    static const zs_fixed_kernel kernels[] = {ZS_KERNEL_SUM_ROWS, ZS_KERNEL_SUM_COLUMNS,
                                              ZS_KERNEL_AMBIENT_OCCLUSION};
    zs_cuda *cuda = (zs_cuda *)backend;
    if (!zs_cuda_enter(cuda, error) ||
        !zs_cuda_leave(cuda, zs_load_without_field(cuda, kernels, ZS_COUNT_OF(kernels)))) {
        return NULL;
    }
    cuda_occlusion *self = calloc(1, sizeof *self);
    if (!self) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    *self = (cuda_occlusion){{&zs_cuda_pictures}, .cuda = cuda};
    return &self->base;
}

void zs_cuda_destroy_occlusion(zs_occlusion *occlusion) {
    cuda_occlusion *self = (cuda_occlusion *)occlusion;
    zs_picture_release(self->cuda, self->buffers, OCCLUSION_BUFFER_COUNT);
    free(self);
}

static bool queue_occlusion(cuda_occlusion *self, const zs_depth_picture *given) {
    zs_cuda *cuda = self->cuda;
    zs_depth_picture picture = *given;
    size_t count = zs_pixel_count(&picture.camera);
    picture.pixels = zs_picture_reserve(cuda, &self->buffers[DEPTHS], count * sizeof(float));
    picture.table = zs_picture_reserve(cuda, &self->buffers[TABLE], zs_table_size(&picture.camera));
    const zs_launch launches[] = {
        {&cuda->fixed[0][ZS_KERNEL_SUM_ROWS], ZS_THREADS,
         (uint64_t)picture.camera.height / ZS_WARPS + 1, .parameters = {&picture}},
        {&cuda->fixed[0][ZS_KERNEL_SUM_COLUMNS], ZS_MOST_THREADS,
         (uint64_t)picture.camera.width / ZS_WARP + 1, .parameters = {&picture}},
        {&cuda->fixed[0][ZS_KERNEL_AMBIENT_OCCLUSION], ZS_THREADS, zs_picture_blocks(count),
         .parameters = {&picture}},
    };
    bool ok = picture.pixels && picture.table &&
              zs_cuda_copy(cuda, picture.pixels, given->pixels, count * sizeof(float));
    for (size_t i = 0; ok && i < ZS_COUNT_OF(launches); i++) {
        ok = zs_cuda_launch(cuda, &launches[i]);
    }
    return ok && zs_cuda_copy(cuda, given->pixels, picture.pixels, count * sizeof(float));
}

bool zs_cuda_estimate_occlusion(zs_occlusion *occlusion, zs_depth_picture *picture,
                                zs_error *error) {
    cuda_occlusion *self = (cuda_occlusion *)occlusion;
    return zs_cuda_enter(self->cuda, error) &&
           zs_cuda_leave(self->cuda, queue_occlusion(self, picture) && zs_cuda_finish(self->cuda));
}
