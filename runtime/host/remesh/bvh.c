// Drives kernels/bvh/.
#include "runtime/kernels/bvh/bvh.h"

#include "runtime/host/layout.h"
#include "runtime/host/remesh/remesh.h"
#include "runtime/host/remesh/steps.h"
#include "runtime/kernels/bvh/sharpened.h"

static void lay_out(zs_bvh *bvh, zs_layout *layout) {
    size_t leaves = bvh->starts[1];
    bvh->boxes = zs_layout_add(layout, bvh->starts[bvh->level_count], sizeof *bvh->boxes);
    bvh->order = zs_layout_add(layout, leaves, sizeof(unsigned));
    bvh->keys = zs_layout_add(layout, leaves, sizeof(unsigned));
    bvh->spare_order = zs_layout_add(layout, leaves, sizeof(unsigned));
    bvh->spare_keys = zs_layout_add(layout, leaves, sizeof(unsigned));
}

static void sort_leaves(zs_runner *runner) {
    zs_bvh *bvh = &runner->work.bvh;
    size_t runs = zs_sort_runs(bvh);
    zs_run(runner, ZS_REMESH_FIND_MORTON_CODE, bvh->starts[1]);
    zs_reserve_flags(runner, runs << ZS_SORT_BITS);
    for (bvh->step = 0; bvh->step * ZS_SORT_BITS < ZS_MORTON_BITS; bvh->step++) {
        zs_run(runner, ZS_REMESH_COUNT_DIGITS, runs);
        zs_scan(runner, runs << ZS_SORT_BITS);
        zs_run(runner, ZS_REMESH_SCATTER_BY_DIGIT, runs);
        zs_bvh before = *bvh;
        bvh->order = before.spare_order;
        bvh->keys = before.spare_keys;
        bvh->spare_order = before.order;
        bvh->spare_keys = before.keys;
    }
}

// Over those of so many triangles that are flagged. With none, the root has no box to be found.
static void build(zs_runner *runner, size_t triangle_count) {
    zs_bvh *bvh = &runner->work.bvh;
    unsigned nodes = (unsigned)zs_count_flags(runner, triangle_count);
    bvh->starts[0] = 0;
    bvh->starts[1] = nodes;
    for (bvh->level_count = 1; nodes > 1; bvh->level_count++) {
        nodes = (nodes + ZS_BVH_WIDTH - 1) / ZS_BVH_WIDTH;
        bvh->starts[bvh->level_count + 1] = bvh->starts[bvh->level_count] + nodes;
    }
    zs_layout layout = {0};
    lay_out(bvh, &layout);
    layout = (zs_layout){.base = zs_reserve(runner, ZS_BLOCK_BVH, layout.size / 256, 256, 0)};
    lay_out(bvh, &layout);
    if (nodes == 0) {
        return;
    }
    runner->work.filter.list = bvh->order;
    zs_run(runner, ZS_REMESH_LIST_FLAGGED, triangle_count);
    sort_leaves(runner);
    for (bvh->step = 0; bvh->step < bvh->level_count; bvh->step++) {
        zs_run(runner, ZS_REMESH_BOUND_NODE, bvh->starts[bvh->step + 1] - bvh->starts[bvh->step]);
    }
}

void zs_build_bvh(zs_runner *runner) {
    zs_remeshing *work = &runner->work;
    size_t count = work->mesh.triangle_count;
    work->bvh = (zs_bvh){
        .positions = (const float *)work->mesh.vertices,
        .corners = (const unsigned *)work->mesh.triangles,
        .vertex_stride = sizeof(zs_vertex) / sizeof(float),
        .triangle_stride = sizeof(zs_triangle) / sizeof(unsigned),
        .leaves = zs_reserve(runner, ZS_BLOCK_LEAVES, count, sizeof(unsigned), 0),
        .sharers = zs_reserve(runner, ZS_BLOCK_SHARERS, count, sizeof(unsigned), 0),
    };
    zs_reserve_flags(runner, count);
    zs_run(runner, ZS_REMESH_FLAG_TRIANGLE, count);
    build(runner, count);
}

size_t zs_count_crossings(zs_runner *runner) {
    zs_build_bvh(runner);
    ZS_CLEAR_COUNTER(runner, crossings);
    zs_run(runner, ZS_REMESH_COUNT_CROSSING, runner->work.bvh.starts[1]);
    return zs_read_counters(runner).crossings;
}

static zs_mesh upload(zs_runner *runner, const zs_mesh *mesh) {
    zs_mesh copy = {.vertex_count = mesh->vertex_count, .triangle_count = mesh->triangle_count};
    copy.positions =
        zs_reserve(runner, ZS_BLOCK_JOINED_POSITIONS, mesh->vertex_count, sizeof(zs_xyz), 0);
    copy.indices =
        zs_reserve(runner, ZS_BLOCK_JOINED_INDICES, mesh->triangle_count, sizeof(unsigned[3]), 0);
    zs_copy(runner, copy.positions, mesh->positions, mesh->vertex_count * sizeof(zs_xyz));
    zs_copy(runner, copy.indices, mesh->indices, mesh->triangle_count * sizeof(unsigned[3]));
    return copy;
}

static void search_sharpened(zs_runner *runner, const zs_mesh *mesh, zs_crossings *crossings) {
    zs_remeshing *work = &runner->work;
    size_t count = mesh->triangle_count;
    work->indexed.triangle_count = (unsigned)count;
    work->bvh = (zs_bvh){mesh->positions, mesh->indices, .vertex_stride = 3, .triangle_stride = 3};
    size_t words = zs_cell_table_words((unsigned)count);
    work->numbers = zs_reserve(runner, ZS_BLOCK_NUMBERS, words, sizeof(unsigned), 0);
    zs_fill(runner, work->numbers, 0, words * sizeof(unsigned));
    zs_reserve_flags(runner, count);
    zs_run(runner, ZS_REMESH_MARK_SHARPENED, count);
    zs_run(runner, ZS_REMESH_FLAG_NEAR_SHARPENED, count);
    build(runner, count);
    zs_run(runner, ZS_REMESH_COUNT_CROSSING, work->bvh.starts[1]);
    zs_remesh_counters counters = zs_read_counters(runner);
    *crossings = (zs_crossings){0};
    if (counters.crossings > 0) {
        unsigned vertex = 0;
        zs_xyz place = {0};
        zs_copy(runner, &vertex, mesh->indices + 3 * ~counters.first_crossing, sizeof vertex);
        zs_copy(runner, &place, mesh->positions + 3 * (size_t)vertex, sizeof place);
        *crossings = (zs_crossings){counters.crossings, {place.x, place.y, place.z}};
    }
}

bool zs_field_find_crossings(zs_field *field, const zs_grid *grid, const zs_mesh *mesh,
                             const zs_progress *progress, zs_crossings *crossings,
                             zs_error *error) {
    zs_runner runner;
    zs_runner_open(&runner, field, grid, progress, error);
    zs_runner_report(&runner, "checking crossings", 0);
    zs_mesh resident = mesh ? upload(&runner, mesh) : field->backend->mesh;
    search_sharpened(&runner, &resident, crossings);
    return zs_runner_close(&runner);
}
