// Drives kernels/halfedge/.
#include "runtime/host/remesh/steps.h"

void zs_load_mesh(zs_runner *runner) {
    zs_remeshing *work = &runner->work;
    size_t vertices = work->indexed.vertex_count;
    size_t triangles = work->indexed.triangle_count;
    work->mesh = (zs_halfedge_mesh){
        zs_reserve(runner, ZS_BLOCK_VERTICES, vertices, sizeof(zs_vertex), 0),
        zs_reserve(runner, ZS_BLOCK_TRIANGLES, triangles, sizeof(zs_triangle), 0),
        (unsigned)vertices, (unsigned)triangles};
    work->editing = (zs_editing){0};
    zs_reserve_flags(runner, 4 * triangles);
    ZS_CLEAR_COUNTER(runner, open_edges);
    zs_run(runner, ZS_REMESH_LOAD_VERTEX, vertices);
    zs_run(runner, ZS_REMESH_LOAD_TRIANGLE, triangles);
    zs_run(runner, ZS_REMESH_PAIR_HALF_EDGES, vertices);
}

void zs_pack_mesh(zs_runner *runner, zs_indexed_mesh *to, zs_remesh_block positions,
                  zs_remesh_block indices, zs_remesh_block quadrics) {
    zs_remeshing *work = &runner->work;
    const zs_halfedge_mesh *mesh = &work->mesh;
    work->numbers = zs_reserve(runner, ZS_BLOCK_NUMBERS, mesh->vertex_count, sizeof(unsigned), 0);
    zs_reserve_flags(runner, (size_t)mesh->vertex_count + mesh->triangle_count);
    zs_run(runner, ZS_REMESH_FLAG_NEW_VERTEX, mesh->vertex_count);
    size_t vertices = to->vertex_count + zs_count_flags(runner, mesh->vertex_count);
    to->positions = zs_reserve(runner, positions, vertices, sizeof(zs_xyz), to->vertex_count);
    if (quadrics != ZS_REMESH_BLOCKS) {
        to->quadrics = zs_reserve(runner, quadrics, vertices, sizeof(zs_quadric), to->vertex_count);
    }
    work->indexed = *to;
    zs_run(runner, ZS_REMESH_PACK_VERTEX, mesh->vertex_count);

    zs_run(runner, ZS_REMESH_FLAG_TRIANGLE, mesh->triangle_count);
    size_t triangles = to->triangle_count + zs_count_flags(runner, mesh->triangle_count);
    to->indices = zs_reserve(runner, indices, triangles, sizeof(unsigned[3]), to->triangle_count);
    work->indexed = *to;
    zs_run(runner, ZS_REMESH_PACK_TRIANGLE, mesh->triangle_count);

    to->vertex_count = (unsigned)vertices;
    to->triangle_count = (unsigned)triangles;
    work->indexed = *to;
}

void zs_drop_small_components(zs_runner *runner) {
    zs_remeshing *work = &runner->work;
    size_t vertices = work->mesh.vertex_count;
    size_t triangles = work->mesh.triangle_count;
    work->numbers = zs_reserve(runner, ZS_BLOCK_NUMBERS, vertices, sizeof(unsigned), 0);
    work->volumes = zs_reserve(runner, ZS_BLOCK_EDITS, vertices, sizeof(zs_u64[2]), 0);
    zs_run(runner, ZS_REMESH_BEGIN_COMPONENT, vertices);
    zs_run(runner, ZS_REMESH_JOIN_COMPONENTS, triangles);
    zs_run(runner, ZS_REMESH_WEIGH_COMPONENT, triangles);
    zs_run(runner, ZS_REMESH_FIND_ATTACHMENT, work->seeks_detail ? vertices : 0);
    zs_run(runner, ZS_REMESH_DROP_SMALL_TRIANGLE, triangles);
    zs_run(runner, ZS_REMESH_DROP_SMALL_VERTEX, vertices);
    zs_run(runner, ZS_REMESH_HAND_ON_SAMPLES, triangles);
}
