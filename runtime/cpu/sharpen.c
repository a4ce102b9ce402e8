// Runs the passes of kernels/sharpen/ on the CPU.
#include <stdlib.h>

#include "runtime/cpu/cpu.h"
#include "runtime/host/sharpening.h"

enum {
    // Enough that a step outlasts taking it, even in the passes with the least to do.
    ITEMS_IN_STEP = 256
};

static bool run(zs_sharpener *self, uint64_t expected) {
    (void)expected;
    if (self->pass == ZS_PASS_REPAIR) {
        zs_repair_on_host(self->work.repair, NAN);
        return true;
    }
    zs_cpu *cpu = (zs_cpu *)self->job->field->backend;
    size_t count = zs_pass_items(&self->work, self->pass);
    zs_cpu_loop loop = {
        cpu,  &self->work.surface.code,    count,       ITEMS_IN_STEP, cpu->kernels->sharpen,
        self, self->job->options.progress, "sharpening"};
    return zs_cpu_run(&loop, self->runner.error);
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

static bool count(zs_sharpener *self) {
    self->counted = *self->work.counters;
    return true;
}

bool zs_cpu_sharpen(zs_mesh_job *job, const zs_sampled_bricks *bricks, zs_error *error) {
    zs_u64 *zeros = calloc(job->summary.bricks / ZS_SCAN_TILE + 1, sizeof *zeros);
    zs_sharpening work = {{.code = zs_code_of(job->field->program),
                           .map = bricks->map,
                           .evaluate = ((const zs_cpu *)job->field->backend)->kernels->gradient},
                          .surfaces = bricks->surfaces,
                          .counts = {.within_tile = bricks->counts_before, .before_tile = zeros}};
    if (!isinf(bricks->band)) {
        work.surface.map.bricks = bricks->banded;
        work.surface.exact_map = &bricks->map;
        work.surface.band = bricks->band;
    }
    zs_sharpener self = {run, rank, count, job, .work = work};
    bool ok = zeros ? zs_sharpen(&self, error) : zs_fail_memory(error);
    free(zeros);
    return ok;
}
