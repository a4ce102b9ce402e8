// Adds samples to a picture on the GPU, with the scene's generated kernel once that is ready.
#include "runtime/cuda/pictures/tracer.h"

#include "engine/model/operand_order.h"

typedef struct tracing {
    zs_cuda_tracer *self;
    zs_pass pass;
    zs_sampling *job;
    zs_cuda_kernel *kernel;
} tracing;

// Equal for programs of one unit whose generated ray kernels would be.
static uint64_t structure_of(const zs_program *program) {
    return zs_hash_mix(program->kernels.items[0].structure,
                       zs_fixed_form(ZS_KERNEL_TRACE, program, true));
}

static bool holds_generated(const zs_cuda_tracer *self, const zs_program *program) {
    return self->generated.module && self->generated_structure == structure_of(program);
}

static bool request_generated(zs_cuda_tracer *self, zs_field *field) {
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
    static const zs_fixed_kernel survey = ZS_KERNEL_OCCUPANCY;
    zs_pass *pass = &run->pass;
    zs_field *field = pass->field;
    const zs_cuda_field *state = field->state;
    bool may_generate = !state->edited && field->program->units.count == 1;
    zs_evaluator evaluator = may_generate ? field->options.evaluator : ZS_EVALUATOR_INTERPRETED;
    if (!zs_request_culling(pass) || !zs_request_kernels(pass, &survey, 1)) {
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
    if (!zs_find_bricks(pass, traced)) {
        return false;
    }
    traced->blocks =
        zs_tracer_reserve(run->self, ZS_TRACER_BLOCKS, traced->brick_count * sizeof(zs_u64));
    zs_launch launch = {pass->kernels[ZS_KERNEL_OCCUPANCY], ZS_THREADS,
                        zs_picture_blocks((uint64_t)traced->brick_count * ZS_BRICK_BLOCKS),
                        traced->code.register_count * sizeof(zs_interval), .parameters = {traced}};
    return traced->blocks && zs_cuda_launch(pass->cuda, &launch);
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

static bool is_on_device(zs_cuda *cuda, const void *address) {
    static const int attribute = ZS_CU_POINTER_MEMORY_TYPE;
    unsigned type = 0;
    return cuda->driver.pointer_attributes(1, &attribute, (void *[]){&type}, address) == 0 &&
           type == ZS_CU_MEMORY_DEVICE;
}

static bool queue_rays(tracing *run) {
    zs_cuda_tracer *self = run->self;
    zs_sampling *job = run->job;
    size_t count = zs_pixel_count(&job->view.camera);
    zs_pixel *destination = job->pixels;
    bool in_place = is_on_device(self->cuda, destination);
    zs_u64 *next_tile = start_counter(self);
    job->accumulators =
        zs_tracer_reserve(self, ZS_TRACER_ACCUMULATORS, count * sizeof(zs_accumulator));
    if (!in_place) {
        job->pixels = zs_tracer_reserve(self, ZS_TRACER_PIXELS, count * sizeof(zs_pixel));
        self->cuda->base.info.downloaded_picture_bytes += count * sizeof(zs_pixel);
    }
    zs_launch launch = {run->kernel, ZS_THREADS, zs_reserve_duals(self, &job->traced),
                        job->traced.code.register_count * sizeof(float),
                        .parameters = {job, &next_tile}};
    return next_tile && job->accumulators && job->pixels && launch.blocks > 0 &&
           zs_cuda_launch(self->cuda, &launch) &&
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

bool zs_cuda_sample_rays(zs_tracer *tracer, zs_field *field, zs_sampling *job,
                         const zs_progress *progress, zs_error *error) {
    zs_cuda_tracer *self = (zs_cuda_tracer *)tracer;
    tracing run = {self, {self->cuda, field, .progress = progress}, .job = job};
    return zs_cuda_enter(self->cuda, error) && zs_cuda_leave(self->cuda, trace(&run));
}
