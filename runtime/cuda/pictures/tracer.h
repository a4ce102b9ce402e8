// The GPU's zs_tracer.
#ifndef ZEROSET_CUDA_PICTURES_TRACER_H
#define ZEROSET_CUDA_PICTURES_TRACER_H

#include "runtime/cuda/pictures/common.h"

enum zs_tracer_buffer {
    ZS_TRACER_BLOCKS,
    ZS_TRACER_DUALS,
    ZS_TRACER_COUNTER,
    ZS_TRACER_ACCUMULATORS,
    ZS_TRACER_PIXELS,
    ZS_TRACER_POSITIONS,
    ZS_TRACER_COLORS,
    ZS_TRACER_EXTENT_KEYS,
    ZS_TRACER_BUFFER_COUNT
};

typedef struct zs_cuda_tracer {
    zs_tracer base;
    zs_cuda *cuda;
    zs_buffer buffers[ZS_TRACER_BUFFER_COUNT];
    // The ray kernel around a scene's printed source. It is held here as well as by its field, so
    // that a changed number neither stops its compile nor prints it again.
    zs_cuda_kernel generated;
    uint64_t generated_structure;
} zs_cuda_tracer;

static inline void *zs_tracer_reserve(zs_cuda_tracer *self, enum zs_tracer_buffer buffer,
                                      size_t size) {
    return zs_picture_reserve(self->cuda, &self->buffers[buffer], size);
}

// tracer.c

// Loads the kernels that have been requested, and culls.
bool zs_find_bricks(zs_pass *pass, zs_traced_field *traced);

// Returns how many blocks may be launched, or 0 after a failure.
uint64_t zs_reserve_duals(zs_cuda_tracer *self, zs_traced_field *traced);

// rays.c

bool zs_cuda_sample_rays(zs_tracer *tracer, zs_field *field, zs_sampling *job,
                         const zs_progress *progress, zs_error *error);

#endif
