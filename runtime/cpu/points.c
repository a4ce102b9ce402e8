// Evaluates a field at given points on the CPU.
#include "runtime/cpu/cpu.h"

// A shorter tape is not worth pruning for one batch.
enum {
    WORTH_PRUNING = 16
};

typedef struct evaluation {
    zs_field *field;
    zs_code code;
    const zs_point_batch *batch;
} evaluation;

// False if a coordinate is NaN or infinite, which no box holds.
static bool load_bounds(const float *registers, size_t count, zs_interval box[3]) {
    bool finite = true;
    for (size_t axis = 0; axis < 3; axis++) {
        const float *coordinates = registers + axis * ZS_BATCH;
        box[axis] = zs_interval_constant(coordinates[0]);
        for (size_t i = 0; i < count; i++) {
            box[axis] = zs_interval_hull(box[axis], zs_interval_constant(coordinates[i]));
            finite &= fabsf(coordinates[i]) < ZS_FAR;
        }
    }
    return finite;
}

static void store_gradients(const zs_point_batch *batch, size_t begin, size_t count,
                            const float *field) {
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            batch->gradients[3 * (begin + i) + axis] = field[(axis + 1) * ZS_GRADIENT_BATCH + i];
        }
    }
}

// Points that come in order tend to lie together, so the tape is pruned to their box.
static bool evaluate_points(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    const evaluation *state = context;
    const zs_point_batch *batch = state->batch;
    zs_cpu *cpu = (zs_cpu *)state->field->backend;
    unsigned count = (unsigned)(end - begin);
    zs_load_points(worker->registers, batch->points + 3 * begin, count);
    zs_tape tape = zs_tape_of_range(0, state->code.length);
    zs_arena before = worker->arena;
    if (!state->field->options.no_pruning && tape.length >= WORTH_PRUNING && count > 1 &&
        load_bounds(worker->registers, count, worker->pruner.registers)) {
        cpu->kernels->bound(&state->code, tape, &worker->pruner);
        if (!zs_cpu_shorten(cpu, worker, &state->code, &tape)) {
            return false;
        }
    }
    const float *field = (batch->gradients ? cpu->kernels->gradients : cpu->kernels->values)(
        &state->code, tape, worker->registers, count);
    memcpy(batch->values + begin, field, count * sizeof *field);
    if (batch->gradients) {
        store_gradients(batch, begin, count, field);
    }
    zs_arena_rewind(&worker->arena, before);
    return true;
}

bool zs_cpu_evaluate(zs_field *field, const zs_point_batch *batch, zs_error *error) {
    evaluation state = {field, zs_code_of(field->program), batch};
    zs_cpu_loop loop = {
        .cpu = (zs_cpu *)field->backend,
        .code = &state.code,
        .count = batch->count,
        .step = batch->gradients ? ZS_GRADIENT_BATCH : ZS_BATCH,
        .visit = evaluate_points,
        .context = &state,
    };
    return zs_cpu_run(&loop, error);
}
