// Queues the passes of remeshing on the GPU.
#include "runtime/host/remesh/runner.h"

#include "runtime/cuda/passes.h"

enum {
    // What an item of a long pass usually costs: readings of the field, and a search of the BVH,
    // in interpreted statements.
    ITEM_READINGS = 32,
    ITEM_GEOMETRY = 1024,
};

// Other calls may have used the back end in between, and left it another place for errors.
static zs_cuda *cuda_of(const zs_runner *runner) {
    zs_cuda *cuda = zs_cuda_of(runner->field);
    cuda->error = runner->error;
    return cuda;
}

// All the kernels compile side by side, but only those that are used are waited for.
static bool open_runner(zs_runner *runner) {
    static const zs_fixed_kernel wanted[] = {ZS_KERNEL_REMESH_CONTOUR,  ZS_KERNEL_REMESH_MEASURE,
                                             ZS_KERNEL_REMESH_PROPOSE,  ZS_KERNEL_REMESH_COARSEN,
                                             ZS_KERNEL_REMESH_GEOMETRY, ZS_KERNEL_REMESH_LIGHT};
    zs_cuda *cuda = zs_cuda_of(runner->field);
    zs_pass pass = {cuda, runner->field, .progress = runner->progress};
    runner->work.surface.code = ((const zs_cuda_field *)runner->field->state)->code;
    return zs_cuda_enter(cuda, runner->error) &&
           (zs_request_kernels(&pass, wanted, ZS_COUNT_OF(wanted)) || zs_cuda_leave(cuda, false));
}

static bool close_runner(zs_runner *runner) {
    zs_cuda *cuda = cuda_of(runner);
    return zs_cuda_leave(cuda, !runner->failed && zs_cuda_finish(cuda));
}

static void *reserve(zs_runner *runner, zs_remesh_block block, size_t size, size_t kept) {
    return zs_cuda_extend(cuda_of(runner), block, size, kept);
}

static void release(zs_runner *runner, zs_remesh_block block) {
    zs_cuda *cuda = cuda_of(runner);
    zs_buffer_release(cuda, &cuda->buffers[block]);
}

static bool fill(zs_runner *runner, void *bytes, unsigned char value, size_t size) {
    return zs_cuda_fill(cuda_of(runner), bytes, value, size);
}

static bool copy(zs_runner *runner, void *to, const void *from, size_t size) {
    zs_cuda *cuda = cuda_of(runner);
    return zs_cuda_copy(cuda, to, from, size) && zs_cuda_finish(cuda);
}

static bool launch(zs_runner *runner, zs_fixed_kernel which, zs_launch shape) {
    zs_cuda *cuda = cuda_of(runner);
    zs_cuda_kernel *kernel = zs_request_fixed(runner->field, which, false);
    shape.kernel = kernel;
    if (zs_fixed_kernels[which].runs == ZS_RUNS_FIELD) {
        shape.thread_bytes = runner->work.surface.code.register_count * sizeof(zs_dual);
    }
    return kernel && zs_kernel_load(runner->field, kernel, runner->progress, runner->fraction) &&
           zs_cuda_launch(cuda, &shape);
}

// As many as keep the GPU busy. Threads that go different ways in one warp take turns.
static unsigned lanes_for(const zs_runner *runner, zs_remesh_pass pass, unsigned count) {
    static const unsigned short most_lanes[] = {
#define ZS_ROW(ID, function, step, lanes) lanes,
        ZS_REMESH_PASSES(ZS_ROW)
#undef ZS_ROW
    };

    unsigned shared = most_lanes[pass];
    unsigned most = pass < ZS_FIRST_GEOMETRY_PASS ? 1 : shared > 1 ? shared : ZS_WARP;
    // A launch whose registers spill may have only one block.
    if (runner->work.surface.code.register_count * sizeof(zs_dual) > ZS_MOST_SHARED_THREAD_BYTES) {
        most = most < ZS_THREADS ? most : ZS_THREADS;
    }
    bool takes_fans = shared > ZS_WARP;
    // A few fans take a hundred times as long as the rest, so they get more than fills the GPU.
    uint64_t busy = (uint64_t)(takes_fans ? 8192 : 2048) * cuda_of(runner)->gpu.multiprocessors;
    unsigned lanes = takes_fans || pass == ZS_REMESH_VERIFY_TRIANGLE ? 8 : 1;
    while (lanes < most && 2 * lanes * (uint64_t)count <= busy) {
        lanes *= 2;
    }
    return lanes;
}

static double reading_cost(const zs_runner *runner) {
    return zs_reading_cost(runner->field->program, zs_prunes(runner->field));
}

static bool run(zs_runner *runner, zs_remesh_pass pass, unsigned count) {
    zs_fixed_kernel kernel = pass >= ZS_FIRST_MEASURE_PASS    ? ZS_KERNEL_REMESH_MEASURE
                             : pass >= ZS_FIRST_PROPOSE_PASS  ? ZS_KERNEL_REMESH_PROPOSE
                             : pass >= ZS_FIRST_COARSEN_PASS  ? ZS_KERNEL_REMESH_COARSEN
                             : pass >= ZS_FIRST_CONTOUR_PASS  ? ZS_KERNEL_REMESH_CONTOUR
                             : pass >= ZS_FIRST_GEOMETRY_PASS ? ZS_KERNEL_REMESH_GEOMETRY
                                                              : ZS_KERNEL_REMESH_LIGHT;
    unsigned number = pass;
    double cost = pass >= ZS_FIRST_CONTOUR_PASS
                      ? ITEM_GEOMETRY + ITEM_READINGS * reading_cost(runner)
                  : pass >= ZS_FIRST_GEOMETRY_PASS ? ITEM_GEOMETRY
                                                   : 1;
    zs_cuda *cuda = cuda_of(runner);
    bool ok = true;
    for (zs_pacer pacer = zs_pacer_begin(&cuda->gpu, count, cost, 1);
         ok && pacer.span.first < count;) {
        unsigned items = pacer.span.end - pacer.span.first;
        runner->work.lanes = lanes_for(runner, pass, items);
        zs_launch shape = {.threads = ZS_THREADS,
                           .blocks =
                               ((uint64_t)items * runner->work.lanes + ZS_THREADS - 1) / ZS_THREADS,
                           .parameters = {&runner->work, &number, &pacer.span}};
        ok = launch(runner, kernel, shape) && zs_cuda_pace(cuda, &pacer);
    }
    return ok;
}

static bool scan(zs_runner *runner, unsigned count) {
    return launch(
        runner, ZS_KERNEL_REMESH_SCAN,
        (zs_launch){.threads = ZS_SCAN_THREADS,
                    .blocks = count / ZS_SCAN_TILE + 1,
                    .parameters = {&runner->work.filter, &runner->work.counters, &count}});
}

static bool cull(zs_runner *runner, size_t *brick_count) {
    zs_cuda *cuda = cuda_of(runner);
    zs_pass pass = {cuda, runner->field, runner->progress,
                    .pipeline.grid = runner->work.surface.grid};
    bool ok = zs_cuda_cull(&pass);
    runner->work.surface.map = pass.pipeline.map;
    *brick_count = cuda->counters->used[ZS_POOL_BRICKS];
    return ok;
}

static bool classify(zs_runner *runner, unsigned brick_count) {
    zs_cuda *cuda = cuda_of(runner);
    zs_pacer pacer =
        zs_pacer_begin(&cuda->gpu, brick_count, ZS_BRICK_SAMPLES * reading_cost(runner), ZS_WARP);
    bool ok = true;
    while (ok && pacer.span.first < brick_count) {
        zs_launch shape = {.threads = ZS_THREADS,
                           .blocks = (pacer.span.end - pacer.span.first) / ZS_WARPS + 1,
                           .parameters = {&runner->work, &pacer.span}};
        ok = launch(runner, ZS_KERNEL_CLASSIFY, shape) && zs_cuda_pace(cuda, &pacer);
    }
    return ok;
}

const zs_runner_methods zs_cuda_runner = {open_runner, close_runner, reserve, release, fill,
                                          copy,        run,          scan,    cull,    classify};
