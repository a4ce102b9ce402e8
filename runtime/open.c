// Opens the back end that is asked for: by default the GPU, or else the CPU.
#include "engine/base/parallel.h"
#include "runtime/host/backend.h"

zs_backend *zs_backend_open(const zs_backend_options *options, zs_error *error) {
    zs_backend_options given = options ? *options : (zs_backend_options){0};
    int threads = zs_thread_count(given.threads);
    if (given.kind == ZS_BACKEND_CPU) {
        return zs_cpu_open(threads, error);
    }
    if (given.kind == ZS_BACKEND_CUDA) {
        return zs_cuda_open(threads, error);
    }
    zs_error reason = {0};
    zs_backend *backend = zs_cuda_open(threads, &reason);
    if (backend) {
        return backend;
    }
    backend = zs_cpu_open(threads, error);
    if (backend) {
        backend->fallback = reason;
        backend->info.fallback = backend->fallback.message;
    }
    return backend;
}
