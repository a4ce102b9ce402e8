// Loads compiled code onto the device, and launches it.
#include <stdlib.h>

#include "codegen/source/listing.h"
#include "runtime/cuda/cuda.h"

enum {
    MOST_SPILL_BYTES = 256 << 20, // A small part of any GPU.
};

static zs_module *find_or_add_module(zs_cuda *cuda, zs_compile *compile) {
    for (size_t i = 0; i < cuda->modules.count; i++) {
        if (cuda->modules.items[i]->compile == compile) {
            zs_compiler_release(cuda->compiler, compile); // The module holds it already.
            return cuda->modules.items[i];
        }
    }
    zs_module *module = calloc(1, sizeof *module);
    if (!module || !zs_array_push(&cuda->modules, module)) {
        zs_compiler_release(cuda->compiler, compile);
        free(module);
        return NULL;
    }
    module->compile = compile;
    return module;
}

bool zs_kernel_request(zs_field *field, zs_cuda_kernel *kernel, char *source, const char *name,
                       zs_urgency urgency) {
    if (!source) {
        return false;
    }
    zs_cuda *cuda = zs_cuda_of(field);
    bool missed = false;
    double start = zs_milliseconds();
    zs_compile *compile = zs_compiler_request(cuda->compiler, source, urgency, &missed);
    zs_module *module = compile ? find_or_add_module(cuda, compile) : NULL;
    if (!module) {
        return zs_fail_memory(cuda->error);
    }
    module->holders++;
    *kernel = (zs_cuda_kernel){module, name, .info.cached = !missed};
    field->info.kernels_compiled += missed;
    field->info.compile_ms += zs_milliseconds() - start;
    return true;
}

static bool find_function(zs_cuda *cuda, zs_cuda_kernel *kernel) {
    zs_cu_function function = NULL;
    int static_bytes = 0;
    bool ok =
        ZS_CUDA(cuda, "find a kernel",
                module_function(&function, kernel->module->handle, kernel->name)) &&
        ZS_CUDA(cuda, "describe a kernel",
                function_attribute(&kernel->info.registers, ZS_CU_FUNCTION_REGISTERS, function)) &&
        ZS_CUDA(cuda, "describe a kernel",
                function_attribute(&static_bytes, ZS_CU_FUNCTION_STATIC_SHARED_BYTES, function));
    kernel->shared_room = cuda->gpu.shared_bytes - static_bytes;
    ok = ok &&
         ZS_CUDA(cuda, "give a kernel shared memory",
                 function_set(function, ZS_CU_FUNCTION_DYNAMIC_SHARED_BYTES, kernel->shared_room));
    kernel->function = ok ? function : NULL;
    kernel->info.ready = ok;
    return ok;
}

bool zs_kernel_load(zs_field *field, zs_cuda_kernel *kernel, const zs_progress *progress,
                    double fraction) {
    if (kernel->function) {
        return true;
    }
    zs_cuda *cuda = zs_cuda_of(field);
    zs_module *module = kernel->module;
    if (field->options.never_waits && !zs_compile_ended(module->compile)) {
        return zs_fail(cuda->error, "%s is still being compiled", kernel->name);
    }
    zs_compiled compiled = {0};
    double start = zs_milliseconds();
    bool ok = zs_compiler_wait(cuda->compiler, module->compile, progress, fraction, &compiled,
                               cuda->error) &&
              (module->handle ||
               ZS_CUDA(cuda, "load a kernel", module_load(&module->handle, compiled.image))) &&
              find_function(cuda, kernel);
    kernel->info.compile_ms = compiled.milliseconds;
    field->info.compile_ms += zs_milliseconds() - start;
    return ok;
}

void zs_kernel_release(zs_cuda_kernel *kernel) {
    if (kernel->module) {
        kernel->module->holders--;
    }
    *kernel = (zs_cuda_kernel){0};
}

// A module that was never loaded always goes, which takes its compile out of the queue.
void zs_unload_spare_modules(zs_cuda *cuda, size_t kept) {
    size_t spare = 0;
    for (size_t i = 0; i < cuda->modules.count; i++) {
        spare += cuda->modules.items[i]->holders == 0 && cuda->modules.items[i]->handle;
    }
    size_t count = 0;
    for (size_t i = 0; i < cuda->modules.count; i++) {
        zs_module *module = cuda->modules.items[i];
        if (module->holders > 0 || (module->handle && spare <= kept)) {
            cuda->modules.items[count++] = module;
            continue;
        }
        if (module->handle) {
            cuda->driver.module_unload(module->handle);
            spare--;
        }
        zs_compiler_release(cuda->compiler, module->compile);
        free(module);
    }
    cuda->modules.count = count;
}

// Triangles can be shown without rays, so those give way to all that the mesher needs.
static zs_urgency urgency_of(zs_fixed_kernel kernel) {
    bool traces = kernel == ZS_KERNEL_OCCUPANCY || kernel == ZS_KERNEL_TRACE;
    return traces ? ZS_IN_BACKGROUND : ZS_AT_ONCE;
}

static zs_cuda_kernel *request_fixed(zs_field *field, zs_fixed_kernel kernel, bool printed,
                                     zs_urgency urgency) {
    zs_cuda *cuda = zs_cuda_of(field);
    zs_cuda_field *state = field->state;
    printed = (printed || state->edited) && zs_fixed_kernels[kernel].runs == ZS_RUNS_FIELD;
    unsigned form = zs_fixed_form(kernel, field->program, printed);
    zs_cuda_kernel *own = printed ? &state->around_printed[kernel] : &cuda->fixed[form][kernel];
    if (own->module) {
        return own;
    }
    if (printed && !state->printed) {
        state->printed = zs_listing_source(field->program, cuda->error);
        if (!state->printed) {
            return NULL;
        }
    }
    char *source = zs_fixed_source(kernel, printed ? state->printed : NULL, form, cuda->error);
    const char *name = zs_fixed_kernels[kernel].function;
    return zs_kernel_request(field, own, source, name, urgency) ? own : NULL;
}

zs_cuda_kernel *zs_request_fixed(zs_field *field, zs_fixed_kernel kernel, bool printed) {
    return request_fixed(field, kernel, printed, urgency_of(kernel));
}

zs_cuda_kernel *zs_request_printed_later(zs_field *field, zs_fixed_kernel kernel) {
    return request_fixed(field, kernel, true, ZS_IN_BACKGROUND);
}

// Fewer blocks need less, and still get the work done.
static char *reserve_spill(zs_cuda *cuda, size_t block_bytes, uint64_t *blocks) {
    size_t room = cuda->memory_limit ? cuda->memory_limit / 16 : MOST_SPILL_BYTES;
    room = room < MOST_SPILL_BYTES ? room : MOST_SPILL_BYTES;
    uint64_t fitting = room > block_bytes ? room / block_bytes : 1;
    *blocks = *blocks < fitting ? *blocks : fitting;
    return zs_cuda_reserve(cuda, ZS_BUFFER_SPILL, *blocks * block_bytes);
}

bool zs_cuda_launch(zs_cuda *cuda, const zs_launch *launch) {
    zs_cu_function function = launch->kernel->function;
    size_t block_bytes = launch->thread_bytes * launch->threads;
    bool spills = launch->thread_bytes > ZS_MOST_SHARED_THREAD_BYTES ||
                  block_bytes > (size_t)launch->kernel->shared_room;
    unsigned shared_bytes = spills ? 0 : (unsigned)block_bytes;
    int resident = 0;
    if (!ZS_CUDA(cuda, "size a launch",
                 resident_blocks(&resident, function, (int)launch->threads, shared_bytes))) {
        return false;
    }
    uint64_t blocks = (uint64_t)(resident ? resident : 1) * cuda->gpu.multiprocessors *
                      (spills || launch->one_wave || launch->together ? 1 : cuda->tuning.waves);
    blocks = launch->blocks < blocks ? launch->blocks : blocks;
    blocks += blocks == 0;
    char *spill = spills ? reserve_spill(cuda, block_bytes, &blocks) : NULL;
    void *parameters[ZS_COUNT_OF(launch->parameters) + 1];
    size_t count = 0;
    for (; count < ZS_COUNT_OF(launch->parameters) && launch->parameters[count]; count++) {
        parameters[count] = (void *)launch->parameters[count];
    }
    parameters[count] = &spill;
    if (spills && !spill) {
        return false;
    }
    if (launch->together) {
        return ZS_CUDA(cuda, "launch a kernel",
                       launch_together(function, (unsigned)blocks, 1, 1, launch->threads, 1, 1,
                                       shared_bytes, cuda->streams[launch->stream], parameters));
    }
    return ZS_CUDA(cuda, "launch a kernel",
                   launch(function, (unsigned)blocks, 1, 1, launch->threads, 1, 1, shared_bytes,
                          cuda->streams[launch->stream], parameters, NULL));
}
