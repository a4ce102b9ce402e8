#include "runtime/cuda/pictures/common.h"

// With room to spare, since a window grows by small steps.
void *zs_picture_reserve(zs_cuda *cuda, zs_buffer *buffer, size_t size) {
    if (buffer->address && size <= buffer->size) {
        return buffer->address;
    }
    if (buffer->address) {
        cuda->driver.free(buffer->address);
    }
    *buffer = (zs_buffer){0};
    zs_buffer grown = {.size = size + size / 4 + 1};
    if (ZS_CUDA(cuda, "allocate memory", allocate(&grown.address, grown.size))) {
        *buffer = grown;
    }
    return buffer->address;
}

void zs_picture_release(zs_cuda *cuda, zs_buffer *buffers, size_t count) {
    bool entered = zs_cuda_enter(cuda, NULL);
    for (size_t i = 0; i < count; i++) {
        if (buffers[i].address) {
            cuda->driver.free(buffers[i].address);
        }
    }
    if (entered) {
        zs_cuda_leave(cuda, true);
    }
}

// Kernels are loaded on a field's account, so this makes one up.
bool zs_load_without_field(zs_cuda *cuda, const zs_fixed_kernel *wanted, size_t count) {
    zs_cuda_field no_state = {0};
    zs_field nobody = {.backend = &cuda->base, .state = &no_state};
    zs_pass pass = {cuda, .field = &nobody};
    return zs_request_kernels(&pass, wanted, count) && zs_load_kernels(&pass);
}
