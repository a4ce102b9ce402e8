// The fixed kernels of a pass: asking for them, loading them and queueing them.
#include "cuda/passes.h"

bool zs_request_kernels(zs_pass *pass, const zs_fixed_kernel *wanted, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pass->kernels[wanted[i]] = zs_request_fixed(pass->field, wanted[i], false);
        if (!pass->kernels[wanted[i]]) {
            return false;
        }
    }
    return true;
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
