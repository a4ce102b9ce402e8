#include <stdlib.h>

#include "engine/base/parallel.h"
#include "library/boundary.h"
#include "library/handles.h"
#include "runtime/cuda/toolchain.h"

static const char *const backend_names[] = {
    [ZS_BACKEND_AUTO] = "auto", [ZS_BACKEND_CUDA] = "cuda", [ZS_BACKEND_CPU] = "cpu", NULL};

zs_device *zs_device_open(const zs_device_options *options, zs_error *error) {
    zs_device_options wanted;
    int kind;
    if (!zs_receive(&wanted, options, error) ||
        !zs_choose("back end", wanted.backend, backend_names, &kind, error)) {
        return NULL;
    }
    zs_device *device = malloc(sizeof *device);
    if (!device) {
        zs_fail_memory(error);
        return NULL;
    }
    device->threads = wanted.threads < ZS_MAX_THREADS ? (int)wanted.threads : ZS_MAX_THREADS;
    device->backend =
        zs_backend_open(&(zs_backend_options){.kind = kind, .threads = device->threads}, error);
    if (!device->backend) {
        free(device);
        return NULL;
    }
    return device;
}

void zs_device_close(zs_device *device) {
    if (device) {
        zs_backend_close(device->backend);
        free(device);
    }
}

void zs_device_describe(const zs_device *device, zs_device_info *info) {
    zs_backend_info backend = zs_backend_describe(device->backend);
    zs_device_info found = {.backend = backend.name,
                            .name = backend.device,
                            .fallback = backend.fallback,
                            .warning = backend.warning};
    zs_deliver(info, &found);
}

bool zs_device_copy_rate(zs_device *device, double *bytes_per_second, zs_error *error) {
    return zs_backend_copy_rate(device->backend, bytes_per_second, error);
}

void zs_diagnose(void (*report)(void *user, const char *name, bool found, const char *text),
                 void *user) {
    zs_toolchain toolchain;
    zs_toolchain_inspect(&toolchain);
    report(user, "driver", toolchain.driver.found, toolchain.driver.text);
    report(user, "GPU", toolchain.gpu.found, toolchain.gpu.text);
    report(user, "NVRTC", toolchain.nvrtc.found, toolchain.nvrtc.text);
    report(user, "cache", toolchain.cache.found, toolchain.cache.text);
}
