#include "runtime/cuda/toolchain.h"

#include <stdio.h>

#include "runtime/cuda/cache.h"
#include "runtime/cuda/cuda.h"

static zs_finding finding_from(bool found, const zs_error *account) {
    zs_finding finding = {.found = found};
    snprintf(finding.text, sizeof finding.text, "%s", account->message);
    return finding;
}

void zs_toolchain_inspect(zs_toolchain *toolchain) {
    zs_error account = {0};
    zs_driver driver;
    bool found = zs_driver_load(&driver, &account);
    if (found) {
        zs_error_set(&account, ZS_OK, "runs CUDA %d.%d", driver.release / 1000,
                     driver.release % 1000 / 10);
    }
    toolchain->driver = finding_from(found, &account);

    zs_gpu gpu = {0};
    zs_error_set(&account, ZS_OK, "none can be used without the driver");
    found = found && zs_driver_find_gpu(&driver, &gpu, &account);
    if (found) {
        zs_error_set(&account, ZS_OK, "%s, sm_%d, %d multiprocessors", gpu.name, gpu.architecture,
                     gpu.multiprocessors);
    }
    toolchain->gpu = finding_from(found, &account);

    zs_nvrtc nvrtc;
    found =
        zs_nvrtc_load(&nvrtc, found ? driver.release : 0, found ? gpu.architecture : 0, &account);
    if (found) {
        zs_error_set(&account, ZS_OK, "%d.%d, %s", nvrtc.major, nvrtc.minor, nvrtc.path);
    }
    toolchain->nvrtc = finding_from(found, &account);

    zs_cache cache;
    found = zs_cache_open(&cache, &account);
    if (found) {
        zs_error_set(&account, ZS_OK, "%s", cache.folder);
    }
    toolchain->cache = finding_from(found, &account);
}

bool zs_toolchain_fill_cache(zs_backend *backend, const zs_progress *progress, zs_error *error) {
    if (backend->info.kind != ZS_BACKEND_CUDA) {
        return true;
    }
    zs_compiler *compiler = ((zs_cuda *)backend)->compiler;
    zs_compile *compiles[ZS_FORM_COUNT * ZS_FIXED_KERNEL_COUNT];
    size_t count = 0;
    zs_cache cache;
    bool ok = zs_cache_open(&cache, error);
    for (unsigned i = 0; ok && i < ZS_COUNT_OF(compiles); i++) {
        zs_fixed_kernel kernel = i % ZS_FIXED_KERNEL_COUNT;
        unsigned form = i / ZS_FIXED_KERNEL_COUNT;
        if ((form & ~zs_interpreter_forms(kernel)) == 0) {
            bool missed = false;
            char *source = zs_fixed_source(kernel, NULL, form, error);
            compiles[count] =
                source ? zs_compiler_request(compiler, source, ZS_IN_TURN, &missed) : NULL;
            ok = compiles[count] || zs_fail_memory(error);
            count += ok;
        }
    }
    for (size_t i = 0; i < count; i++) {
        zs_compiled compiled;
        ok = ok && zs_compiler_wait(compiler, compiles[i], progress, (double)i / (double)count,
                                    &compiled, error);
        zs_compiler_release(compiler, compiles[i]);
    }
    return ok;
}

char *zs_toolchain_ptx(const char *source, zs_error *error) {
    zs_nvrtc nvrtc;
    if (!zs_nvrtc_load(&nvrtc, 0, 0, error)) {
        return NULL;
    }
    zs_compile_request request = {source, .architecture = zs_nvrtc_architecture(&nvrtc, 0),
                                  .wants_ptx = true};
    size_t size = 0;
    return zs_nvrtc_compile(&nvrtc, &request, &size, error);
}
