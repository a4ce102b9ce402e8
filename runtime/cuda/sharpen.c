// Queues the passes of sharp/. As in meshing, no kernel waits for the host: the mesh is changed
// only once the draft is known to fit, and otherwise the host finds more room and starts again.
#include "common/sharpening.h"
#include "cuda/passes.h"
#include "sharp/restore.h"
#include "zeroset/arithmetic/dual.h"

// What a patch usually brings to the draft.
enum {
    VERTICES_FOR_PATCH = 6,
    TRIANGLES_FOR_PATCH = 10,
};

typedef struct sharpener {
    zs_pass *pass;
    zs_sharpening work;
    size_t zeroed_bytes;
} sharpener;

bool zs_request_sharpening(zs_pass *pass, const zs_mesh_options *options) {
    static const zs_fixed_kernel settling[] = {ZS_KERNEL_SHARP_SCREEN, ZS_KERNEL_SHARP_SETTLE};
    static const zs_fixed_kernel rest[] = {ZS_KERNEL_SHARP_SEARCH,   ZS_KERNEL_SHARP_MARK,
                                           ZS_KERNEL_SHARP_FEATURES, ZS_KERNEL_SHARP_RANK,
                                           ZS_KERNEL_SHARP_DRAFT,    ZS_KERNEL_SHARP_LINK,
                                           ZS_KERNEL_SHARP_MEND,     ZS_KERNEL_SHARP_SUM,
                                           ZS_KERNEL_SHARP_RESTORE,  ZS_KERNEL_SHARP_CLOSE};
    return !zs_is_refined(options) ||
           (zs_request_kernels(pass, settling, ZS_COUNT_OF(settling)) &&
            (!options->sharp || zs_request_kernels(pass, rest, ZS_COUNT_OF(rest))));
}

static void lay_out(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest) {
    zs_lay_out_search(work, zeroed, rest);
    zs_lay_out_patches(work, zeroed, rest);
    zs_lay_out_draft(work, zeroed, rest);
}

static bool reserve(sharpener *state) {
    zs_cuda *cuda = state->pass->cuda;
    zs_sharpening *work = &state->work;
    zs_layout zeroed = {0};
    zs_layout rest = {0};
    lay_out(work, &zeroed, &rest);
    state->zeroed_bytes = zeroed.size;
    char *bytes = zs_cuda_reserve(cuda, ZS_BUFFER_SHARP, zeroed.size + rest.size);
    if (!bytes) {
        return false;
    }
    lay_out(work, &(zs_layout){bytes, 0}, &(zs_layout){bytes + zeroed.size, 0});
    size_t vertex_bytes = ((size_t)work->vertex_count + work->patch_room) * sizeof(float[3]);
    size_t triangles = work->triangle_count + 2 * (size_t)work->patch_room;
    work->positions = zs_cuda_extend(cuda, ZS_BUFFER_POSITIONS, vertex_bytes);
    work->normals = zs_cuda_extend(cuda, ZS_BUFFER_NORMALS, vertex_bytes);
    work->indices = zs_cuda_extend(cuda, ZS_BUFFER_INDICES, triangles * sizeof(unsigned[3]));
    return work->positions && work->normals && work->indices;
}

static bool queue(sharpener *state, zs_fixed_kernel kernel, unsigned block_size, uint64_t threads) {
    bool reads_field = zs_fixed_kernels[kernel].runs == ZS_RUNS_FIELD;
    zs_launch launch = {state->pass->kernels[kernel],
                        block_size,
                        (threads + block_size - 1) / block_size,
                        reads_field ? state->work.code.register_count * sizeof(zs_dual) : 0,
                        .together = kernel == ZS_KERNEL_SHARP_MEND,
                        .parameters = {&state->work}};
    return zs_cuda_launch(state->pass->cuda, &launch);
}

static bool queue_sums(sharpener *state, zs_fixed_kernel kernel, uint64_t items) {
    return queue(state, kernel, ZS_SCAN_THREADS, (items / ZS_SCAN_TILE + 1) * ZS_SCAN_THREADS);
}

static bool queue_settling(sharpener *state) {
    zs_cuda *cuda = state->pass->cuda;
    const zs_sharpening *work = &state->work;
    return ZS_CUDA(cuda, "clear memory",
                   fill(work->counters, 0, state->zeroed_bytes, cuda->streams[0])) &&
           queue(state, ZS_KERNEL_SHARP_SCREEN, ZS_THREADS, work->brick_count) &&
           queue(state, ZS_KERNEL_SHARP_SETTLE, ZS_THREADS, (uint64_t)work->brick_count * ZS_WARP);
}

static bool queue_editing(sharpener *state) {
    const zs_sharpening *work = &state->work;
    uint64_t teams = (uint64_t)work->brick_count * ZS_WARP;
    uint64_t triangles = work->triangle_room;
    return queue(state, ZS_KERNEL_SHARP_SEARCH, ZS_THREADS, teams) &&
           queue(state, ZS_KERNEL_SHARP_MARK, ZS_THREADS, teams) &&
           queue(state, ZS_KERNEL_SHARP_FEATURES, ZS_THREADS, work->patch_room) &&
           queue_sums(state, ZS_KERNEL_SHARP_RANK, work->mask_starts[ZS_RANKED_MASKS]) &&
           queue(state, ZS_KERNEL_SHARP_DRAFT, ZS_THREADS, 3 * triangles) &&
           queue(state, ZS_KERNEL_SHARP_LINK, ZS_THREADS, work->vertex_room) &&
           queue(state, ZS_KERNEL_SHARP_MEND, ZS_MOST_THREADS, triangles) &&
           queue_sums(state, ZS_KERNEL_SHARP_SUM, triangles) &&
           queue(state, ZS_KERNEL_SHARP_RESTORE, ZS_THREADS, triangles);
}

static bool read_counters(sharpener *state) {
    zs_cuda *cuda = state->pass->cuda;
    return (cuda->sharp_counters ||
            ZS_CUDA(cuda, "pin memory",
                    allocate_pinned((void **)&cuda->sharp_counters, sizeof(zs_sharp_counters)))) &&
           zs_cuda_copy(cuda, cuda->sharp_counters, state->work.counters,
                        sizeof(zs_sharp_counters)) &&
           zs_cuda_finish(cuda);
}

// True if there was too little.
static bool raise_room(unsigned *room, uint64_t wanted) {
    bool is_short = wanted > *room;
    *room = is_short ? (unsigned)(wanted + wanted / 8) : *room;
    return is_short;
}

static bool make_room_for_patches(zs_sharp_room *room, uint64_t patches) {
    bool is_short = raise_room(&room->patches, patches);
    if (is_short) {
        raise_room(&room->vertices, VERTICES_FOR_PATCH * patches);
        raise_room(&room->triangles, TRIANGLES_FOR_PATCH * patches);
    }
    return is_short;
}

// True if the counters ask for more than there was.
static bool grow_room(zs_sharp_room *room, const zs_sharp_counters *counters) {
    bool grew = raise_room(&room->vertices, zs_draft_vertices(counters->zone));
    grew |= raise_room(&room->triangles, zs_draft_triangles(counters->zone));
    return make_room_for_patches(room, counters->patches) || grew;
}

// Holes are seldom left, so closing them is not queued ahead.
static bool run_round(sharpener *state, bool sharp, bool *grew) {
    zs_cuda *cuda = state->pass->cuda;
    const zs_sharpening *work = &state->work;
    if (!queue_settling(state) || (sharp && !queue_editing(state)) || !read_counters(state)) {
        return false;
    }
    const zs_sharp_counters *counters = cuda->sharp_counters;
    zs_zone_size most = {counters->zone.vertices, counters->zone.triangles, counters->patches};
    if (!zs_check_zone_size(work, most, cuda->error)) {
        return false;
    }
    *grew = grow_room(&cuda->sharp_room, counters);
    return *grew || !sharp || counters->vertices >= work->vertex_count ||
           (queue(state, ZS_KERNEL_SHARP_CLOSE, ZS_THREADS, work->triangle_count) &&
            zs_cuda_finish(cuda));
}

bool zs_cuda_sharpen(zs_pass *pass, zs_mesh_job *job) {
    zs_cuda *cuda = pass->cuda;
    sharpener state = {pass, zs_begin_sharpening(job, &cuda->base.mesh), 0};
    zs_sharpening *work = &state.work;
    work->code = pass->pipeline.code;
    work->map = pass->pipeline.map;
    work->cases = pass->pipeline.cases;
    work->surfaces = pass->pipeline.surfaces;
    work->counts = pass->pipeline.counts;
    // Under a limit, a guess must not be what breaks it.
    if (job->options.sharp && !cuda->memory_limit) {
        make_room_for_patches(&cuda->sharp_room, zs_usual_features(work->vertex_count));
    }
    double milliseconds = 0;
    for (bool grew = true; grew;) {
        work->patch_room = cuda->sharp_room.patches;
        work->vertex_room = cuda->sharp_room.vertices;
        work->triangle_room = cuda->sharp_room.triangles;
        if (!zs_progress_report(pass->progress, "sharpening", 0, cuda->error) || !reserve(&state)) {
            return false;
        }
        double start = zs_milliseconds();
        if (!run_round(&state, job->options.sharp, &grew)) {
            return false;
        }
        milliseconds = zs_milliseconds() - start;
    }
    job->summary.mesh_ms += milliseconds;
    return zs_end_sharpening(work, cuda->sharp_counters, job, &cuda->base.mesh, cuda->error);
}
