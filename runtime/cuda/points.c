// Evaluates a field at given points on the GPU.
#include "engine/model/arithmetic/dual.h"
#include "runtime/cuda/cuda.h"

enum {
    MOST_POINTS = 1 << 22, // In one launch.
    // Fewer points than this do not repay a compile.
    WORTH_COMPILING = 1 << 16,
    // Spreading pays while one thread for each point would leave the GPU idle.
    SPREAD_POINTS_FOR_MULTIPROCESSOR = 128,
    SPREAD_SEGMENTS = 8,
};

typedef struct evaluation {
    zs_cuda_kernel *kernel;
    bool spreads;
    bool compiled;
} evaluation;

static bool should_spread(const zs_field *field, size_t count) {
    const zs_cuda_field *state = field->state;
    if (state->edited || field->options.spread != ZS_SPREAD_AUTO) {
        return !state->edited && field->options.spread == ZS_SPREAD_SUBTREES;
    }
    return field->options.evaluator != ZS_EVALUATOR_COMPILED &&
           field->program->segments.count >= SPREAD_SEGMENTS &&
           count <=
               (size_t)SPREAD_POINTS_FOR_MULTIPROCESSOR * zs_cuda_of(field)->gpu.multiprocessors;
}

// A split program's printed source is one module, which takes too long to compile unasked.
static bool choose_kernel(zs_field *field, const zs_point_batch *batch, evaluation *chosen) {
    const zs_cuda_field *state = field->state;
    chosen->spreads = should_spread(field, batch->count);
    zs_fixed_kernel kernel = batch->gradients ? ZS_KERNEL_POINT_GRADIENTS : ZS_KERNEL_POINT_VALUES;
    if (chosen->spreads) {
        kernel = batch->gradients ? ZS_KERNEL_SPREAD_GRADIENTS : ZS_KERNEL_SPREAD_VALUES;
    }
    bool must_compile = state->edited || field->options.evaluator == ZS_EVALUATOR_COMPILED;
    bool may_compile = field->options.evaluator == ZS_EVALUATOR_AUTO &&
                       field->program->units.count == 1 && batch->count >= WORTH_COMPILING;
    if (!chosen->spreads && (must_compile || may_compile)) {
        chosen->kernel = zs_request_fixed(field, kernel, true);
        if (!chosen->kernel) {
            return false;
        }
        chosen->compiled = must_compile || zs_compile_ended(chosen->kernel->module->compile);
    }
    if (!chosen->compiled) {
        chosen->kernel = zs_request_fixed(field, kernel, false);
    }
    return chosen->kernel && zs_kernel_load(field, chosen->kernel, NULL, 0);
}

static bool launch_on(zs_field *field, const evaluation *chosen, zs_points points) {
    const zs_cuda_field *state = field->state;
    points.segments = state->segments;
    points.segment_count = (unsigned)field->program->segments.count;
    unsigned in_block = chosen->spreads ? ZS_WARP : ZS_THREADS;
    size_t number_bytes = points.gradients ? sizeof(zs_dual) : sizeof(float);
    zs_launch launch = {chosen->kernel, chosen->spreads ? ZS_MOST_THREADS : ZS_THREADS,
                        (points.count + in_block - 1) / in_block,
                        chosen->compiled ? 0 : state->code.register_count * number_bytes,
                        .parameters = {&state->code, &points}};
    return zs_cuda_launch(zs_cuda_of(field), &launch);
}

static bool launch_on_copies(zs_field *field, const evaluation *chosen, zs_points host) {
    zs_cuda *cuda = zs_cuda_of(field);
    size_t count = host.count;
    size_t bytes = count * sizeof(float);
    float *memory = zs_cuda_reserve(cuda, ZS_BUFFER_POINTS, 7 * bytes);
    if (!memory) {
        return false;
    }
    zs_points copies = {memory, host.count, memory + 3 * count,
                        .gradients = host.gradients ? memory + 4 * count : NULL};
    return zs_cuda_copy(cuda, memory, host.points, 3 * bytes) && launch_on(field, chosen, copies) &&
           zs_cuda_copy(cuda, host.values, copies.values, bytes) &&
           zs_cuda_copy(cuda, host.gradients, copies.gradients, host.gradients ? 3 * bytes : 0);
}

static bool evaluate(zs_field *field, const zs_point_batch *batch) {
    evaluation chosen = {0};
    bool ok = choose_kernel(field, batch, &chosen);
    field->info.last_ran = chosen.compiled ? ZS_EVALUATOR_COMPILED : ZS_EVALUATOR_INTERPRETED;
    for (size_t done = 0; ok && done < batch->count; done += MOST_POINTS) {
        size_t left = batch->count - done;
        zs_points points = {batch->points + 3 * done, left < MOST_POINTS ? left : MOST_POINTS,
                            batch->values + done,
                            .gradients = batch->gradients ? batch->gradients + 3 * done : NULL};
        ok = (batch->resident ? launch_on : launch_on_copies)(field, &chosen, points) &&
             zs_cuda_finish(zs_cuda_of(field));
    }
    return ok;
}

bool zs_cuda_evaluate(zs_field *field, const zs_point_batch *batch, zs_error *error) {
    zs_cuda *cuda = zs_cuda_of(field);
    return zs_cuda_enter(cuda, error) && zs_cuda_leave(cuda, evaluate(field, batch));
}
