// Makes the mesh, checks it, and hands it to the back end.
#include "runtime/host/remesh/remesh.h"

#include "runtime/host/remesh/slabs.h"
#include "runtime/host/remesh/steps.h"
#include "runtime/kernels/decimate/samples.h"

// More would hardly be quicker, and a smaller GPU could not take it.
static const size_t MOST_SLAB_BYTES = (size_t)12 << 30;

enum {
    // Slabs get a part of what is free, since the joined result needs room too. Each attempt that
    // still runs out halves that.
    ROOM_SHARES = 2,
    MOST_ATTEMPTS = 4,
};

// Makes it the back end's mesh.
static zs_mesh hand_over(zs_runner *runner, bool has_normals) {
    zs_remeshing *work = &runner->work;
    zs_indexed_mesh mesh = {0};
    zs_pack_mesh(runner, &mesh, ZS_BLOCK_POSITIONS, ZS_BLOCK_INDICES, ZS_REMESH_BLOCKS);
    if (has_normals) {
        mesh.normals = work->indexed.normals =
            zs_reserve(runner, ZS_BLOCK_NORMALS, mesh.vertex_count, sizeof(zs_xyz), 0);
        zs_run(runner, ZS_REMESH_PACK_NORMAL, work->mesh.vertex_count);
    }
    return (zs_mesh){.positions = (float *)mesh.positions,
                     .normals = (float *)mesh.normals,
                     .indices = mesh.indices,
                     .vertex_count = mesh.vertex_count,
                     .triangle_count = mesh.triangle_count};
}

static zs_remesh_summary summarise(zs_runner *runner, const zs_slabs *slabs, const zs_mesh *mesh) {
    zs_remesh_counters counters = zs_read_counters(runner);
    return (zs_remesh_summary){
        .vertices = mesh->vertex_count,
        .triangles = mesh->triangle_count,
        .small_components = counters.small_components,
        .slabs = slabs->count,
        .clipped = slabs->clipped,
        .deviation = fmaxf(zs_key_distance(counters.missed), zs_key_distance(counters.farthest)),
        .farthest = {counters.place.x, counters.place.y, counters.place.z},
        .working_bytes = runner->most_bytes,
        .mesh_ms = slabs->mesh_ms};
}

static bool remesh_in_slabs(zs_field *field, const zs_grid *grid, const zs_remesh_options *options,
                            size_t slab_bytes, zs_remesh_summary *made, zs_error *error) {
    zs_slabs slabs = {zs_grid_for_contour(grid), .most_bytes = slab_bytes,
                      .most_tetrahedra = options->most_tetrahedra};
    zs_runner opened;
    zs_runner *runner = &opened;
    zs_remeshing *work = &runner->work;
    zs_backend *backend = field->backend;
    backend->mesh = (zs_mesh){0};
    zs_runner_open(runner, field, grid, options->progress, error);
    // Edits that aim below float32's own spacing would never end.
    work->tolerance =
        (float)fmin(fmax(options->tolerance, 4.0 * work->surface.rounding), 1e4 * grid->cell);
    work->edge = (float)options->edge;
    work->seeks_detail = options->seeks_detail;

    zs_simplify_slabs(runner, &slabs);
    zs_mesh mesh = {0};
    if (slabs.joined.triangle_count > 0) {
        zs_finish_slabs(runner, &slabs);
        mesh = hand_over(runner, options->normals);
    }
    *made = summarise(runner, &slabs, &mesh);
    backend->mesh = mesh;
    return zs_runner_close(runner);
}

// Slabs shape the mesh, so a card's free memory sizes them only once the usual ones have failed.
static bool remesh_in_room(zs_field *field, const zs_grid *grid, const zs_remesh_options *options,
                           zs_remesh_summary *made, zs_error *error) {
    zs_backend *backend = field->backend;
    size_t limit = options->memory_limit;
    size_t slab_bytes = limit && limit / 2 < MOST_SLAB_BYTES ? limit / 2 : MOST_SLAB_BYTES;
    for (int attempt = 1;; attempt++) {
        zs_error cause = {0};
        if (remesh_in_slabs(field, grid, options, slab_bytes, made, &cause)) {
            return true;
        }
        bool may_fit = cause.status == ZS_OUT_OF_MEMORY && backend->methods->make_room;
        size_t share = may_fit ? backend->methods->make_room(backend) / ROOM_SHARES : 0;
        slab_bytes = share < slab_bytes / 2 ? share : slab_bytes / 2;
        if (slab_bytes == 0 || attempt == MOST_ATTEMPTS) {
            zs_error_set(error, cause.status, "%s", cause.message);
            return false;
        }
    }
}

bool zs_field_remesh(zs_field *field, const zs_grid *grid, const zs_remesh_options *options,
                     zs_remesh_summary *summary, zs_error *error) {
    if (!(options->tolerance > 0 && isfinite(options->tolerance) && options->edge >= 0 &&
          isfinite(options->edge))) {
        return zs_fail(error, "the tolerance and the edge length must be positive numbers");
    }
    zs_backend *backend = field->backend;
    zs_remesh_summary made;
    double start = zs_milliseconds();
    bool ok = remesh_in_room(field, grid, options, &made, error) &&
              (!options->target.reserve || zs_copy_to_target(backend, options->target, error));
    backend->mesh = ok && !options->target.reserve ? backend->mesh : (zs_mesh){0};
    made.finish_ms = zs_milliseconds() - start - made.mesh_ms;
    if (ok && summary) {
        *summary = made;
    }
    return ok;
}
