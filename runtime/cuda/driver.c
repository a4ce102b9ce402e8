#include "runtime/cuda/driver.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/array.h"

enum {
    OLDEST_RELEASE = 12000
};

bool zs_driver_check(const zs_driver *driver, int status, const char *what, zs_error *error) {
    if (status == 0) {
        return true;
    }
    const char *text = NULL;
    if (driver->error_string(status, &text) != 0 || !text) {
        text = "unknown error";
    }
    zs_error_set(error, status == ZS_CU_OUT_OF_MEMORY ? ZS_OUT_OF_MEMORY : ZS_FAILED,
                 "CUDA could not %s: %s (error %d)", what, text, status);
    return false;
}

static bool find_functions(zs_driver *driver, zs_error *error) {
    static const struct {
        const char *symbol;
        size_t offset;
    } functions[] = {
#define ZS_ROW(member, symbol, parameters) {symbol, offsetof(zs_driver, member)},
        ZS_DRIVER_FUNCTIONS(ZS_ROW)
#undef ZS_ROW
    };
    for (size_t i = 0; i < ZS_COUNT_OF(functions); i++) {
        void *address = dlsym(driver->library, functions[i].symbol);
        if (!address) {
            return zs_fail(error, "the NVIDIA driver lacks %s: install driver 525 or later",
                           functions[i].symbol);
        }
        memcpy((char *)driver + functions[i].offset, &address, sizeof address);
    }
    return true;
}

bool zs_driver_load(zs_driver *driver, zs_error *error) {
    const char *name = getenv("ZEROSET_CUDA_DRIVER");
    name = name && *name ? name : "libcuda.so.1";
    *driver = (zs_driver){.library = dlopen(name, RTLD_NOW | RTLD_LOCAL)};
    if (!driver->library) {
        return zs_fail(
            error, "no NVIDIA driver was found (%s): for a GPU, install driver 525 or later", name);
    }
    if (!find_functions(driver, error) ||
        !zs_driver_check(driver, driver->version(&driver->release), "tell its version", error)) {
        return false;
    }
    if (driver->release < OLDEST_RELEASE) {
        return zs_fail(error,
                       "the NVIDIA driver is too old: it runs CUDA %d.%d, and CUDA 12 needs driver "
                       "525 or later",
                       driver->release / 1000, driver->release % 1000 / 10);
    }
    return true;
}

static bool read_attribute(const zs_driver *driver, const zs_gpu *gpu, int attribute, int *value,
                           zs_error *error) {
    return zs_driver_check(driver, driver->device_attribute(value, attribute, gpu->device),
                           "describe the GPU", error);
}

bool zs_driver_find_gpu(const zs_driver *driver, zs_gpu *gpu, zs_error *error) {
    int status = driver->init(0);
    if (status == ZS_CU_NO_DEVICE) {
        return zs_fail(error, "the NVIDIA driver finds no GPU");
    }
    int major = 0;
    int minor = 0;
    bool ok =
        zs_driver_check(driver, status, "start", error) &&
        zs_driver_check(driver, driver->device_get(&gpu->device, 0), "find a GPU", error) &&
        zs_driver_check(driver, driver->device_name(gpu->name, sizeof gpu->name, gpu->device),
                        "name the GPU", error) &&
        read_attribute(driver, gpu, ZS_CU_DEVICE_MAJOR, &major, error) &&
        read_attribute(driver, gpu, ZS_CU_DEVICE_SHARED_BYTES, &gpu->shared_bytes, error) &&
        read_attribute(driver, gpu, ZS_CU_DEVICE_MINOR, &minor, error) &&
        read_attribute(driver, gpu, ZS_CU_DEVICE_MULTIPROCESSORS, &gpu->multiprocessors, error);
    gpu->architecture = 10 * major + minor;
    return ok;
}
