#include "common/sharpening.h"

#include "sharp/restore.h"

zs_sharpening zs_begin_sharpening(const zs_mesh_job *job, const zs_mesh *plain) {
    zs_sharpening work = {
        .lattice = job->lattice,
        .brick_count = (unsigned)job->summary.bricks,
        .vertex_count = (unsigned)plain->vertex_count,
        .triangle_count = (unsigned)plain->triangle_count,
        .settles_all = job->options.settled,
        .mender = {.draft.per_cell = 1 / job->lattice.cell, .margin = job->lattice.margin},
    };
    for (int mask = 0; mask < ZS_MASKS; mask++) {
        bool of_vertices = mask == ZS_ZONE_VERTICES || mask == ZS_CORE_VERTICES;
        unsigned items = of_vertices ? work.vertex_count : work.triangle_count;
        work.mask_starts[mask + 1] = work.mask_starts[mask] + items / 32 + 1;
    }
    return work;
}

void zs_lay_out_search(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest) {
    work->counters = zs_layout_add(zeroed, 1, sizeof *work->counters);
    work->mender.counters = work->counters ? &work->counters->mending : NULL;
    work->enlisted = zs_layout_add(zeroed, work->brick_count, sizeof *work->enlisted);
    work->masks = zs_layout_add(zeroed, work->mask_starts[ZS_MASKS], sizeof *work->masks);
    work->ranks = zs_layout_add_sums(rest, work->mask_starts[ZS_RANKED_MASKS]);
    work->screened = zs_layout_add(rest, work->brick_count, sizeof *work->screened);
    for (int list = 0; list < ZS_BRICK_LISTS; list++) {
        work->lists[list] = zs_layout_add(rest, work->brick_count, sizeof(unsigned));
    }
}

void zs_lay_out_patches(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest) {
    work->sides = zs_layout_add(zeroed, work->patch_room, sizeof *work->sides);
    work->patches = zs_layout_add(rest, work->patch_room, sizeof *work->patches);
}

void zs_lay_out_draft(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest) {
    zs_draft *draft = &work->mender.draft;
    size_t vertices = work->vertex_room;
    size_t triangles = work->triangle_room;
    zs_lay_out_mender(&work->mender, vertices, triangles, zeroed, rest);
    draft->vertices = zs_layout_add(rest, vertices, sizeof *draft->vertices);
    draft->tails = zs_layout_add(rest, triangles, 3 * sizeof *draft->tails);
    draft->twins = zs_layout_add(rest, triangles, 3 * sizeof *draft->twins);
    work->homes = zs_layout_add(rest, triangles, sizeof *work->homes);
    work->changes = zs_layout_add_sums(rest, (vertices > triangles ? vertices : triangles) + 1);
}

// The passes number a draft's half-edges, and its patches' sides after them, in 32 bits.
bool zs_check_zone_size(const zs_sharpening *work, zs_zone_size zone, zs_error *error) {
    uint64_t added = zone.features;
    return zs_check_mesh_size(0, 16 * (zone.triangles + 2 * added), error) &&
           zs_check_mesh_size(work->vertex_count + added, work->triangle_count + 2 * added, error);
}

bool zs_end_sharpening(const zs_sharpening *work, const zs_sharp_counters *counters,
                       zs_mesh_job *job, zs_mesh *mesh, zs_error *error) {
    mesh->positions = work->positions;
    mesh->normals = job->options.normals ? work->normals : NULL;
    mesh->indices = work->indices;
    if (job->options.sharp) {
        mesh->vertex_count = counters->vertices;
        mesh->triangle_count = counters->triangles;
    }
    job->summary.crumbs = counters->mending.crumbs;
    job->summary.edited = zs_draft_triangles(counters->zone);
    return zs_check_separated(&counters->mending, error);
}
