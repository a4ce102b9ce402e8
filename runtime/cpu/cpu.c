// Opens the CPU back end, and runs its loops.
#include "runtime/cpu/cpu.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/host/pick.h"

enum {
    COPY_BYTES = 256 << 20,
    COPY_STEP = 4 << 20,
    COPY_ROUNDS = 4,
};

typedef struct running_loop {
    const zs_cpu_loop *loop;
    zs_error *error;
    bool cancelled;
} running_loop;

static bool prepare_worker(zs_cpu *cpu, zs_cpu_worker *worker, const zs_code *code) {
    size_t floats = ((size_t)code->register_count + ZS_BATCH_SPARE) * ZS_BATCH;
    size_t size = floats * sizeof(float) + code->register_count * sizeof(zs_interval) +
                  code->length * sizeof(zs_note);
    worker->registers = zs_block_reserve(&worker->scratch, size, &cpu->budget);
    if (!worker->registers) {
        return false;
    }
    zs_interval *intervals = (zs_interval *)(worker->registers + floats);
    worker->pruner = (zs_pruner){intervals, 1, (zs_note *)(intervals + code->register_count), 1,
                                 .band = INFINITY};
    return true;
}

static bool run_step(void *context, size_t step, int thread) {
    running_loop *running = context;
    const zs_cpu_loop *loop = running->loop;
    size_t begin = step * loop->step;
    size_t end = loop->count - begin > loop->step ? begin + loop->step : loop->count;
    double fraction = (double)begin / (double)loop->count;
    if (thread == 0 && !zs_progress_report(loop->progress, loop->stage, fraction, running->error)) {
        running->cancelled = true;
        return false;
    }
    zs_cpu_worker *worker = &loop->cpu->workers[thread];
    return (!loop->code || prepare_worker(loop->cpu, worker, loop->code)) &&
           loop->visit(loop->context, begin, end, worker);
}

bool zs_cpu_run(const zs_cpu_loop *loop, zs_error *error) {
    running_loop running = {loop, error, false};
    size_t steps = (loop->count + loop->step - 1) / loop->step;
    if (!zs_progress_report(loop->progress, loop->stage, 0, error)) {
        return false;
    }
    return zs_parallel_for(loop->cpu->base.threads, steps, run_step, &running) ||
           (!running.cancelled && zs_cpu_fail_memory(loop->cpu, error));
}

bool zs_cpu_fail_memory(const zs_cpu *cpu, zs_error *error) {
    return cpu->budget.limit && atomic_load(&cpu->budget.exceeded)
               ? zs_fail_memory_limit(cpu->budget.limit, error)
               : zs_fail_memory(error);
}

void zs_cpu_shed(zs_cpu *cpu) {
    for (int i = 0; i < ZS_CPU_BLOCK_COUNT; i++) {
        free(zs_block_release(&cpu->blocks[i], &cpu->budget));
    }
    for (int i = 0; i < cpu->base.threads; i++) {
        zs_cpu_worker *worker = &cpu->workers[i];
        free(zs_block_release(&worker->scratch, &cpu->budget));
        zs_arena_free(&worker->arena, &cpu->budget);
        free(worker->found.items);
        worker->found = (zs_regions){0};
    }
}

static void close_cpu(zs_backend *backend) {
    zs_cpu *cpu = (zs_cpu *)backend;
    zs_cpu_shed(cpu);
    free(cpu->workers);
    free(cpu);
}

static size_t working_bytes(const zs_backend *backend) {
    return atomic_load(&((const zs_cpu *)backend)->budget.held);
}

static bool copy_step(void *bytes, size_t step, int thread) {
    (void)thread;
    char *source = (char *)bytes + step * COPY_STEP;
    memcpy(source + COPY_BYTES, source, COPY_STEP);
    return true;
}

static bool copy_rate(zs_backend *backend, double *bytes_per_second, zs_error *error) {
    char *bytes = malloc(2 * (size_t)COPY_BYTES);
    if (!bytes) {
        return zs_fail_memory(error);
    }
    memset(bytes, 1, COPY_BYTES);
    *bytes_per_second = 0;
    for (int round = 0; round < COPY_ROUNDS; round++) {
        double start = zs_milliseconds();
        zs_parallel_for(backend->threads, COPY_BYTES / COPY_STEP, copy_step, bytes);
        *bytes_per_second = fmax(*bytes_per_second, 2e3 * COPY_BYTES / (zs_milliseconds() - start));
    }
    free(bytes);
    return true;
}

static bool attach(zs_field *field, const char *edited_source, zs_error *error) {
    field->info.last_ran = ZS_EVALUATOR_INTERPRETED;
    field->arguments = field->program->arguments.items;
    return !edited_source ||
           zs_fail(error, "the saved kernels differ from the scene's own, and only the CUDA back "
                          "end can run edited kernels");
}

static bool copy(zs_backend *backend, void *to, const void *from, size_t size, zs_error *error) {
    (void)backend;
    (void)error;
    memcpy(to, from, size);
    return true;
}

static bool take_mesh(zs_backend *backend, zs_mesh *mesh, zs_error *error) {
    (void)error;
    zs_cpu *cpu = (zs_cpu *)backend;
    *mesh = backend->mesh;
    mesh->positions = zs_block_release(&cpu->blocks[ZS_BLOCK_POSITIONS], &cpu->budget);
    mesh->indices = zs_block_release(&cpu->blocks[ZS_BLOCK_INDICES], &cpu->budget);
    if (mesh->normals) {
        mesh->normals = zs_block_release(&cpu->blocks[ZS_BLOCK_NORMALS], &cpu->budget);
    }
    return true;
}

// ZEROSET_SIMD names the widest set that may be used. All give the same bytes.
static const zs_cpu_kernels *choose_kernels(void) {
#ifdef __x86_64__
    const char *widest = getenv("ZEROSET_SIMD");
    bool avx2 = !(widest && strcmp(widest, "portable") == 0) && __builtin_cpu_supports("avx2") &&
                __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    bool avx512 = avx2 && !(widest && strcmp(widest, "avx2") == 0) &&
                  __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl");
    if (avx2) {
        return avx512 ? &zs_avx512_kernels : &zs_avx2_kernels;
    }
#endif
    return &zs_portable_kernels;
}

zs_backend *zs_cpu_open(int threads, zs_error *error) {
    static const zs_backend_methods methods = {
        .close = close_cpu,
        .working_bytes = working_bytes,
        .copy_rate = copy_rate,
        .attach = attach,
        .evaluate = zs_cpu_evaluate,
        .evaluate_branches = zs_evaluate_branches_here,
        .mesh = zs_cpu_mesh,
        .copy = copy,
        .take_mesh = take_mesh,
        .runner = &zs_cpu_runner,
        .pictures = &zs_cpu_pictures,
    };
    zs_cpu *cpu = calloc(1, sizeof *cpu);
    zs_cpu_worker *workers = aligned_alloc(_Alignof(zs_cpu_worker), threads * sizeof *workers);
    if (!cpu || !workers) {
        free(cpu);
        free(workers);
        (void)zs_fail_memory(error);
        return NULL;
    }
    cpu->base = (zs_backend){&methods, {.kind = ZS_BACKEND_CPU, .name = "cpu"}, .threads = threads};
    cpu->workers = memset(workers, 0, threads * sizeof *workers);
    cpu->kernels = choose_kernels();
    zs_build_cell_cases(cpu->cases);
    snprintf(cpu->base.device, sizeof cpu->base.device, "%d thread%s, %s", threads,
             threads == 1 ? "" : "s", cpu->kernels->name);
    return &cpu->base;
}
