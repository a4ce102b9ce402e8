// Opens and closes the CUDA back end.
#include "runtime/cuda/cuda.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/host/cases.h"

bool zs_cuda_enter(zs_cuda *cuda, zs_error *error) {
    cuda->error = error;
    return ZS_CUDA(cuda, "use the GPU", context_push(cuda->context));
}

bool zs_cuda_leave(zs_cuda *cuda, bool ok) {
    zs_cu_context ours = NULL;
    cuda->error = ok ? cuda->error : NULL; // The first failure is the cause.
    ok = ZS_CUDA(cuda, "leave the GPU", context_pop(&ours)) && ok;
    cuda->error = NULL;
    return ok;
}

bool zs_cuda_add_streams(zs_cuda *cuda, int count) {
    for (int i = cuda->stream_count; i < count; i++) {
        if (!ZS_CUDA(cuda, "make a stream",
                     stream_create(&cuda->streams[i], ZS_CU_STREAM_NON_BLOCKING))) {
            return false;
        }
        if (!ZS_CUDA(cuda, "make an event",
                     event_create(&cuda->events[i], ZS_CU_EVENT_NO_TIMING))) {
            cuda->driver.stream_destroy(cuda->streams[i]);
            return false;
        }
        cuda->stream_count++;
    }
    return true;
}

bool zs_cuda_finish(zs_cuda *cuda) {
    return ZS_CUDA(cuda, "run its kernels", stream_finish(cuda->streams[0]));
}

bool zs_cuda_pace(zs_cuda *cuda, zs_pacer *pacer) {
    double start = zs_milliseconds();
    bool ok = pacer->span.end == pacer->count || zs_cuda_finish(cuda);
    zs_pacer_advance(pacer, zs_milliseconds() - start);
    return ok;
}

// Nothing can be done about a failure to give something back, so none is reported.
static void release_device_objects(zs_cuda *cuda) {
    const zs_driver *driver = &cuda->driver;
    zs_cuda_shed(cuda);
    for (int i = 0; i < ZS_FIXED_KERNEL_COUNT; i++) {
        for (int form = 0; form < ZS_FORM_COUNT; form++) {
            zs_kernel_release(&cuda->fixed[form][i]);
        }
    }
    zs_unload_spare_modules(cuda, 0);
    for (int i = 0; i < cuda->stream_count; i++) {
        driver->event_destroy(cuda->events[i]);
        driver->stream_destroy(cuda->streams[i]);
    }
    if (cuda->cases) {
        driver->free(cuda->cases);
    }
    if (cuda->counters) {
        driver->free_pinned(cuda->counters);
    }
    if (cuda->sharp_counters) {
        driver->free_pinned(cuda->sharp_counters);
    }
    if (cuda->staging) {
        driver->free_pinned(cuda->staging);
    }
}

static void close_cuda(zs_backend *backend) {
    zs_cuda *cuda = (zs_cuda *)backend;
    if (cuda->context) {
        bool entered = zs_cuda_enter(cuda, NULL);
        release_device_objects(cuda);
        if (entered) {
            zs_cuda_leave(cuda, true);
        }
        cuda->driver.context_release(cuda->gpu.device);
    }
    zs_compiler_destroy(cuda->compiler);
    free(cuda->modules.items);
    free(cuda->table_holders.items);
    free(cuda);
}

static bool start_compiler(zs_cuda *cuda, zs_error *error) {
    const zs_gpu *gpu = &cuda->gpu;
    if (!zs_nvrtc_load(&cuda->nvrtc, cuda->driver.release, gpu->architecture, error)) {
        return false;
    }
    int architecture = zs_nvrtc_architecture(&cuda->nvrtc, gpu->architecture);
    cuda->compiler = zs_compiler_create(&cuda->nvrtc, zs_device_files, architecture,
                                        cuda->base.threads, &cuda->warning);
    cuda->base.info.warning = cuda->warning.status == ZS_OK ? NULL : cuda->warning.message;
    return cuda->compiler || zs_fail_memory(error);
}

static bool furnish(zs_cuda *cuda) {
    zs_cell_case cases[ZS_CELL_PATTERNS];
    zs_build_cell_cases(cases);
    return zs_cuda_add_streams(cuda, 1) &&
           ZS_CUDA(cuda, "allocate memory", allocate((void **)&cuda->cases, sizeof cases)) &&
           ZS_CUDA(cuda, "pin memory",
                   allocate_pinned((void **)&cuda->counters, sizeof *cuda->counters)) &&
           zs_cuda_copy(cuda, cuda->cases, cases, sizeof cases) && zs_cuda_finish(cuda);
}

static bool start(zs_cuda *cuda, zs_error *error) {
    cuda->error = error;
    return zs_driver_load(&cuda->driver, error) &&
           zs_driver_find_gpu(&cuda->driver, &cuda->gpu, error) && start_compiler(cuda, error) &&
           ZS_CUDA(cuda, "open the GPU", context_retain(&cuda->context, cuda->gpu.device)) &&
           zs_cuda_enter(cuda, error) && zs_cuda_leave(cuda, furnish(cuda));
}

zs_backend *zs_cuda_open(int threads, zs_error *error) {
    static const zs_backend_methods methods = {
        .close = close_cuda,
        .working_bytes = zs_cuda_working_bytes,
        .make_room = zs_cuda_make_room,
        .copy_rate = zs_cuda_copy_rate,
        .attach = zs_cuda_attach,
        .detach = zs_cuda_detach,
        .describe_compiles = zs_cuda_describe_compiles,
        .describe_kernel = zs_cuda_describe_kernel,
        .evaluate = zs_cuda_evaluate,
        .evaluate_branches = zs_cuda_evaluate_branches,
        .mesh = zs_cuda_mesh,
        .copy = zs_cuda_copy_within,
        .take_mesh = zs_cuda_take_mesh,
        .runner = &zs_cuda_runner,
        .pictures = &zs_cuda_pictures,
    };
    zs_cuda *cuda = calloc(1, sizeof *cuda);
    if (!cuda) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    cuda->base =
        (zs_backend){&methods, {.kind = ZS_BACKEND_CUDA, .name = "cuda"}, .threads = threads};
    if (!start(cuda, error)) {
        close_cuda(&cuda->base);
        return NULL;
    }
    cuda->tuning = zs_load_tuning(&cuda->gpu);
    snprintf(cuda->base.device, sizeof cuda->base.device, "%s", cuda->gpu.name);
    return &cuda->base;
}
