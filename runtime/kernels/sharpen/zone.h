// Takes the zone around trouble out of the mesh, as a draft to be mended, and puts it back. What
// mending removed leaves holes in the mesh's arrays, which are filled from their ends.
#ifndef ZEROSET_KERNELS_SHARPEN_ZONE_H
#define ZEROSET_KERNELS_SHARPEN_ZONE_H

#include "runtime/kernels/sharpen/fans.h"
#include "runtime/kernels/sharpen/repair/link.h"

// The zone has the triangles at a feature, or at a vertex of a creased patch.
ZS_INLINE void zs_mark_triangle(const zs_sharpening *work, unsigned triangle) {
    const unsigned *corners = work->indices + 3 * (zs_u64)triangle;
    bool in_zone = false;
    for (unsigned i = 0; i < 3; i++) {
        in_zone |= corners[i] >= work->plain[ZS_VERTICES] ||
                   zs_is_selected(&work->selections[ZS_PATCHED], ZS_VERTICES, corners[i]);
    }
    if (in_zone) {
        zs_select(&work->selections[ZS_ZONE], ZS_TRIANGLES, triangle);
        for (unsigned i = 0; i < 3; i++) {
            zs_select(&work->selections[ZS_ZONE], ZS_VERTICES, corners[i]);
        }
    }
}

// For a warp. Takes a troubled brick's own triangles, and then those that its fans added.
ZS_INLINE void zs_mark_zone(const zs_sharpening *work, unsigned item) {
    unsigned rank = work->lists[ZS_TROUBLED_BRICKS][item];
    unsigned first = zs_half_of(zs_sum_before(work->counts, rank), ZS_TRIANGLES);
    unsigned own = work->surfaces[rank].triangle_count;
    unsigned earlier = zs_features_before(work, first);
    unsigned added = 2 * (zs_features_before(work, first + own) - earlier);
    unsigned first_added = (unsigned)zs_sharp_count(work, earlier, ZS_TRIANGLES);
    for (unsigned i = zs_warp_lane(); i < own + added; i += ZS_WARP_LANES) {
        zs_mark_triangle(work, i < own ? first + i : first_added + (i - own));
    }
}

ZS_INLINE bool zs_is_on_seam(const zs_brick_grid *grid, float height) {
    unsigned bottom = grid->first_layer * ZS_BRICK_CELLS;
    unsigned top = bottom + grid->seam_layer * ZS_BRICK_CELLS;
    return (bottom > 0 && height == zs_sample_coordinate(grid, 2, bottom)) ||
           (grid->seam_layer != ZS_NONE && height == zs_sample_coordinate(grid, 2, top));
}

ZS_INLINE void zs_draft_zone_vertex(const zs_sharpening *work, unsigned item) {
    zs_vertex vertex = {{0, 0, 0}, {0, 0, 0}, ZS_VERTEX_CREASE | ZS_VERTEX_MOVED, 0, 0};
    vertex.number = zs_selected_item(&work->selections[ZS_ZONE], ZS_VERTICES, item);
    zs_xyz_store(vertex.position, zs_mesh_position(work, vertex.number));
    if (vertex.number < work->plain[ZS_VERTICES]) {
        zs_xyz_store(vertex.normal, zs_normal_of(work, vertex.number));
        vertex.flags = zs_is_on_seam(&work->grid, vertex.position[2]) ? ZS_VERTEX_ON_SEAM : 0;
    }
    work->mender.draft.vertices[item] = vertex;
}

ZS_INLINE void zs_draft_zone_triangle(const zs_sharpening *work, unsigned item) {
    const zs_selection *zone = &work->selections[ZS_ZONE];
    unsigned home = work->homes[item] = zs_selected_item(zone, ZS_TRIANGLES, item);
    for (unsigned i = 0; i < 3; i++) {
        work->mender.draft.tails[3 * item + i] =
            zs_selected_below(zone, ZS_VERTICES, work->indices[3 * (zs_u64)home + i]);
    }
    zs_chain_triangle(&work->mender, item);
}

// The items of this and of the next are the draft's vertices, and then its triangles.
ZS_INLINE void zs_draft_zone(const zs_sharpening *work, unsigned item) {
    if (item < work->mender.draft.vertex_count) {
        zs_draft_zone_vertex(work, item);
    } else {
        zs_draft_zone_triangle(work, item - work->mender.draft.vertex_count);
    }
}

ZS_INLINE void zs_restore_zone(const zs_sharpening *work, unsigned item) {
    const zs_draft *draft = &work->mender.draft;
    const zs_selection *gone = &work->selections[ZS_GONE];
    if (item < draft->vertex_count) {
        const zs_vertex *vertex = &draft->vertices[item];
        zs_xyz_store(work->positions + 3 * (zs_u64)vertex->number, zs_xyz_load(vertex->position));
        if (vertex->flags & ZS_VERTEX_REMOVED) {
            zs_select(gone, ZS_VERTICES, vertex->number);
        }
        return;
    }
    const unsigned *tails = zs_draft_triangle(draft, item - draft->vertex_count);
    unsigned home = work->homes[item - draft->vertex_count];
    if (tails[0] == ZS_NO_INDEX) {
        zs_select(gone, ZS_TRIANGLES, home);
        return;
    }
    for (unsigned i = 0; i < 3; i++) {
        work->indices[3 * (zs_u64)home + i] = draft->vertices[tails[i]].number;
    }
}

// How many vertices or triangles the mesh is left with.
ZS_INLINE unsigned zs_final_count(const zs_sharpening *work, const zs_sharp_counters *counters,
                                  unsigned element) {
    return (unsigned)zs_sharp_count(work, zs_feature_count(counters), element) -
           zs_half_of(counters->selected[ZS_GONE], element);
}

// Where one that is not gone ends up. Those from `end` on fill the holes in order.
ZS_INLINE unsigned zs_final_place(const zs_sharpening *work, unsigned element, unsigned end,
                                  unsigned item) {
    const zs_selection *gone = &work->selections[ZS_GONE];
    if (item < end) {
        return item;
    }
    unsigned skipped =
        zs_selected_below(gone, element, item) - zs_selected_below(gone, element, end);
    return zs_selected_item(gone, element, item - end - skipped);
}

// Takes the mesh's triangle with this number, and a vertex from the end. Only holes are written to
// by other items.
ZS_INLINE void zs_close_holes(const zs_sharpening *work, unsigned item) {
    const zs_selection *gone = &work->selections[ZS_GONE];
    unsigned vertex_end = zs_final_count(work, work->counters, ZS_VERTICES);
    unsigned triangle_end = zs_final_count(work, work->counters, ZS_TRIANGLES);
    if (item < zs_half_of(work->counters->selected[ZS_GONE], ZS_VERTICES) &&
        !zs_is_selected(gone, ZS_VERTICES, vertex_end + item)) {
        zs_u64 from = vertex_end + item;
        zs_u64 to = zs_final_place(work, ZS_VERTICES, vertex_end, vertex_end + item);
        zs_xyz_store(work->positions + 3 * to, zs_xyz_load(work->positions + 3 * from));
        if (work->has_normals) {
            zs_xyz_store(work->normals + 3 * to, zs_xyz_load(work->normals + 3 * from));
        }
    }
    if (zs_is_selected(gone, ZS_TRIANGLES, item)) {
        return;
    }
    const unsigned *corners = work->indices + 3 * (zs_u64)item;
    if ((item >= triangle_end) | (corners[0] >= vertex_end) | (corners[1] >= vertex_end) |
        (corners[2] >= vertex_end)) {
        zs_u64 to = zs_final_place(work, ZS_TRIANGLES, triangle_end, item);
        for (unsigned i = 0; i < 3; i++) {
            work->indices[3 * to + i] = zs_final_place(work, ZS_VERTICES, vertex_end, corners[i]);
        }
    }
}

#endif
