// Runs the passes of remeshing on the CPU.
#include "runtime/host/remesh/runner.h"

#include <stdlib.h>

#include "runtime/cpu/cpu.h"
#include "runtime/kernels/passes.h"

enum {
    BRICKS_IN_STEP = 64
};

#define ZS_PLAIN_VISITOR(ID, function, step, lanes)                                                \
    static bool visit_##ID(void *work, size_t begin, size_t end, zs_cpu_worker *worker) {          \
        (void)worker;                                                                              \
        for (size_t item = begin; item < end; item++) {                                            \
            function(work, (unsigned)item);                                                        \
        }                                                                                          \
        return true;                                                                               \
    }

#define ZS_FIELD_VISITOR(ID, function, step, lanes)                                                \
    static bool visit_##ID(void *work, size_t begin, size_t end, zs_cpu_worker *worker) {          \
        zs_reader reader = {&((zs_remeshing *)work)->surface, (zs_dual *)worker->registers};       \
        for (size_t item = begin; item < end; item++) {                                            \
            function(work, (unsigned)item, reader);                                                \
        }                                                                                          \
        return true;                                                                               \
    }

ZS_LIGHT_PASSES(ZS_PLAIN_VISITOR)
ZS_GEOMETRY_PASSES(ZS_PLAIN_VISITOR)
ZS_FIELD_PASSES(ZS_FIELD_VISITOR)

static zs_cpu *cpu_of(const zs_runner *runner) {
    return (zs_cpu *)runner->field->backend;
}

static bool open_runner(zs_runner *runner) {
    runner->work.surface.code = zs_code_of(runner->field->program);
    runner->work.surface.evaluate = cpu_of(runner)->kernels->gradient;
    return true;
}

static bool close_runner(zs_runner *runner) {
    (void)runner;
    return true;
}

static void *reserve(zs_runner *runner, zs_remesh_block block, size_t size, size_t kept) {
    void *bytes =
        zs_block_extend(&cpu_of(runner)->blocks[block], size, kept, &cpu_of(runner)->budget);
    if (!bytes) {
        zs_cpu_fail_memory(cpu_of(runner), runner->error);
    }
    return bytes;
}

static void release(zs_runner *runner, zs_remesh_block block) {
    free(zs_block_release(&cpu_of(runner)->blocks[block], &cpu_of(runner)->budget));
}

static bool fill(zs_runner *runner, void *bytes, unsigned char value, size_t size) {
    (void)runner;
    memset(bytes, value, size);
    return true;
}

static bool copy(zs_runner *runner, void *to, const void *from, size_t size) {
    (void)runner;
    memcpy(to, from, size);
    return true;
}

// A pass is too small a part of the whole for its own fraction to mean anything.
static bool report(void *user, const char *stage, double fraction) {
    const zs_runner *runner = user;
    (void)fraction;
    return zs_progress_report(runner->progress, stage, runner->fraction, NULL);
}

static bool for_each(zs_runner *runner, size_t count, size_t step, zs_cpu_visitor *visit,
                     void *context) {
    zs_progress progress = {report, runner};
    zs_cpu_loop loop = {
        cpu_of(runner), &runner->work.surface.code, count, step, visit, context, &progress,
        runner->stage};
    return zs_cpu_run(&loop, runner->error);
}

static bool run(zs_runner *runner, zs_remesh_pass pass, unsigned count) {
    static const struct {
        zs_cpu_visitor *visit;
        size_t step;
    } passes[] = {
#define ZS_ROW(ID, function, step, lanes) {visit_##ID, step},
        ZS_REMESH_PASSES(ZS_ROW)
#undef ZS_ROW
    };
    return for_each(runner, count, passes[pass].step, passes[pass].visit, &runner->work);
}

static bool scan(zs_runner *runner, unsigned count) {
    const zs_filter *filter = &runner->work.filter;
    zs_u64 sum = 0;
    memset(filter->sums.before_tile, 0, (count / ZS_SCAN_TILE + 1) * sizeof(zs_u64));
    for (unsigned item = 0; item < count; item++) {
        filter->sums.within_tile[item] = sum;
        sum += filter->flags[item];
    }
    runner->work.counters->total = sum;
    return true;
}

static bool cull(zs_runner *runner, size_t *brick_count) {
    zs_surface *surface = &runner->work.surface;
    return zs_cpu_cull(runner->field, &surface->grid, true, runner->progress, &surface->map,
                       brick_count, runner->error);
}

static bool classify_bricks(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    const zs_runner *runner = context;
    const zs_remeshing *work = &runner->work;
    const zs_surface *surface = &work->surface;

    for (unsigned rank = begin; rank < end; rank++) {
        const float *values = cpu_of(runner)->kernels->evaluate_brick(
            &surface->code, &surface->grid, surface->map.bricks[rank], worker->registers);
        zs_classify_brick(work, rank, values, 0, 1);
    }
    return true;
}

static bool classify(zs_runner *runner, unsigned brick_count) {
    return for_each(runner, brick_count, BRICKS_IN_STEP, classify_bricks, runner);
}

const zs_runner_methods zs_cpu_runner = {open_runner, close_runner, reserve, release, fill,
                                         copy,        run,          scan,    cull,    classify};
