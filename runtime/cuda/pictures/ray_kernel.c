#include "cuda/pictures/ray_kernel.h"

#include <stdlib.h>

#include "cuda/pictures/linker.h"
#include "cuda/pictures/ray_sources.h"
#include "zeroset/fold_order.h"

static uint64_t structure_of(const zs_program *program) {
    uint64_t hash = 0;
    for (size_t part = 0; part < zs_ray_part_count(program); part++) {
        hash = zs_structure_mix(hash, zs_ray_part_structure(program, part));
    }
    return hash;
}

bool zs_ray_kernel_serves(const zs_ray_kernel *self, const zs_program *program) {
    return self->module.compile && self->structure == structure_of(program);
}

static void release_parts(zs_ray_parts *parts, zs_cuda *cuda) {
    for (size_t i = 0; i < parts->compiles.count; i++) {
        if (parts->compiles.items[i]) {
            zs_compiler_release(cuda->compiler, parts->compiles.items[i]);
        }
    }
    free(parts->compiles.items);
    zs_index_map_free(&parts->places);
    *parts = (zs_ray_parts){0};
}

// A linked module holds all of a scene's code, so no spare one is kept.
static void release_module(zs_ray_kernel *self, zs_cuda *cuda) {
    if (self->module.handle) {
        cuda->driver.module_unload(self->module.handle);
    }
    if (self->module.compile) {
        zs_compiler_release(cuda->compiler, self->module.compile);
    }
    self->module = (zs_module){0};
    self->kernel = (zs_cuda_kernel){0};
}

// An edit finds most parts among the earlier ones, and need not even print their source.
static zs_compile *take_earlier(zs_ray_kernel *self, uint64_t structure) {
    uint32_t place = 0;
    if (!zs_index_map_find(&self->earlier.places, structure, &place)) {
        return NULL;
    }
    zs_compile *compile = self->earlier.compiles.items[place];
    self->earlier.compiles.items[place] = NULL;
    return compile;
}

static bool add_part(zs_ray_kernel *self, zs_field *field, const zs_program *program) {
    zs_cuda *cuda = zs_cuda_of(field);
    size_t part = self->parts.compiles.count;
    uint64_t structure = zs_ray_part_structure(program, part);
    zs_compile *compile = take_earlier(self, structure);
    char *source = compile ? NULL : zs_ray_part_source(program, part, NULL);
    if (source) {
        bool missed = false;
        compile = zs_compiler_request_part(cuda->compiler, source, ZS_RAY_REGISTERS, &missed);
        field->info.kernels_compiled += missed;
    }
    if (!compile) {
        return false;
    }
    self->parts.compiles.items[self->parts.compiles.count++] = compile;
    return zs_index_map_add(&self->parts.places, structure, (uint32_t)part);
}

bool zs_ray_kernel_request(zs_ray_kernel *self, zs_field *field, const zs_program *program,
                           const zs_progress *progress) {
    zs_cuda *cuda = zs_cuda_of(field);
    uint64_t structure = structure_of(program);
    if (structure != self->structure) {
        release_module(self, cuda);
        release_parts(&self->earlier, cuda);
        *self = (zs_ray_kernel){structure, .earlier = self->parts};
    }
    if (self->module.compile) {
        return true;
    }
    size_t count = zs_ray_part_count(program);
    bool ok = zs_array_reserve(&self->parts.compiles, count);
    while (ok && self->parts.compiles.count < count) {
        if (!zs_progress_report(progress, "compiling", 0, cuda->error)) {
            return false;
        }
        ok = add_part(self, field, program);
    }
    release_parts(&self->earlier, cuda);
    self->module.compile = ok ? zs_compiler_request_link(cuda->compiler, zs_driver_linker(cuda),
                                                         self->parts.compiles.items, count)
                              : NULL;
    self->kernel = (zs_cuda_kernel){&self->module, .name = "zs_trace"};
    return self->module.compile || zs_fail_memory(cuda->error);
}

void zs_ray_kernel_free(zs_ray_kernel *self, zs_cuda *cuda) {
    release_module(self, cuda);
    release_parts(&self->parts, cuda);
    release_parts(&self->earlier, cuda);
}
