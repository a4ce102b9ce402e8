// Adds samples to a picture on the GPU, with the scene's generated kernel once that is ready.
#include "cuda/pictures/tracer.h"

enum {
    MOST_LEGS = 1 << 26 // A gigabyte, which only a large scene that cannot be pruned comes near.
};

typedef struct tracing {
    zs_cuda_tracer *self;
    zs_pass pass;
    zs_sampling *job;
    zs_cuda_kernel *interpreter; // NULL if it may not be used.
    bool generated;
} tracing;

// If this driver cannot link what this NVRTC has made, the interpreter carries on.
static bool try_to_load(zs_ray_kernel *generated, zs_field *field) {
    zs_cuda *cuda = zs_cuda_of(field);
    if (!generated->is_unusable && zs_compile_ended(generated->module.compile)) {
        zs_error *error = cuda->error;
        cuda->error = NULL;
        generated->is_unusable = !zs_kernel_load(field, &generated->kernel, NULL, 0);
        cuda->error = error;
    }
    return !generated->is_unusable && generated->kernel.function;
}

// Takes whichever is ready first. A picture's first sample does not wait for source to be printed.
static bool choose_sooner_kernel(tracing *run) {
    zs_pass *pass = &run->pass;
    zs_ray_kernel *generated = &run->self->generated;
    const zs_program *program = run->self->plan.program;
    const zs_compile *interpreter = run->interpreter->module->compile;
    if (run->job->done == 0 && zs_compile_ended(interpreter) &&
        !zs_ray_kernel_serves(generated, program)) {
        return true;
    }
    if (!zs_ray_kernel_request(generated, pass->field, program, pass->progress) ||
        !zs_compiler_wait_for_either(pass->cuda->compiler, generated->module.compile, interpreter,
                                     pass->progress, 0, pass->cuda->error)) {
        return false;
    }
    run->generated = try_to_load(generated, pass->field);
    return true;
}

// Edited source is the whole field, so the fixed kernel is built around it.
static bool choose_kernel(tracing *run) {
    static const zs_fixed_kernel wanted[] = {ZS_KERNEL_SURVEY, ZS_KERNEL_ITINERARIES};
    zs_pass *pass = &run->pass;
    const zs_cuda_field *state = pass->field->state;
    zs_evaluator evaluator =
        state->edited ? ZS_EVALUATOR_INTERPRETED : pass->field->options.evaluator;
    run->generated = evaluator == ZS_EVALUATOR_COMPILED;
    if (!zs_request_culling(pass) || !zs_request_kernels(pass, wanted, ZS_COUNT_OF(wanted))) {
        return false;
    }
    if (evaluator != ZS_EVALUATOR_INTERPRETED &&
        !zs_ray_plan_follow(&run->self->plan, pass->field)) {
        return false;
    }
    if (run->generated) {
        zs_ray_kernel *generated = &run->self->generated;
        return zs_ray_kernel_request(generated, pass->field, run->self->plan.program,
                                     pass->progress) &&
               zs_kernel_load(pass->field, &generated->kernel, pass->progress, 0);
    }
    run->interpreter = zs_request_fixed(pass->field, ZS_KERNEL_TRACE, false);
    return run->interpreter && (evaluator != ZS_EVALUATOR_AUTO || choose_sooner_kernel(run));
}

static bool find_terrain(tracing *run) {
    zs_pass *pass = &run->pass;
    zs_terrain *terrain = &run->job->terrain;
    if (!zs_find_bricks(pass, terrain)) {
        return false;
    }
    terrain->blocks =
        zs_tracer_reserve(run->self, ZS_TRACER_BLOCKS, terrain->brick_count * sizeof(zs_u64));
    zs_launch launch = {pass->kernels[ZS_KERNEL_SURVEY], ZS_THREADS,
                        zs_picture_blocks((uint64_t)terrain->brick_count * ZS_BRICK_BLOCKS),
                        terrain->code.register_count * sizeof(zs_interval),
                        .parameters = {terrain}};
    return terrain->blocks && zs_cuda_launch(pass->cuda, &launch);
}

// On the device, and zeroed. NULL if it fails.
static zs_u64 *start_counter(zs_cuda_tracer *self) {
    zs_cuda *cuda = self->cuda;
    zs_u64 *counter = zs_tracer_reserve(self, ZS_TRACER_COUNTER, sizeof *counter);
    return counter &&
                   ZS_CUDA(cuda, "fill memory", fill(counter, 0, sizeof *counter, cuda->streams[0]))
               ? counter
               : NULL;
}

// Makes room for `wanted` legs, writes those that fit, and sets `wanted` to how many there are.
static bool write_legs(tracing *run, zs_u64 *wanted, bool *fitted) {
    zs_cuda_tracer *self = run->self;
    zs_terrain *terrain = &run->job->terrain;
    zs_itineraries *all = &terrain->itineraries;
    all->legs = zs_tracer_reserve(self, ZS_TRACER_LEGS, *wanted * sizeof(zs_leg));
    all->room = self->buffers[ZS_TRACER_LEGS].size / sizeof(zs_leg);
    zs_u64 *counter = all->legs ? start_counter(self) : NULL;
    zs_launch launch = {run->pass.kernels[ZS_KERNEL_ITINERARIES], ZS_THREADS,
                        zs_picture_blocks(terrain->brick_count),
                        .parameters = {all, &terrain->map.bricks, &terrain->brick_count, &counter}};
    bool ok = counter && zs_cuda_launch(self->cuda, &launch) &&
              zs_cuda_copy(self->cuda, wanted, counter, sizeof *wanted) &&
              zs_cuda_finish(self->cuda);
    *fitted = *wanted <= all->room;
    return ok;
}

// Clears `generated` if they would be too large and the interpreter may stand in.
static bool plan_itineraries(tracing *run) {
    zs_terrain *terrain = &run->job->terrain;
    zs_itineraries *all = &terrain->itineraries;
    all->plan = run->self->plan.units;
    all->first_legs =
        zs_tracer_reserve(run->self, ZS_TRACER_FIRST_LEGS, terrain->brick_count * sizeof(unsigned));
    bool ok = all->first_legs != NULL;
    bool fitted = false;
    for (zs_u64 wanted = 2 * (zs_u64)terrain->brick_count; ok && !fitted && wanted <= MOST_LEGS;) {
        ok = write_legs(run, &wanted, &fitted);
    }
    run->generated = fitted;
    return ok && (fitted || run->interpreter ||
                  zs_fail(run->pass.cuda->error,
                          "too little of the scene is pruned to trace it with compiled "
                          "kernels: lower the resolution, or use the interpreter"));
}

static bool is_on_device(zs_cuda *cuda, const void *address) {
    static const int attribute = ZS_CU_POINTER_MEMORY_TYPE;
    unsigned type = 0;
    return cuda->driver.pointer_attributes(1, &attribute, (void *[]){&type}, address) == 0 &&
           type == ZS_CU_MEMORY_DEVICE;
}

static bool queue_rays(tracing *run, const zs_cuda_kernel *kernel) {
    zs_cuda_tracer *self = run->self;
    zs_sampling *job = run->job;
    size_t count = zs_pixel_count(&job->shot.lens);
    zs_pixel *destination = job->pixels;
    bool in_place = is_on_device(self->cuda, destination);
    zs_u64 *next_tile = start_counter(self);
    job->exposures = zs_tracer_reserve(self, ZS_TRACER_EXPOSURES, count * sizeof(zs_exposure));
    if (!in_place) {
        job->pixels = zs_tracer_reserve(self, ZS_TRACER_PIXELS, count * sizeof(zs_pixel));
        self->cuda->base.info.downloaded_picture_bytes += count * sizeof(zs_pixel);
    }
    zs_launch launch = {kernel, ZS_THREADS, zs_reserve_duals(self, &job->terrain),
                        job->terrain.code.register_count * sizeof(float),
                        .parameters = {job, &next_tile}};
    return next_tile && job->exposures && job->pixels && launch.blocks > 0 &&
           zs_cuda_launch(self->cuda, &launch) &&
           (in_place ||
            zs_cuda_copy(self->cuda, destination, job->pixels, count * sizeof(zs_pixel)));
}

static bool trace(tracing *run) {
    zs_field *field = run->pass.field;
    if (!choose_kernel(run) || !find_terrain(run) || (run->generated && !plan_itineraries(run))) {
        return false;
    }
    bool edited = ((const zs_cuda_field *)field->state)->edited;
    field->info.last_ran =
        run->generated || edited ? ZS_EVALUATOR_COMPILED : ZS_EVALUATOR_INTERPRETED;
    zs_cuda_kernel *kernel = run->generated ? &run->self->generated.kernel : run->interpreter;
    return zs_kernel_load(field, kernel, run->pass.progress, 0) && queue_rays(run, kernel) &&
           zs_cuda_finish(run->pass.cuda);
}

bool zs_cuda_sample_rays(zs_tracer *tracer, zs_field *field, zs_sampling *job,
                         const zs_progress *progress, zs_error *error) {
    zs_cuda_tracer *self = (zs_cuda_tracer *)tracer;
    tracing run = {self, {self->cuda, field, .progress = progress}, .job = job};
    return zs_cuda_enter(self->cuda, error) && zs_cuda_leave(self->cuda, trace(&run));
}
