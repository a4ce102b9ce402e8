// Meshes on the GPU: cull, sample and record each brick, sum the counts, emit.
#include "engine/model/arithmetic/dual.h"
#include "runtime/cuda/passes.h"

static bool prepare_kernels(zs_pass *pass, bool normals) {
    static const zs_fixed_kernel wanted[] = {ZS_KERNEL_INTERPRET, ZS_KERNEL_SUM_STAGES,
                                             ZS_KERNEL_LIST_JOBS, ZS_KERNEL_SUM_SURFACES,
                                             ZS_KERNEL_EMIT,      ZS_KERNEL_SHADE};
    // A mesh is usually checked or refined at points next, so those kernels compile meanwhile.
    if (!zs_request_culling(pass) || !zs_request_kernels(pass, wanted, ZS_COUNT_OF(wanted)) ||
        !zs_request_fixed(pass->field, ZS_KERNEL_POINT_VALUES, false) ||
        !zs_request_fixed(pass->field, ZS_KERNEL_SPREAD_VALUES, false)) {
        return false;
    }
    if (!normals) {
        pass->kernels[ZS_KERNEL_SHADE] = NULL;
    }
    // The scene's kernels start now, and may well be ready by the time that the others are.
    return zs_prepare_stages(pass) && zs_load_kernels(pass) &&
           (pass->compiled || zs_prepare_stages(pass));
}

// With a warp for each brick.
static bool queue_over_bricks(zs_pass *pass, zs_fixed_kernel kernel, size_t register_bytes) {
    return zs_queue_kernel(pass, kernel, ZS_THREADS,
                           pass->pipeline.capacity[ZS_POOL_BRICKS] * ZS_WARP,
                           pass->pipeline.code.register_count * register_bytes);
}

// Likewise, for a kernel that reads the field, which may take several launches. Windows would send
// them to the card as one, were they not waited for.
static bool queue_in_turns(zs_pass *pass, zs_fixed_kernel kernel, size_t register_bytes) {
    zs_turn *turn = &pass->pipeline.turn;
    bool ok = true;
    for (*turn = (zs_turn){0, zs_sampling_turns(pass)}; ok && turn->own < turn->count;
         turn->own++) {
        ok = (turn->own == 0 || zs_cuda_finish(pass->cuda)) &&
             queue_over_bricks(pass, kernel, register_bytes);
    }
    return ok;
}

static bool queue_counting(zs_pass *pass) {
    uint64_t tiles = pass->pipeline.capacity[ZS_POOL_BRICKS] / ZS_SCAN_TILE + 1;
    return zs_queue_culling(pass) &&
           (pass->compiled ? zs_queue_stages(pass)
                           : queue_in_turns(pass, ZS_KERNEL_INTERPRET, sizeof(float))) &&
           zs_queue_kernel(pass, ZS_KERNEL_SUM_SURFACES, ZS_SCAN_THREADS, tiles * ZS_SCAN_THREADS,
                           0);
}

static bool queue_meshing(zs_pass *pass) {
    return queue_counting(pass) && queue_over_bricks(pass, ZS_KERNEL_EMIT, 0);
}

// Empty if the field was too steep for the band.
static zs_mesh counted_mesh(const zs_cuda *cuda) {
    if (cuda->counters->steepest) {
        return (zs_mesh){0};
    }
    return (zs_mesh){.vertex_count = cuda->counters->used[ZS_POOL_VERTICES],
                     .triangle_count = cuda->counters->used[ZS_POOL_TRIANGLES]};
}

static bool run_timed(zs_pass *pass, zs_fixed_kernel kernel, size_t register_bytes,
                      double *milliseconds) {
    double start = zs_milliseconds();
    bool ok = (register_bytes ? queue_in_turns : queue_over_bricks)(pass, kernel, register_bytes) &&
              zs_cuda_finish(pass->cuda);
    *milliseconds += zs_milliseconds() - start;
    return ok;
}

// A caller's arrays can be asked for only once the counts are known.
static bool mesh_into_target(zs_pass *pass, zs_mesh_job *job, zs_mesh *mesh) {
    zs_pipeline *pipeline = &pass->pipeline;
    if (!zs_run_until_it_fits(pass, ZS_POOL_VERTICES, queue_counting, &job->summary.mesh_ms)) {
        return false;
    }
    *mesh = counted_mesh(pass->cuda);
    if (mesh->triangle_count == 0) {
        return true;
    }
    if (!zs_check_mesh_size(mesh->vertex_count, mesh->triangle_count, pass->cuda->error) ||
        !job->options.target.reserve(job->options.target.user, mesh, pass->cuda->error)) {
        return false;
    }
    pipeline->capacity[ZS_POOL_VERTICES] = mesh->vertex_count;
    pipeline->capacity[ZS_POOL_TRIANGLES] = mesh->triangle_count;
    pipeline->positions = mesh->positions;
    pipeline->indices = mesh->indices;
    return run_timed(pass, ZS_KERNEL_EMIT, 0, &job->summary.mesh_ms);
}

static bool mesh_into_pools(zs_pass *pass, zs_mesh_job *job, zs_mesh *mesh) {
    if (!zs_run_until_it_fits(pass, ZS_POOL_COUNT, queue_meshing, &job->summary.mesh_ms)) {
        return false;
    }
    *mesh = counted_mesh(pass->cuda);
    mesh->positions = pass->pipeline.positions;
    mesh->indices = pass->pipeline.indices;
    if (job->options.normals) {
        size_t size = pass->pipeline.capacity[ZS_POOL_VERTICES] * 3 * sizeof(float);
        mesh->normals = zs_cuda_reserve(pass->cuda, ZS_BLOCK_NORMALS, size);
    }
    return mesh->normals || !job->options.normals;
}

static bool make_mesh(zs_pass *pass, zs_mesh_job *job) {
    zs_cuda *cuda = pass->cuda;
    zs_mesh mesh = {0};
    if (!(job->options.target.reserve ? mesh_into_target : mesh_into_pools)(pass, job, &mesh)) {
        return false;
    }
    job->summary.bricks = cuda->counters->used[ZS_POOL_BRICKS];
    job->summary.clipped = cuda->counters->clipped;
    job->steepest = zs_bits_float(cuda->counters->steepest);
    cuda->base.mesh = mesh;
    pass->pipeline.normals = mesh.normals;
    return mesh.triangle_count == 0 ||
           (zs_prefer_printed(pass, mesh.vertex_count) &&
            (!job->options.normals ||
             run_timed(pass, ZS_KERNEL_SHADE, sizeof(zs_dual), &job->summary.normals_ms)) &&
            (!zs_is_refined(&job->options) || zs_cuda_sharpen(pass, job)));
}

// What earlier meshes left in one pool must not be what keeps this one from growing another.
static bool make_mesh_in_room(zs_pass *pass, zs_mesh_job *job, const zs_error *failure) {
    zs_cuda *cuda = pass->cuda;
    if (cuda->memory_limit && zs_cuda_working_bytes(&cuda->base) > cuda->memory_limit) {
        zs_cuda_shed(cuda);
    }
    bool inherits = zs_cuda_working_bytes(&cuda->base) > 0;
    bool ok = make_mesh(pass, job);
    if (!ok && inherits && failure->status == ZS_OUT_OF_MEMORY) {
        zs_cuda_shed(cuda);
        ok = make_mesh(pass, job);
    }
    if (!ok) {
        zs_cuda_shed(cuda);
    }
    return ok;
}

bool zs_cuda_mesh(zs_mesh_job *job, zs_error *error) {
    zs_field *field = job->field;
    const zs_cuda_field *state = field->state;
    zs_cuda *cuda = zs_cuda_of(field);
    zs_pass pass = {cuda, field, job->options.progress, .pipeline.grid = job->grid};
    zs_error failure = {0};
    cuda->memory_limit = job->options.memory_limit;
    bool ok = zs_cuda_enter(cuda, &failure) &&
              zs_cuda_leave(cuda, zs_request_sharpening(&pass, &job->options) &&
                                      prepare_kernels(&pass, job->options.normals) &&
                                      make_mesh_in_room(&pass, job, &failure));
    cuda->memory_limit = 0;
    field->info.last_ran =
        pass.compiled || state->edited ? ZS_EVALUATOR_COMPILED : ZS_EVALUATOR_INTERPRETED;
    if (!ok && error) {
        *error = failure;
    }
    return ok;
}
