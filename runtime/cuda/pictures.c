// Traces rays, paints and measures meshes, and estimates ambient occlusion on the GPU.
#include "runtime/host/pictures.h"

#include <stdlib.h>

#include "engine/model/operand_order.h"
#include "runtime/cuda/passes.h"

// Each thread of a launch has its own duals in global memory, so blocks are only as many as fill
// the GPU, and fewer if those would take much of it.
enum {
    BLOCKS_FOR_MULTIPROCESSOR = 8,
    MOST_DUAL_BYTES = 256 << 20,
};

enum buffer {
    BLOCKS,
    DUALS,
    COUNTER,
    ACCUMULATORS,
    PIXELS,
    POSITIONS,
    COLORS,
    EXTENT_KEYS,
    DEPTHS,
    TABLE,
    BUFFER_COUNT
};

typedef struct cuda_tracer {
    zs_tracer base;
    zs_cuda *cuda;
    zs_buffer buffers[BUFFER_COUNT]; // Apart from the mesher's, which it may shed at any time.
    // The ray kernel around a scene's printed source. It is held here as well as by its field, so
    // that a changed number neither stops its compile nor prints it again.
    zs_cuda_kernel generated;
    uint64_t generated_structure;
} cuda_tracer;

// Growing loses the contents, and leaves room to spare, since a window grows by small steps.
static void *reserve(cuda_tracer *self, enum buffer which, size_t size) {
    zs_buffer *buffer = &self->buffers[which];
    if (!buffer->address || size > buffer->size) {
        zs_buffer_release(self->cuda, buffer);
        size += size / 4 + 1;
        buffer->address = zs_cuda_allocate(self->cuda, size);
        buffer->size = buffer->address ? size : 0;
    }
    return buffer->address;
}

static uint64_t blocks_for(uint64_t threads) {
    return (threads + ZS_THREADS - 1) / ZS_THREADS;
}

// Kernels are loaded on a field's account, so this makes one up.
static bool load_without_field(zs_cuda *cuda, const zs_fixed_kernel *wanted, size_t count) {
    zs_cuda_field no_state = {0};
    zs_field nobody = {.backend = &cuda->base, .state = &no_state};
    zs_pass pass = {cuda, .field = &nobody};
    return zs_request_kernels(&pass, wanted, count) && zs_load_kernels(&pass);
}

static zs_tracer *create(zs_backend *backend, bool for_occlusion, zs_error *error) {
    static const zs_fixed_kernel kernels[] = {ZS_KERNEL_SUM_ROWS, ZS_KERNEL_SUM_COLUMNS,
                                              ZS_KERNEL_AMBIENT_OCCLUSION};
    zs_cuda *cuda = (zs_cuda *)backend;
    if (for_occlusion &&
        !(zs_cuda_enter(cuda, error) &&
          zs_cuda_leave(cuda, load_without_field(cuda, kernels, ZS_COUNT_OF(kernels))))) {
        return NULL;
    }
    cuda_tracer *self = calloc(1, sizeof *self);
    if (!self) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    *self = (cuda_tracer){{&zs_cuda_pictures}, .cuda = cuda};
    return &self->base;
}

static void destroy(zs_tracer *tracer) {
    cuda_tracer *self = (cuda_tracer *)tracer;
    zs_kernel_release(&self->generated);
    bool entered = zs_cuda_enter(self->cuda, NULL);
    for (int i = 0; i < BUFFER_COUNT; i++) {
        zs_buffer_release(self->cuda, &self->buffers[i]);
    }
    if (entered) {
        zs_cuda_leave(self->cuda, true);
    }
    free(self);
}

static bool find_bricks(zs_pass *pass, zs_traced_field *traced) {
    pass->pipeline.grid = traced->grid;
    if (!zs_cuda_cull(pass)) {
        return false;
    }
    traced->code = pass->pipeline.code;
    traced->color_rules = ((const zs_cuda_field *)pass->field->state)->color_rules;
    traced->map = pass->pipeline.map;
    traced->brick_count = (unsigned)pass->cuda->counters->used[ZS_POOL_BRICKS];
    return true;
}

// Returns how many blocks may be launched, or 0 after a failure.
static uint64_t reserve_duals(cuda_tracer *self, zs_traced_field *traced) {
    size_t block_bytes = (size_t)traced->code.register_count * 2 * sizeof(zs_dual) * ZS_THREADS;
    uint64_t fitting = MOST_DUAL_BYTES / block_bytes + 1;
    uint64_t blocks = (uint64_t)self->cuda->gpu.multiprocessors * BLOCKS_FOR_MULTIPROCESSOR;
    blocks = blocks < fitting ? blocks : fitting;
    traced->work.duals = reserve(self, DUALS, blocks * block_bytes);
    return traced->work.duals ? blocks : 0;
}

typedef struct tracing {
    cuda_tracer *self;
    zs_pass pass;
    zs_sampling *job;
    zs_cuda_kernel *kernel;
} tracing;

// Equal for programs of one unit whose generated ray kernels would be.
static uint64_t structure_of(const zs_program *program) {
    return zs_hash_mix(program->kernels.items[0].structure,
                       zs_fixed_form(ZS_KERNEL_TRACE, program, true));
}

static bool holds_generated(const cuda_tracer *self, const zs_program *program) {
    return self->generated.module && self->generated_structure == structure_of(program);
}

static bool request_generated(cuda_tracer *self, zs_field *field) {
    if (holds_generated(self, field->program)) {
        return true;
    }
    const zs_cuda_kernel *requested = zs_request_fixed(field, ZS_KERNEL_TRACE, true);
    if (!requested) {
        return false;
    }
    zs_kernel_release(&self->generated);
    self->generated = *requested;
    self->generated.module->holders++;
    self->generated_structure = structure_of(field->program);
    return true;
}

// Takes whichever is ready first. A picture's first sample does not wait for source to be printed.
static bool choose_sooner_kernel(tracing *run) {
    zs_pass *pass = &run->pass;
    zs_cuda_kernel *generated = &run->self->generated;
    const zs_compile *interpreter = run->kernel->module->compile;
    if (run->job->done == 0 && zs_compile_ended(interpreter) &&
        !holds_generated(run->self, pass->field->program)) {
        return true;
    }
    if (!request_generated(run->self, pass->field) ||
        !zs_compiler_wait_for_either(pass->cuda->compiler, generated->module->compile, interpreter,
                                     pass->progress, 0, pass->cuda->error)) {
        return false;
    }
    run->kernel = zs_compile_ended(generated->module->compile) ? generated : run->kernel;
    return true;
}

// Printed source is not pruned, and rays stray through all of it at once. So a scene of several
// units is always interpreted: its code would overflow the instruction cache.
static bool choose_kernel(tracing *run) {
    static const zs_fixed_kernel marking = ZS_KERNEL_OCCUPANCY;
    zs_pass *pass = &run->pass;
    zs_field *field = pass->field;
    const zs_cuda_field *state = field->state;
    bool may_generate = !state->edited && field->program->units.count == 1;
    zs_evaluator evaluator = may_generate ? field->options.evaluator : ZS_EVALUATOR_INTERPRETED;
    if (!zs_request_culling(pass) || !zs_request_kernels(pass, &marking, 1)) {
        return false;
    }
    if (evaluator == ZS_EVALUATOR_COMPILED) {
        run->kernel = &run->self->generated;
        return request_generated(run->self, field);
    }
    run->kernel = zs_request_fixed(field, ZS_KERNEL_TRACE, false); // Around edited source, if any.
    return run->kernel && (evaluator != ZS_EVALUATOR_AUTO || choose_sooner_kernel(run));
}

static bool find_traced_field(tracing *run) {
    zs_pass *pass = &run->pass;
    zs_traced_field *traced = &run->job->traced;
    if (!find_bricks(pass, traced)) {
        return false;
    }
    traced->blocks = reserve(run->self, BLOCKS, traced->brick_count * sizeof(zs_u64));
    zs_launch launch = {pass->kernels[ZS_KERNEL_OCCUPANCY], ZS_THREADS,
                        blocks_for((uint64_t)traced->brick_count * ZS_BRICK_BLOCKS),
                        traced->code.register_count * sizeof(zs_interval), .parameters = {traced}};
    return traced->blocks && zs_cuda_launch(pass->cuda, &launch);
}

static bool is_on_device(zs_cuda *cuda, const void *address) {
    static const int attribute = ZS_CU_POINTER_MEMORY_TYPE;
    unsigned type = 0;
    return cuda->driver.pointer_attributes(1, &attribute, (void *[]){&type}, address) == 0 &&
           type == ZS_CU_MEMORY_DEVICE;
}

// Each launch takes one tile, and more for as long as it may: see device/trace.cu.
static bool trace_tiles(tracing *run, const zs_launch *launch, unsigned *next_tile) {
    zs_cuda *cuda = run->self->cuda;
    const zs_camera *camera = &run->job->view.camera;
    unsigned tiles = zs_tile_count(camera->width, camera->height);
    bool ok = zs_cuda_fill(cuda, next_tile, 0, sizeof *next_tile);
    for (unsigned taken = 0, launches = 0; ok && taken < tiles && launches < tiles; launches++) {
        ok = zs_cuda_launch(cuda, launch) && zs_cuda_copy(cuda, &taken, next_tile, sizeof taken) &&
             zs_cuda_finish(cuda);
    }
    return ok;
}

static bool queue_rays(tracing *run) {
    cuda_tracer *self = run->self;
    zs_sampling *job = run->job;
    size_t count = zs_pixel_count(&job->view.camera);
    zs_pixel *destination = job->pixels;
    bool in_place = is_on_device(self->cuda, destination);
    unsigned *next_tile = reserve(self, COUNTER, sizeof *next_tile);
    job->accumulators = reserve(self, ACCUMULATORS, count * sizeof(zs_accumulator));
    if (!in_place) {
        job->pixels = reserve(self, PIXELS, count * sizeof(zs_pixel));
        self->cuda->base.info.downloaded_picture_bytes += count * sizeof(zs_pixel);
    }
    zs_launch launch = {run->kernel,
                        ZS_THREADS,
                        reserve_duals(self, &job->traced),
                        job->traced.code.register_count * sizeof(float),
                        .one_wave = true,
                        .parameters = {job, &next_tile}};
    return next_tile && job->accumulators && job->pixels && launch.blocks > 0 &&
           trace_tiles(run, &launch, next_tile) &&
           (in_place ||
            zs_cuda_copy(self->cuda, destination, job->pixels, count * sizeof(zs_pixel)));
}

static bool trace(tracing *run) {
    zs_field *field = run->pass.field;
    if (!choose_kernel(run) || !find_traced_field(run)) {
        return false;
    }
    bool edited = ((const zs_cuda_field *)field->state)->edited;
    bool generated = run->kernel == &run->self->generated;
    field->info.last_ran = generated || edited ? ZS_EVALUATOR_COMPILED : ZS_EVALUATOR_INTERPRETED;
    return zs_kernel_load(field, run->kernel, run->pass.progress, 0) && queue_rays(run) &&
           zs_cuda_finish(run->pass.cuda);
}

static bool sample(zs_tracer *tracer, zs_field *field, zs_sampling *job,
                   const zs_progress *progress, zs_error *error) {
    cuda_tracer *self = (cuda_tracer *)tracer;
    tracing run = {self, {self->cuda, field, .progress = progress}, .job = job};
    return zs_cuda_enter(self->cuda, error) && zs_cuda_leave(self->cuda, trace(&run));
}

static bool queue_painting(cuda_tracer *self, const zs_pass *pass, const zs_painting *given) {
    zs_cuda *cuda = self->cuda;
    zs_painting job = *given;
    size_t position_bytes = job.count * 3 * sizeof(float);
    float *positions = reserve(self, POSITIONS, position_bytes);
    job.positions = positions;
    job.colors = reserve(self, COLORS, 4 * job.count);
    zs_launch launch = {pass->kernels[ZS_KERNEL_PAINT], ZS_THREADS,
                        reserve_duals(self, &job.traced), .parameters = {&job}};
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
                                         find_bricks(&pass, &job->traced) &&
                                         queue_painting(self, &pass, job) &&
                                         zs_cuda_finish(self->cuda));
}

static bool find_extent_keys(cuda_tracer *self, const zs_mesh *mesh, unsigned found[6]) {
    static const zs_fixed_kernel kernel = ZS_KERNEL_EXTENT;
    zs_cuda *cuda = self->cuda;
    size_t position_bytes = mesh->vertex_count * 3 * sizeof(float);
    float *positions = reserve(self, POSITIONS, position_bytes);
    unsigned *keys = reserve(self, EXTENT_KEYS, 6 * sizeof *keys);
    zs_launch launch = {&cuda->fixed[0][kernel], ZS_THREADS, blocks_for(mesh->vertex_count / 8),
                        .parameters = {&positions, &mesh->vertex_count, &keys}};
    return positions && keys && load_without_field(cuda, &kernel, 1) &&
           zs_cuda_copy(cuda, positions, mesh->positions, position_bytes) &&
           zs_cuda_fill(cuda, keys, 0, 6 * sizeof *keys) && zs_cuda_launch(cuda, &launch) &&
           zs_cuda_copy(cuda, found, keys, 6 * sizeof *keys) && zs_cuda_finish(cuda);
}

static bool measure(zs_tracer *tracer, const zs_mesh *mesh, zs_box *extent, zs_error *error) {
    cuda_tracer *self = (cuda_tracer *)tracer;
    unsigned keys[6] = {0};
    if (!zs_cuda_enter(self->cuda, error) ||
        !zs_cuda_leave(self->cuda, find_extent_keys(self, mesh, keys))) {
        return false;
    }
    *extent = zs_extent_of_keys(keys);
    return true;
}

static bool queue_occlusion(cuda_tracer *self, const zs_depth_picture *given) {
    zs_cuda *cuda = self->cuda;
    zs_depth_picture picture = *given;
    size_t count = zs_pixel_count(&picture.camera);
    picture.pixels = reserve(self, DEPTHS, count * sizeof(float));
    picture.table = reserve(self, TABLE, zs_table_size(&picture.camera));
    const zs_launch launches[] = {
        {&cuda->fixed[0][ZS_KERNEL_SUM_ROWS], ZS_THREADS,
         (uint64_t)picture.camera.height / ZS_WARPS + 1, .parameters = {&picture}},
        {&cuda->fixed[0][ZS_KERNEL_SUM_COLUMNS], ZS_MOST_THREADS,
         (uint64_t)picture.camera.width / ZS_WARP + 1, .parameters = {&picture}},
        {&cuda->fixed[0][ZS_KERNEL_AMBIENT_OCCLUSION], ZS_THREADS, blocks_for(count),
         .parameters = {&picture}},
    };
    bool ok = picture.pixels && picture.table &&
              zs_cuda_copy(cuda, picture.pixels, given->pixels, count * sizeof(float));
    for (size_t i = 0; ok && i < ZS_COUNT_OF(launches); i++) {
        ok = zs_cuda_launch(cuda, &launches[i]);
    }
    return ok && zs_cuda_copy(cuda, given->pixels, picture.pixels, count * sizeof(float));
}

static bool estimate(zs_tracer *tracer, zs_depth_picture *picture, zs_error *error) {
    cuda_tracer *self = (cuda_tracer *)tracer;
    return zs_cuda_enter(self->cuda, error) &&
           zs_cuda_leave(self->cuda, queue_occlusion(self, picture) && zs_cuda_finish(self->cuda));
}

const zs_picture_methods zs_cuda_pictures = {create, destroy, sample, paint, measure, estimate};
