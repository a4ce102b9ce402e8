// Evaluates a field at given points on the GPU. Few points share a large tree among warps, and many
// are sorted into bricks that have pruned tapes. Otherwise each thread runs the whole program.
#include "engine/model/arithmetic/dual.h"
#include "runtime/cuda/passes.h"

enum {
    // At a time. Sorting takes 4 bytes for each, and copies take 28.
    MOST_RESIDENT_POINTS = 1 << 24,
    MOST_COPIED_POINTS = 1 << 22,
    // Pruning and sorting take about as long as this many statements on each multiprocessor,
    WORTH_PRUNING = 1 << 23,
    FEWEST_PRUNED_OPERATIONS = 32, // and for each point, as a tree of fewer binary operations.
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

static size_t register_bytes(const zs_field *field, const zs_points *points) {
    return field->program->register_count * (points->gradients ? sizeof(zs_dual) : sizeof(float));
}

// The first launch goes by the whole program, since pruning may have achieved nothing.
static zs_pacer begin_pacing(const zs_field *field, const zs_point_batch *batch) {
    return zs_pacer_begin(&zs_cuda_of(field)->gpu, (unsigned)batch->count,
                          zs_reading_cost(field->program, false), 1);
}

static zs_points points_of(const zs_field *field, const zs_point_batch *batch) {
    const zs_cuda_field *state = field->state;
    return (zs_points){batch->points,   (unsigned)batch->count,
                       batch->values,   batch->gradients,
                       state->segments, (unsigned)field->program->segments.count,
                       batch->zero};
}

static bool queue_whole(zs_field *field, const zs_point_batch *batch) {
    const zs_cuda_field *state = field->state;
    zs_cuda *cuda = zs_cuda_of(field);
    evaluation chosen = {0};
    bool ok = choose_kernel(field, batch, &chosen);
    field->info.last_ran = chosen.compiled ? ZS_EVALUATOR_COMPILED : ZS_EVALUATOR_INTERPRETED;
    unsigned in_block = chosen.spreads ? ZS_WARP : ZS_THREADS;
    for (zs_pacer pacer = begin_pacing(field, batch); ok && pacer.span.first < batch->count;) {
        zs_point_batch part =
            zs_part_of_batch(batch, pacer.span.first, pacer.span.end - pacer.span.first);
        zs_points points = points_of(field, &part);
        zs_launch launch = {chosen.kernel, chosen.spreads ? ZS_MOST_THREADS : ZS_THREADS,
                            (points.count + in_block - 1) / in_block,
                            chosen.compiled ? 0 : register_bytes(field, &points),
                            .parameters = {&state->code, &points}};
        ok = zs_cuda_launch(cuda, &launch) && zs_cuda_pace(cuda, &pacer);
    }
    return ok;
}

// A program of one unit is soon compiled, and is then quicker whole.
static bool should_prune(const zs_field *field, size_t count) {
    const zs_program *program = field->program;
    double cost = (double)count * zs_reading_cost(program, false);
    return zs_prunes(field) && field->options.evaluator != ZS_EVALUATOR_COMPILED &&
           !should_spread(field, count) && program->binary_count >= FEWEST_PRUNED_OPERATIONS &&
           (program->units.count > 1 || field->options.evaluator == ZS_EVALUATOR_INTERPRETED) &&
           cost >= (double)WORTH_PRUNING * zs_cuda_of(field)->gpu.multiprocessors;
}

// Pruning only saves time, so a card with no room for the tapes goes without.
static bool order_if_room(zs_field *field, const zs_points *points, zs_point_order *order) {
    zs_cuda *cuda = zs_cuda_of(field);
    zs_error *error = cuda->error;
    zs_error cause = {0};
    cuda->error = &cause;
    bool ordered = zs_order_points(field, points, order);
    cuda->error = error;
    if (!ordered && cause.status == ZS_OUT_OF_MEMORY) {
        memset(cuda->capacity, 0, sizeof cuda->capacity); // Or the next mesh would ask as much.
        order->indices = NULL;
        return true;
    }
    if (!ordered) {
        zs_error_set(error, cause.status, "%s", cause.message);
    }
    return ordered;
}

static bool queue_in_order(zs_field *field, const zs_point_batch *batch, zs_cuda_kernel *kernel,
                           const zs_point_order *order) {
    const zs_cuda_field *state = field->state;
    zs_cuda *cuda = zs_cuda_of(field);
    zs_points points = points_of(field, batch);
    field->info.last_ran = ZS_EVALUATOR_INTERPRETED;
    bool ok = zs_kernel_load(field, kernel, NULL, 0);
    for (zs_pacer pacer = begin_pacing(field, batch); ok && pacer.span.first < batch->count;) {
        zs_launch launch = {
            kernel, ZS_THREADS, (pacer.span.end - pacer.span.first) / ZS_THREADS + 1,
            register_bytes(field, &points),
            .parameters = {&state->code, &points, order, &pacer.span, batch->seeds}};
        ok = zs_cuda_launch(cuda, &launch) && zs_cuda_pace(cuda, &pacer);
    }
    return ok;
}

static bool queue_pruned(zs_field *field, const zs_point_batch *batch) {
    zs_points points = points_of(field, batch);
    zs_point_order order;
    zs_cuda_kernel *kernel = zs_request_fixed(
        field, batch->gradients ? ZS_KERNEL_PRUNED_GRADIENTS : ZS_KERNEL_PRUNED_VALUES, false);
    return kernel && order_if_room(field, &points, &order) &&
           (order.indices ? queue_in_order(field, batch, kernel, &order)
                          : queue_whole(field, batch));
}

static bool queue_seeded(zs_field *field, zs_point_batch batch) {
    zs_cuda *cuda = zs_cuda_of(field);
    zs_points points = points_of(field, &batch);
    zs_point_order order = {0};
    zs_cuda_kernel *kernel = zs_request_fixed(field, ZS_KERNEL_SENSITIVITIES, false);
    if (!kernel || (should_prune(field, batch.count) && !order_if_room(field, &points, &order))) {
        return false;
    }
    size_t size = field->program->number_count * sizeof(zs_dual);
    zs_dual *arguments = zs_cuda_reserve(cuda, ZS_BUFFER_SEEDS, size);
    if (!arguments || !zs_cuda_copy(cuda, arguments, batch.seeds->arguments, size)) {
        return false;
    }
    zs_seeds seeds = *batch.seeds;
    seeds.arguments = arguments;
    batch.seeds = &seeds;
    return queue_in_order(field, &batch, kernel, &order);
}

static bool queue_resident(zs_field *field, const zs_point_batch *batch) {
    if (batch->seeds) {
        return queue_seeded(field, *batch);
    }
    return (should_prune(field, batch->count) ? queue_pruned : queue_whole)(field, batch);
}

static bool download_derivatives(zs_cuda *cuda, const zs_point_batch *host, const float *from) {
    size_t bytes = host->count * sizeof(float);
    if (!host->seeds) {
        return zs_cuda_copy(cuda, host->gradients, from, host->gradients ? 3 * bytes : 0);
    }
    bool ok = true;
    for (size_t row = 0; ok && row < host->seeds->count; row++) {
        ok = zs_cuda_copy(cuda, host->gradients + row * host->seeds->row_length,
                          from + row * host->count, bytes);
    }
    return ok;
}

static bool queue_on_copies(zs_field *field, const zs_point_batch *host) {
    zs_cuda *cuda = zs_cuda_of(field);
    size_t count = host->count;
    size_t bytes = count * sizeof(float);
    float *memory = zs_cuda_reserve(cuda, ZS_BUFFER_POINTS, 7 * bytes);
    if (!memory) {
        return false;
    }
    zs_seeds seeds = host->seeds ? *host->seeds : (zs_seeds){0};
    seeds.row_length = count;
    zs_point_batch copies = {memory,
                             count,
                             memory + 3 * count,
                             host->gradients ? memory + 4 * count : NULL,
                             .resident = true,
                             host->zero,
                             host->seeds ? &seeds : NULL};
    return zs_cuda_copy(cuda, memory, host->points, 3 * bytes) && queue_resident(field, &copies) &&
           zs_cuda_copy(cuda, host->values, copies.values, bytes) &&
           download_derivatives(cuda, host, copies.gradients);
}

static bool evaluate(zs_field *field, const zs_point_batch *batch) {
    size_t most = batch->resident ? MOST_RESIDENT_POINTS : MOST_COPIED_POINTS;
    bool ok = true;
    for (size_t done = 0; ok && done < batch->count; done += most) {
        zs_point_batch part = zs_part_of_batch(batch, done, most);
        ok = (batch->resident ? queue_resident : queue_on_copies)(field, &part) &&
             zs_cuda_finish(zs_cuda_of(field));
    }
    return ok;
}

bool zs_cuda_evaluate(zs_field *field, const zs_point_batch *batch, zs_error *error) {
    zs_cuda *cuda = zs_cuda_of(field);
    return zs_cuda_enter(cuda, error) && zs_cuda_leave(cuda, evaluate(field, batch));
}

static bool evaluate_branches(zs_field *field, const float point[3], float *values) {
    const zs_cuda_field *state = field->state;
    zs_cuda *cuda = zs_cuda_of(field);
    size_t bytes = field->program->statements.count * sizeof *values;
    zs_cuda_kernel *kernel = zs_request_fixed(field, ZS_KERNEL_SPREAD_BRANCHES, false);
    if (!kernel || !zs_kernel_load(field, kernel, NULL, 0)) {
        return false;
    }
    float *memory = zs_cuda_reserve(cuda, ZS_BUFFER_POINTS, sizeof(float[3]) + bytes);
    if (!memory) {
        return false;
    }
    zs_points points = points_of(field, &(zs_point_batch){memory, 1, .values = memory + 3});
    zs_launch launch = {kernel, ZS_THREADS, points.segment_count / ZS_THREADS + 1,
                        register_bytes(field, &points), .parameters = {&state->code, &points}};
    return zs_cuda_copy(cuda, memory, point, sizeof(float[3])) && zs_cuda_launch(cuda, &launch) &&
           zs_cuda_copy(cuda, values, points.values, bytes) && zs_cuda_finish(cuda);
}

bool zs_cuda_evaluate_branches(zs_field *field, const float point[3], float *values,
                               zs_error *error) {
    zs_cuda *cuda = zs_cuda_of(field);
    return zs_cuda_enter(cuda, error) &&
           zs_cuda_leave(cuda, evaluate_branches(field, point, values));
}
