// Queues the passes of kernels/sharpen/ on the GPU.
#include "runtime/cuda/passes.h"
#include "runtime/host/sharpening.h"

typedef struct sharpener {
    zs_sharpener base;
    zs_pass *pass;
} sharpener;

// For pacing: what is usual in a mesh that is full of creases.
enum {
    VERTEX_READINGS = 3, // Of the field, to project one.
    PATCH_READINGS = 8,
    REPAIR_VISITS = 4, // To each vertex of the submesh.
    VISIT_COST = 1024, // In interpreted statements.
};

static const struct {
    zs_fixed_kernel kernel;
    unsigned threads; // For each item.
} launches[ZS_SHARP_PASSES] = {
    [ZS_PASS_SCREEN] = {ZS_KERNEL_SHARP_SCREEN, 8},
    [ZS_PASS_PROJECT] = {ZS_KERNEL_SHARP_PROJECT, ZS_WARP},
    [ZS_PASS_SEARCH] = {ZS_KERNEL_SHARP_SEARCH, ZS_WARP},
    [ZS_PASS_FEATURES] = {ZS_KERNEL_SHARP_FEATURES, 2},
    [ZS_PASS_FANS] = {ZS_KERNEL_SHARP_FANS, 1},
    [ZS_PASS_MARK] = {ZS_KERNEL_SHARP_MARK, ZS_WARP},
    [ZS_PASS_EXTRACT] = {ZS_KERNEL_SHARP_EXTRACT, 1},
    [ZS_PASS_REPAIR] = {ZS_KERNEL_SHARP_REPAIR, 4},
    [ZS_PASS_RESTORE] = {ZS_KERNEL_SHARP_RESTORE, 1},
    [ZS_PASS_CLOSE] = {ZS_KERNEL_SHARP_CLOSE, 1},
};

bool zs_request_sharpening(zs_pass *pass, const zs_mesh_options *options) {
    int end = options->sharp ? ZS_SHARP_PASSES : (options->projected ? ZS_PASS_PROJECT + 1 : 0);
    bool ok = true;
    for (int i = 0; ok && i < end; i++) {
        ok = zs_request_kernels(pass, &launches[i].kernel, 1);
    }
    return ok && (!options->sharp ||
                  zs_request_kernels(pass, &(zs_fixed_kernel){ZS_KERNEL_SHARP_RANK}, 1));
}

static zs_cuda *cuda_of(zs_sharpener *self) {
    return ((sharpener *)self)->pass->cuda;
}

static bool rank(zs_sharpener *self, enum zs_selection_name name) {
    zs_launch launch = {((sharpener *)self)->pass->kernels[ZS_KERNEL_SHARP_RANK], ZS_SCAN_THREADS,
                        self->work.selections[name].word_count / ZS_SCAN_TILE + 1,
                        .parameters = {&self->work.selections[name], &self->work.counters, &name}};
    return zs_cuda_launch(cuda_of(self), &launch);
}

// Through pinned memory, which is quicker.
static bool count(zs_sharpener *self) {
    zs_cuda *cuda = cuda_of(self);
    size_t size = sizeof self->counted;
    if (!(cuda->sharp_counters ||
          ZS_CUDA(cuda, "pin memory", allocate_pinned((void **)&cuda->sharp_counters, size))) ||
        !zs_cuda_copy(cuda, cuda->sharp_counters, self->work.counters, size) ||
        !zs_cuda_finish(cuda)) {
        return false;
    }
    self->counted = *cuda->sharp_counters;
    return zs_progress_report(self->job->options.progress, "sharpening", 0, cuda->error);
}

// The other passes only move memory, which is quick for any mesh that fits a card.
static double readings_in_pass(const zs_sharpener *self) {
    const zs_sharpening *work = &self->work;
    switch (self->pass) {
    case ZS_PASS_SCREEN:
        return (double)launches[ZS_PASS_SCREEN].threads * work->brick_count;
    case ZS_PASS_PROJECT:
        return (double)VERTEX_READINGS * work->plain[ZS_VERTICES];
    case ZS_PASS_FEATURES:
        return (double)PATCH_READINGS * work->patch_room;
    default:
        return 0;
    }
}

static bool queue_in_turns(zs_sharpener *self, zs_launch launch) {
    const zs_field *field = self->job->field;
    zs_cuda *cuda = cuda_of(self);
    double cost = readings_in_pass(self) * zs_reading_cost(field->program, zs_prunes(field));
    zs_turn turn = {0, zs_launches_for(&cuda->gpu, cost)};
    launch.thread_bytes = self->work.surface.code.register_count * sizeof(zs_dual);
    launch.parameters[1] = &turn;
    bool ok = true;
    for (; ok && turn.own < turn.count; turn.own++) {
        ok = (turn.own == 0 || zs_cuda_finish(cuda)) && zs_cuda_launch(cuda, &launch);
    }
    return ok;
}

// A submesh that should take one launch is given it, and the host does not wait.
static bool queue_repair(zs_sharpener *self, zs_launch launch) {
    zs_cuda *cuda = cuda_of(self);
    zs_repairing *repair = &self->work.repair;
    double usual = (double)REPAIR_VISITS * repair->mesh.vertex_count;
    unsigned turns = zs_launches_for(&cuda->gpu, usual * VISIT_COST);
    unsigned visits = turns == 1 ? ZS_ANY_VISITS : (unsigned)ceil(usual / turns);
    launch.together = true;
    launch.parameters[1] = &visits;
    if (turns == 1) {
        return zs_cuda_launch(cuda, &launch);
    }
    while (repair->progress.run < ZS_REPAIR_RUNS) {
        if (!zs_cuda_launch(cuda, &launch) || !count(self)) {
            return false;
        }
        repair->progress = self->counted.repair.progress;
    }
    return true;
}

static bool run(zs_sharpener *self, uint64_t expected) {
    enum zs_sharp_pass pass = self->pass;
    zs_fixed_kernel kernel = launches[pass].kernel;
    unsigned threads = pass == ZS_PASS_REPAIR ? ZS_REPAIR_THREADS : ZS_THREADS;
    zs_launch launch = {((sharpener *)self)->pass->kernels[kernel], threads,
                        (expected * launches[pass].threads + threads - 1) / threads,
                        .parameters = {&self->work}};
    if (pass == ZS_PASS_REPAIR) {
        return queue_repair(self, launch);
    }
    return zs_fixed_kernels[kernel].runs == ZS_RUNS_FIELD ? queue_in_turns(self, launch)
                                                          : zs_cuda_launch(cuda_of(self), &launch);
}

bool zs_cuda_sharpen(zs_pass *pass, zs_mesh_job *job) {
    zs_cuda *cuda = pass->cuda;
    zs_sharpening work = {{.code = pass->pipeline.code, .map = pass->pipeline.map},
                          .surfaces = pass->pipeline.surfaces,
                          .counts = pass->pipeline.counts,
                          .patch_room = cuda->patch_room};
    sharpener state = {{run, rank, count, job, .work = work}, pass};
    bool ok = zs_sharpen(&state.base, cuda->error);
    cuda->patch_room = state.base.work.patch_room;
    return ok;
}
