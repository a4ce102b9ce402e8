// The CPU back end's state, and the steps that its files share. Its results have the same bytes for
// any number of threads and any instruction set, and they are those of the GPU.
#ifndef ZEROSET_CPU_CPU_H
#define ZEROSET_CPU_CPU_H

#include "engine/base/parallel.h"
#include "runtime/cpu/kernels.h"
#include "runtime/host/backend.h"
#include "runtime/host/cases.h"
#include "runtime/host/memory.h"

typedef ZS_ARRAY(zs_region) zs_regions;

// One thread's own memory. Aligned so that two never share a cache line.
typedef struct zs_cpu_worker {
    _Alignas(64) zs_block scratch;
    float *registers; // For batches: ZS_BATCH floats each. In `scratch`, as is the pruner's memory.
    zs_pruner pruner;
    zs_arena arena;               // Tapes and records.
    zs_arena arena_before_points; // To go back to, once a batch of points is done.
    zs_regions found;
    bool clipped;
    float steepest;
} zs_cpu_worker;

enum {
    ZS_CPU_MASK = ZS_SHARED_BLOCKS,
    ZS_CPU_RANKS,
    ZS_CPU_BRICKS,
    ZS_CPU_BANDED_BRICKS,
    ZS_CPU_COVER,
    ZS_CPU_SURFACES,
    ZS_CPU_COUNTS,
    ZS_CPU_BLOCK_COUNT
};

typedef struct zs_cpu {
    zs_backend base;
    const zs_cpu_kernels *kernels;
    zs_cell_case cases[ZS_CELL_PATTERNS];
    zs_budget budget;
    zs_block blocks[ZS_CPU_BLOCK_COUNT];
    zs_cpu_worker *workers; // One for each thread.
} zs_cpu;

// A loop over items, in steps of several, that reports progress and can be cancelled.
typedef struct zs_cpu_loop {
    zs_cpu *cpu;
    const zs_code *code; // Workers come ready to run it, unless it is NULL.
    size_t count;
    size_t step;
    zs_cpu_visitor *visit;
    void *context;
    const zs_progress *progress;
    const char *stage;
} zs_cpu_loop;

bool zs_cpu_run(const zs_cpu_loop *loop, zs_error *error);

// Reports that the budget or the system refused memory.
bool zs_cpu_fail_memory(const zs_cpu *cpu, zs_error *error);

// Gives back all working memory.
void zs_cpu_shed(zs_cpu *cpu);

// After `bound`: the tape without what that found dead, in the worker's arena. False when memory
// runs out.
bool zs_cpu_shorten(zs_cpu *cpu, zs_cpu_worker *worker, const zs_code *code, zs_tape *tape);

// Finds the bricks that the surface may cross, each with its tape. They last until the next call.
// `covers` is for a caller that will read the field off those bricks too.
bool zs_cpu_cull(zs_field *field, const zs_brick_grid *grid, bool covers,
                 const zs_progress *progress, zs_brick_map *map, size_t *count, zs_error *error);

bool zs_cpu_mesh(zs_mesh_job *job, zs_error *error);

// Sharpens or projects the mesh that was just made from these bricks.
bool zs_cpu_sharpen(zs_mesh_job *job, const zs_sampled_bricks *bricks, zs_error *error);

extern const struct zs_runner_methods zs_cpu_runner;
extern const struct zs_picture_methods zs_cpu_pictures;

bool zs_cpu_evaluate(zs_field *field, const zs_point_batch *batch, zs_error *error);

#endif
