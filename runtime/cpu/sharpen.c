// Runs the passes of sharp/ on the CPU, finding room for each once the last has been counted.
#include <stdlib.h>

#include "common/sharpening.h"
#include "cpu/cpu.h"
#include "cpu/sharp_kernels.h"
#include "sharp/fans.h"
#include "sharp/patches.h"
#include "sharp/restore.h"

enum {
    BRICKS_IN_STEP = 32,
    ITEMS_IN_STEP = 1024,
};

typedef struct sharpener {
    zs_cpu *cpu;
    zs_sharpening work;
    const zs_progress *progress;
    zs_error *error;
    // The pass that is running is one of these.
    zs_reading_pass *reading_pass;
    void (*pass)(const zs_sharpening *work, unsigned item);
} sharpener;

static bool visit_items(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    const sharpener *state = context;
    for (unsigned item = (unsigned)begin; item < end; item++) {
        if (state->pass) {
            state->pass(&state->work, item);
        } else {
            state->reading_pass(&state->work, item, (zs_dual *)worker->registers);
        }
    }
    return true;
}

static bool run(sharpener *state, void (*pass)(const zs_sharpening *, unsigned), size_t count,
                size_t step) {
    zs_cpu_loop loop = {state->cpu, &state->work.code, count,       step, visit_items,
                        state,      state->progress,   "sharpening"};
    state->pass = pass;
    return zs_cpu_run(&loop, state->error);
}

static bool run_reading(sharpener *state, zs_reading_pass *pass, size_t count) {
    state->reading_pass = pass;
    return run(state, NULL, count, BRICKS_IN_STEP);
}

// Zeroes all of it, which leaves the sums by tile at 0 for good.
static bool reserve(sharpener *state, enum zs_cpu_block block, zs_sharp_layout *lay_out) {
    zs_cpu *cpu = state->cpu;
    zs_layout layout = {0};
    lay_out(&state->work, &layout, &layout);
    char *bytes = zs_block_reserve(&cpu->blocks[block], layout.size, &cpu->budget);
    if (!bytes) {
        return zs_cpu_fail_memory(cpu, state->error);
    }
    layout = (zs_layout){.base = memset(bytes, 0, layout.size)};
    lay_out(&state->work, &layout, &layout);
    return true;
}

static void *extend(sharpener *state, enum zs_cpu_block block, size_t triples) {
    zs_cpu *cpu = state->cpu;
    return zs_block_extend(&cpu->blocks[block], triples * sizeof(float[3]), &cpu->budget);
}

static bool make_room_in_mesh(sharpener *state, size_t features) {
    zs_sharpening *work = &state->work;
    work->positions = extend(state, ZS_CPU_POSITIONS, work->vertex_count + features);
    work->normals = extend(state, ZS_CPU_NORMALS, work->vertex_count + features);
    work->indices = extend(state, ZS_CPU_INDICES, work->triangle_count + 2 * features);
    return (work->positions && work->normals && work->indices) ||
           zs_cpu_fail_memory(state->cpu, state->error);
}

static bool settle(sharpener *state) {
    const zs_sharp_kernels *kernels = state->cpu->kernels->sharp;
    const zs_sharpening *work = &state->work;
    return make_room_in_mesh(state, zs_usual_features(work->vertex_count)) &&
           reserve(state, ZS_CPU_SEARCH, zs_lay_out_search) &&
           run_reading(state, kernels->screen, work->brick_count) &&
           run_reading(state, kernels->settle, work->counters->bricks[ZS_SUSPECT_BRICKS]);
}

// A search that ran out of room has counted what it needs, and can be made again.
static bool find_patches(sharpener *state) {
    zs_sharpening *work = &state->work;
    zs_sharp_counters *counters = work->counters;
    counters->patches = (unsigned)zs_usual_features(work->vertex_count);
    bool ok = true;
    while (ok && counters->patches > work->patch_room) {
        work->patch_room = counters->patches;
        counters->patches = 0;
        ok = reserve(state, ZS_CPU_PATCHES, zs_lay_out_patches) &&
             run(state, zs_search_brick, counters->bricks[ZS_SEARCHED_BRICKS], BRICKS_IN_STEP);
    }
    return ok && run(state, zs_mark_zone, counters->bricks[ZS_ZONE_BRICKS], BRICKS_IN_STEP) &&
           run_reading(state, state->cpu->kernels->sharp->feature, counters->patches);
}

static bool make_draft(sharpener *state) {
    zs_sharpening *work = &state->work;
    zs_u64 sum = 0;
    for (size_t word = 0; word < work->mask_starts[ZS_RANKED_MASKS]; word++) {
        work->ranks.within_tile[word] = sum;
        sum += zs_count_bits(work->masks[word]);
    }
    zs_zone_size zone = work->counters->zone = zs_measure_zone(work);
    work->vertex_room = zs_draft_vertices(zone);
    work->triangle_room = zs_draft_triangles(zone);
    return zs_check_zone_size(work, zone, state->error) &&
           reserve(state, ZS_CPU_DRAFT, zs_lay_out_draft) &&
           run(state, zs_draft_item, zs_drafting_items(work, zone), ITEMS_IN_STEP);
}

static bool mend(sharpener *state) {
    zs_host_mender host = {zs_zone_mender(&state->work), state->cpu->base.threads};
    zs_host_link(&host);
    zs_host_drop_crumbs(&host);
    zs_host_unfold_creases(&host);
    return zs_host_separate_vertices(&host, state->error);
}

static bool restore(sharpener *state) {
    zs_sharpening *work = &state->work;
    zs_zone_size zone = work->counters->zone;
    zs_u64 sum = 0;
    for (unsigned item = 0; item < zs_change_items(zone); item++) {
        work->changes.within_tile[item] = sum;
        sum += zs_draft_changes(work, zone, item);
    }
    return make_room_in_mesh(state, zone.features) &&
           run(state, zs_restore_item, zs_change_items(zone), ITEMS_IN_STEP) &&
           run(state, zs_close_holes, zs_closing_items(work), ITEMS_IN_STEP);
}

bool zs_cpu_sharpen(zs_mesh_job *job, const zs_sampled_bricks *bricks, zs_error *error) {
    zs_cpu *cpu = (zs_cpu *)job->field->backend;
    sharpener state = {cpu, zs_begin_sharpening(job, &cpu->base.mesh), job->options.progress,
                       .error = error};
    zs_sharpening *work = &state.work;
    work->code = zs_code_of(job->field->program);
    work->map = bricks->map;
    work->cases = bricks->cases;
    work->surfaces = bricks->surfaces;
    work->counts = (zs_sums){bricks->counts_before,
                             calloc(work->brick_count / ZS_SCAN_TILE + 1, sizeof(zs_u64))};
    double start = zs_milliseconds();
    bool ok = (work->counts.before_tile || zs_fail_memory(error)) && settle(&state) &&
              (!job->options.sharp ||
               (find_patches(&state) && make_draft(&state) && mend(&state) && restore(&state))) &&
              zs_end_sharpening(work, work->counters, job, &cpu->base.mesh, error);
    job->summary.mesh_ms += zs_milliseconds() - start;
    free(work->counts.before_tile);
    return ok;
}
