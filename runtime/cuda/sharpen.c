// Queues the passes of kernels/sharpen/ on the GPU.
#include "engine/model/arithmetic/dual.h"
#include "runtime/cuda/passes.h"
#include "runtime/host/sharpening.h"

typedef struct sharpener {
    zs_sharpener base;
    zs_pass *pass;
} sharpener;

static const struct {
    zs_fixed_kernel kernel;
    unsigned threads; // For each item.
} launches[ZS_SHARP_PASSES] = {
    [ZS_PASS_SCREEN] = {ZS_KERNEL_SHARP_SCREEN, 8},
    [ZS_PASS_SETTLE] = {ZS_KERNEL_SHARP_PROJECT, ZS_WARP},
    [ZS_PASS_SEARCH] = {ZS_KERNEL_SHARP_SEARCH, ZS_WARP},
    [ZS_PASS_FEATURES] = {ZS_KERNEL_SHARP_FEATURES, 2},
    [ZS_PASS_FANS] = {ZS_KERNEL_SHARP_FANS, 1},
    [ZS_PASS_MARK] = {ZS_KERNEL_SHARP_MARK, ZS_WARP},
    [ZS_PASS_DRAFT] = {ZS_KERNEL_SHARP_DRAFT, 1},
    [ZS_PASS_MEND] = {ZS_KERNEL_SHARP_REPAIR, 4},
    [ZS_PASS_RESTORE] = {ZS_KERNEL_SHARP_RESTORE, 1},
    [ZS_PASS_CLOSE] = {ZS_KERNEL_SHARP_CLOSE, 1},
};

bool zs_request_sharpening(zs_pass *pass, const zs_mesh_options *options) {
    int end = options->sharp ? ZS_SHARP_PASSES : (options->projected ? ZS_PASS_SETTLE + 1 : 0);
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

static void *reserve(zs_sharpener *self, enum zs_sharp_block block, size_t size, size_t kept) {
    static const enum zs_cuda_buffer own[ZS_SHARP_BLOCKS] = {
        ZS_BUFFER_POSITIONS,     ZS_BUFFER_NORMALS,    ZS_BUFFER_INDICES,    ZS_BUFFER_SHARP_BRICKS,
        ZS_BUFFER_SHARP_PATCHES, ZS_BUFFER_SHARP_ZONE, ZS_BUFFER_SHARP_DRAFT};
    return zs_cuda_extend(cuda_of(self), own[block], size, kept);
}

static bool clear(zs_sharpener *self, void *bytes, size_t size) {
    zs_cuda *cuda = cuda_of(self);
    return size == 0 || ZS_CUDA(cuda, "clear memory", fill(bytes, 0, size, cuda->streams[0]));
}

static bool run(zs_sharpener *self, enum zs_sharp_pass pass, uint64_t expected) {
    zs_fixed_kernel kernel = launches[pass].kernel;
    bool reads_field = zs_fixed_kernels[kernel].runs == ZS_RUNS_FIELD;
    unsigned threads = pass == ZS_PASS_MEND ? ZS_SUBGROUP_BLOCK_THREADS : ZS_THREADS;
    zs_launch launch = {((sharpener *)self)->pass->kernels[kernel],
                        threads,
                        (expected * launches[pass].threads + threads - 1) / threads,
                        reads_field ? self->work.code.register_count * sizeof(zs_dual) : 0,
                        .together = pass == ZS_PASS_MEND,
                        .parameters = {&self->work}};
    return zs_cuda_launch(cuda_of(self), &launch);
}

static bool rank(zs_sharpener *self, enum zs_selection_name name) {
    zs_launch launch = {((sharpener *)self)->pass->kernels[ZS_KERNEL_SHARP_RANK], ZS_SCAN_THREADS,
                        self->work.selections[name].word_count / ZS_SCAN_TILE + 1,
                        .parameters = {&self->work.selections[name], &self->work.counters, &name}};
    return zs_cuda_launch(cuda_of(self), &launch);
}

static const zs_sharp_counters *count(zs_sharpener *self) {
    zs_cuda *cuda = cuda_of(self);
    size_t size = sizeof *cuda->sharp_counters;
    bool ok =
        (cuda->sharp_counters ||
         ZS_CUDA(cuda, "pin memory", allocate_pinned((void **)&cuda->sharp_counters, size))) &&
        zs_cuda_copy(cuda, cuda->sharp_counters, self->work.counters, size) &&
        zs_cuda_finish(cuda) &&
        zs_progress_report(self->job->options.progress, "sharpening", 0, cuda->error);
    return ok ? cuda->sharp_counters : NULL;
}

bool zs_cuda_sharpen(zs_pass *pass, zs_mesh_job *job) {
    static const zs_sharpener_methods methods = {reserve, clear, run, rank, count};
    zs_cuda *cuda = pass->cuda;
    zs_sharpening work = {.code = pass->pipeline.code,
                          .map = pass->pipeline.map,
                          .surfaces = pass->pipeline.surfaces,
                          .counts = pass->pipeline.counts,
                          .patch_room = cuda->patch_room};
    sharpener state = {{&methods, job, cuda->error, work}, pass};
    bool ok = zs_sharpen(&state.base);
    cuda->patch_room = state.base.work.patch_room;
    return ok;
}
