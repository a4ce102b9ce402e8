// Traces rays, paints meshes and estimates occlusion on the GPU.
#include "common/pictures.h"

#include <stdlib.h>

#include "cuda/passes.h"
#include "trace/extent.h"

enum {
    BLOCKS_FOR_MULTIPROCESSOR = 8,
    MOST_DUAL_BYTES = 256 << 20,
};

// These are apart from the mesher's buffers, which it may shed between two samples.
enum tracer_buffer {
    BLOCKS,
    DUALS,
    NEXT_TILE,
    EXPOSURES,
    PIXELS,
    POSITIONS,
    COLORS,
    EXTENT_KEYS,
    TRACER_BUFFER_COUNT
};

typedef struct cuda_tracer {
    zs_tracer base;
    zs_cuda *cuda;
    zs_buffer buffers[TRACER_BUFFER_COUNT];
} cuda_tracer;

enum occlusion_buffer {
    DEPTHS,
    TABLE,
    OCCLUSION_BUFFER_COUNT
};

typedef struct cuda_occlusion {
    zs_occlusion base;
    zs_cuda *cuda;
    zs_buffer buffers[OCCLUSION_BUFFER_COUNT];
} cuda_occlusion;

// Growing loses the contents, and leaves room to spare, since a window grows by small steps.
static void *reserve(zs_cuda *cuda, zs_buffer *buffer, size_t size) {
    if (buffer->address && size <= buffer->size) {
        return buffer->address;
    }
    if (buffer->address) {
        cuda->driver.free(buffer->address);
    }
    *buffer = (zs_buffer){0};
    zs_buffer grown = {.size = size + size / 4 + 1};
    if (ZS_CUDA(cuda, "allocate memory", allocate(&grown.address, grown.size))) {
        *buffer = grown;
    }
    return buffer->address;
}

static void release(zs_cuda *cuda, zs_buffer *buffers, size_t count) {
    if (zs_cuda_enter(cuda, NULL)) {
        for (size_t i = 0; i < count; i++) {
            if (buffers[i].address) {
                cuda->driver.free(buffers[i].address);
            }
        }
        zs_cuda_leave(cuda, true);
    }
}

static uint64_t blocks_for(uint64_t threads) {
    return (threads + ZS_THREADS - 1) / ZS_THREADS;
}

static zs_tracer *create_tracer(zs_backend *backend, zs_error *error) {
    cuda_tracer *self = calloc(1, sizeof *self);
    if (!self) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    *self = (cuda_tracer){{&zs_cuda_pictures}, .cuda = (zs_cuda *)backend};
    return &self->base;
}

static void destroy_tracer(zs_tracer *tracer) {
    cuda_tracer *self = (cuda_tracer *)tracer;
    release(self->cuda, self->buffers, TRACER_BUFFER_COUNT);
    free(self);
}

// Loads the kernels that have been requested, and culls.
static bool find_bricks(zs_pass *pass, zs_terrain *terrain) {
    double milliseconds = 0;
    pass->pipeline.lattice = terrain->lattice;
    if (!zs_request_culling(pass) || !zs_load_kernels(pass) ||
        !zs_run_until_it_fits(pass, ZS_POOL_TICKETS, zs_queue_culling, &milliseconds)) {
        return false;
    }
    terrain->code = pass->pipeline.code;
    terrain->map = pass->pipeline.map;
    terrain->brick_count = (unsigned)pass->cuda->counters->used[ZS_POOL_BRICKS];
    return true;
}

// Returns how many blocks may be launched, or 0 after a failure.
static uint64_t reserve_duals(cuda_tracer *self, zs_terrain *terrain) {
    size_t block_bytes = (size_t)terrain->code.register_count * 2 * sizeof(zs_dual) * ZS_THREADS;
    uint64_t fitting = MOST_DUAL_BYTES / block_bytes + 1;
    uint64_t blocks = (uint64_t)self->cuda->gpu.multiprocessors * BLOCKS_FOR_MULTIPROCESSOR;
    blocks = blocks < fitting ? blocks : fitting;
    terrain->work.duals = reserve(self->cuda, &self->buffers[DUALS], blocks * block_bytes);
    return terrain->work.duals ? blocks : 0;
}

static bool queue_survey(cuda_tracer *self, const zs_pass *pass, zs_terrain *terrain) {
    terrain->blocks =
        reserve(self->cuda, &self->buffers[BLOCKS], terrain->brick_count * sizeof(zs_u64));
    zs_launch launch = {pass->kernels[ZS_KERNEL_SURVEY], ZS_THREADS,
                        blocks_for((uint64_t)terrain->brick_count * ZS_BRICK_BLOCKS),
                        terrain->code.register_count * sizeof(zs_interval),
                        .parameters = {terrain}};
    return terrain->blocks && zs_cuda_launch(self->cuda, &launch);
}

static bool queue_rays(cuda_tracer *self, const zs_pass *pass, zs_sampling *job) {
    zs_cuda *cuda = self->cuda;
    size_t count = zs_pixel_count(&job->shot.lens);
    zs_pixel *destination = job->pixels;
    unsigned *next_tile = reserve(cuda, &self->buffers[NEXT_TILE], sizeof *next_tile);
    job->exposures = reserve(cuda, &self->buffers[EXPOSURES], count * sizeof(zs_exposure));
    job->pixels = reserve(cuda, &self->buffers[PIXELS], count * sizeof(zs_pixel));
    zs_launch launch = {
        pass->kernels[ZS_KERNEL_TRACE], ZS_THREADS, reserve_duals(self, &job->terrain),
        job->terrain.code.register_count * sizeof(float), .parameters = {job, &next_tile}};
    return next_tile && job->exposures && job->pixels && launch.blocks > 0 &&
           ZS_CUDA(cuda, "fill memory", fill(next_tile, 0, sizeof *next_tile, cuda->streams[0])) &&
           zs_cuda_launch(cuda, &launch) &&
           zs_cuda_copy(cuda, destination, job->pixels, count * sizeof(zs_pixel));
}

// The scene's own source cannot be pruned, so only a scene of one kernel is ever traced with it.
static bool request_rays(zs_pass *pass) {
    static const zs_fixed_kernel survey = ZS_KERNEL_SURVEY;
    zs_field *field = pass->field;
    bool compiled =
        field->options.evaluator == ZS_EVALUATOR_COMPILED && field->program->units.count == 1;
    bool edited = ((const zs_cuda_field *)field->state)->edited;
    field->info.last_ran = compiled || edited ? ZS_EVALUATOR_COMPILED : ZS_EVALUATOR_INTERPRETED;
    pass->kernels[ZS_KERNEL_TRACE] = zs_request_fixed(field, ZS_KERNEL_TRACE, compiled);
    return pass->kernels[ZS_KERNEL_TRACE] && zs_request_kernels(pass, &survey, 1);
}

static bool sample(zs_tracer *tracer, zs_field *field, zs_sampling *job,
                   const zs_progress *progress, zs_error *error) {
    cuda_tracer *self = (cuda_tracer *)tracer;
    zs_pass pass = {self->cuda, field, .progress = progress};
    return zs_cuda_enter(self->cuda, error) &&
           zs_cuda_leave(self->cuda, request_rays(&pass) && find_bricks(&pass, &job->terrain) &&
                                         queue_survey(self, &pass, &job->terrain) &&
                                         queue_rays(self, &pass, job) &&
                                         zs_cuda_finish(self->cuda));
}

static bool queue_painting(cuda_tracer *self, const zs_pass *pass, const zs_painting *given) {
    zs_cuda *cuda = self->cuda;
    zs_painting job = *given;
    size_t position_bytes = job.count * 3 * sizeof(float);
    float *positions = reserve(cuda, &self->buffers[POSITIONS], position_bytes);
    job.positions = positions;
    job.colors = reserve(cuda, &self->buffers[COLORS], 4 * job.count);
    zs_launch launch = {pass->kernels[ZS_KERNEL_PAINT], ZS_THREADS,
                        reserve_duals(self, &job.terrain), .parameters = {&job}};
    return positions && job.colors && launch.blocks > 0 &&
           zs_cuda_copy(cuda, positions, given->positions, position_bytes) &&
           zs_cuda_launch(cuda, &launch) &&
           zs_cuda_copy(cuda, given->colors, job.colors, 4 * job.count);
}

static bool paint(zs_tracer *tracer, zs_field *field, zs_painting *job, zs_error *error) {
    static const zs_fixed_kernel kernel = ZS_KERNEL_PAINT;
    cuda_tracer *self = (cuda_tracer *)tracer;
    zs_pass pass = {self->cuda, .field = field};
    return zs_cuda_enter(self->cuda, error) &&
           zs_cuda_leave(self->cuda, zs_request_kernels(&pass, &kernel, 1) &&
                                         find_bricks(&pass, &job->terrain) &&
                                         queue_painting(self, &pass, job) &&
                                         zs_cuda_finish(self->cuda));
}

// Kernels are loaded on a field's account, and these belong to none.
static bool load_without_field(zs_cuda *cuda, const zs_fixed_kernel *wanted, size_t count) {
    zs_cuda_field no_state = {0};
    zs_field nobody = {.backend = &cuda->base, .state = &no_state};
    zs_pass pass = {cuda, .field = &nobody};
    return zs_request_kernels(&pass, wanted, count) && zs_load_kernels(&pass);
}

static bool find_extent_keys(cuda_tracer *self, const zs_mesh *mesh, unsigned found[6]) {
    static const zs_fixed_kernel kernel = ZS_KERNEL_EXTENT;
    zs_cuda *cuda = self->cuda;
    size_t position_bytes = mesh->vertex_count * 3 * sizeof(float);
    float *positions = reserve(cuda, &self->buffers[POSITIONS], position_bytes);
    unsigned *keys = reserve(cuda, &self->buffers[EXTENT_KEYS], 6 * sizeof *keys);
    zs_launch launch = {&cuda->fixed[false][kernel], ZS_THREADS, blocks_for(mesh->vertex_count / 8),
                        .parameters = {&positions, &mesh->vertex_count, &keys}};
    return positions && keys && load_without_field(cuda, &kernel, 1) &&
           zs_cuda_copy(cuda, positions, mesh->positions, position_bytes) &&
           ZS_CUDA(cuda, "fill memory", fill(keys, 0, 6 * sizeof *keys, cuda->streams[0])) &&
           zs_cuda_launch(cuda, &launch) && zs_cuda_copy(cuda, found, keys, 6 * sizeof *keys) &&
           zs_cuda_finish(cuda);
}

static bool measure(zs_tracer *tracer, const zs_mesh *mesh, zs_box *extent, zs_error *error) {
    cuda_tracer *self = (cuda_tracer *)tracer;
    unsigned keys[6] = {0};
    if (!zs_cuda_enter(self->cuda, error) ||
        !zs_cuda_leave(self->cuda, find_extent_keys(self, mesh, keys))) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        extent->low[axis] = -zs_keyed_number(keys[axis]);
        extent->high[axis] = zs_keyed_number(keys[axis + 3]);
    }
    return true;
}

static zs_occlusion *create_occlusion(zs_backend *backend, zs_error *error) {
    static const zs_fixed_kernel kernels[] = {ZS_KERNEL_SUM_ROWS, ZS_KERNEL_SUM_COLUMNS,
                                              ZS_KERNEL_OPENNESS};
    zs_cuda *cuda = (zs_cuda *)backend;
    if (!zs_cuda_enter(cuda, error) ||
        !zs_cuda_leave(cuda, load_without_field(cuda, kernels, ZS_COUNT_OF(kernels)))) {
        return NULL;
    }
    cuda_occlusion *self = calloc(1, sizeof *self);
    if (!self) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    *self = (cuda_occlusion){{&zs_cuda_pictures}, .cuda = cuda};
    return &self->base;
}

static void destroy_occlusion(zs_occlusion *occlusion) {
    cuda_occlusion *self = (cuda_occlusion *)occlusion;
    release(self->cuda, self->buffers, OCCLUSION_BUFFER_COUNT);
    free(self);
}

static bool queue_occlusion(cuda_occlusion *self, const zs_depth_picture *given) {
    zs_cuda *cuda = self->cuda;
    zs_depth_picture picture = *given;
    size_t count = zs_pixel_count(&picture.lens);
    picture.pixels = reserve(cuda, &self->buffers[DEPTHS], count * sizeof(float));
    picture.table = reserve(cuda, &self->buffers[TABLE], zs_table_size(&picture.lens));
    const zs_launch launches[] = {
        {&cuda->fixed[false][ZS_KERNEL_SUM_ROWS], ZS_THREADS,
         (uint64_t)picture.lens.height / ZS_WARPS + 1, .parameters = {&picture}},
        {&cuda->fixed[false][ZS_KERNEL_SUM_COLUMNS], ZS_MOST_THREADS,
         (uint64_t)picture.lens.width / ZS_WARP + 1, .parameters = {&picture}},
        {&cuda->fixed[false][ZS_KERNEL_OPENNESS], ZS_THREADS, blocks_for(count),
         .parameters = {&picture}},
    };
    bool ok = picture.pixels && picture.table &&
              zs_cuda_copy(cuda, picture.pixels, given->pixels, count * sizeof(float));
    for (size_t i = 0; ok && i < ZS_COUNT_OF(launches); i++) {
        ok = zs_cuda_launch(cuda, &launches[i]);
    }
    return ok && zs_cuda_copy(cuda, given->pixels, picture.pixels, count * sizeof(float));
}

static bool estimate(zs_occlusion *occlusion, zs_depth_picture *picture, zs_error *error) {
    cuda_occlusion *self = (cuda_occlusion *)occlusion;
    return zs_cuda_enter(self->cuda, error) &&
           zs_cuda_leave(self->cuda, queue_occlusion(self, picture) && zs_cuda_finish(self->cuda));
}

const zs_picture_methods zs_cuda_pictures = {
    create_tracer,    destroy_tracer,    sample,   paint, measure,
    create_occlusion, destroy_occlusion, estimate,
};
