#include "common/backend.h"
#include "cuda/driver.h"

zs_backend *zs_cuda_open(int threads, zs_error *error) {
    (void)threads;
    zs_driver driver;
    if (zs_driver_load(&driver, error)) {
        (void)zs_fail(error, "this build has no CUDA back end");
    }
    return NULL;
}
