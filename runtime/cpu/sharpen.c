// Runs the passes of kernels/sharpen/ on the CPU.
#include <stdlib.h>

#include "runtime/cpu/cpu.h"
#include "runtime/cpu/sharp_kernels.h"
#include "runtime/host/mending.h"
#include "runtime/host/sharpening.h"

enum {
    // Enough that a step outlasts taking it, even in the passes with the least to do.
    ITEMS_IN_STEP = 256
};

typedef struct sharpener {
    zs_sharpener base;
    zs_cpu *cpu;
    enum zs_sharp_pass pass; // The one that is running.
} sharpener;

static void *reserve(zs_sharpener *self, enum zs_sharp_block block, size_t size, size_t kept) {
    static const enum zs_cpu_block own[ZS_SHARP_BLOCKS] = {
        ZS_CPU_POSITIONS,     ZS_CPU_NORMALS,    ZS_CPU_INDICES,    ZS_CPU_SHARP_BRICKS,
        ZS_CPU_SHARP_PATCHES, ZS_CPU_SHARP_ZONE, ZS_CPU_SHARP_DRAFT};
    zs_cpu *cpu = ((sharpener *)self)->cpu;
    void *bytes = zs_block_extend(&cpu->blocks[own[block]], size, kept, &cpu->budget);
    if (!bytes) {
        zs_cpu_fail_memory(cpu, self->error);
    }
    return bytes;
}

static bool clear(zs_sharpener *self, void *bytes, size_t size) {
    (void)self;
    memset(bytes, 0, size);
    return true;
}

static bool visit_items(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    const sharpener *state = context;
    state->cpu->kernels->sharp->run(&state->base.work, state->pass, (unsigned)begin, (unsigned)end,
                                    (zs_dual *)worker->registers);
    return true;
}

static void mend(const sharpener *state) {
    zs_host_mender host = {state->base.work.mender, state->cpu->base.threads};
    zs_host_link(&host);
    zs_host_mend(&host);
}

static bool run(zs_sharpener *self, enum zs_sharp_pass pass, uint64_t expected) {
    (void)expected;
    sharpener *state = (sharpener *)self;
    if (pass == ZS_PASS_MEND) {
        mend(state);
        return true;
    }
    zs_cpu_loop loop = {state->cpu,
                        &self->work.code,
                        zs_pass_items(&self->work, pass),
                        ITEMS_IN_STEP,
                        visit_items,
                        state,
                        self->job->options.progress,
                        "sharpening"};
    state->pass = pass;
    return zs_cpu_run(&loop, self->error);
}

static bool rank(zs_sharpener *self, enum zs_selection_name name) {
    const zs_selection *selection = &self->work.selections[name];
    zs_u64 sum = 0;
    for (unsigned word = 0; word < selection->word_count; word++) {
        selection->ranks.before_tile[word / ZS_SCAN_TILE] = 0;
        selection->ranks.within_tile[word] = sum;
        sum += zs_selected_in_word(selection, word);
    }
    self->work.counters->selected[name] = sum;
    return true;
}

static const zs_sharp_counters *count(zs_sharpener *self) {
    return self->work.counters;
}

bool zs_cpu_sharpen(zs_mesh_job *job, const zs_sampled_bricks *bricks, zs_error *error) {
    static const zs_sharpener_methods methods = {reserve, clear, run, rank, count};
    zs_u64 *zeros = calloc(job->summary.bricks / ZS_SCAN_TILE + 1, sizeof *zeros);
    zs_sharpening work = {.code = zs_code_of(job->field->program),
                          .map = bricks->map,
                          .surfaces = bricks->surfaces,
                          .counts = {.within_tile = bricks->counts_before, .before_tile = zeros}};
    sharpener state = {{&methods, job, error, work}, .cpu = (zs_cpu *)job->field->backend};
    bool ok = zeros ? zs_sharpen(&state.base) : zs_fail_memory(error);
    free(zeros);
    return ok;
}
