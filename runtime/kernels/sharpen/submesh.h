// Takes the triangles around defects out of the mesh, as half-edges to be repaired, and puts them
// back. What repair removed leaves holes in the mesh's arrays, which are filled from their ends.
#ifndef ZEROSET_KERNELS_SHARPEN_SUBMESH_H
#define ZEROSET_KERNELS_SHARPEN_SUBMESH_H

#include "runtime/kernels/sharpen/fans.h"

// The submesh has the triangles at a feature, or at a vertex of a creased patch.
ZS_INLINE void zs_mark_triangle(const zs_sharpening *work, unsigned triangle) {
    const unsigned *corners = work->indices + 3 * (zs_u64)triangle;
    bool is_taken = false;
    for (unsigned i = 0; i < 3; i++) {
        is_taken |= corners[i] >= work->plain[ZS_VERTICES] ||
                    zs_is_selected(&work->selections[ZS_PATCHED], ZS_VERTICES, corners[i]);
    }
    if (is_taken) {
        zs_select(&work->selections[ZS_SUBMESH], ZS_TRIANGLES, triangle);
        for (unsigned i = 0; i < 3; i++) {
            zs_select(&work->selections[ZS_SUBMESH], ZS_VERTICES, corners[i]);
        }
    }
}

// For a warp. Takes a defective brick's own triangles, and then those that its fans added.
ZS_INLINE void zs_mark_submesh(const zs_sharpening *work, unsigned item) {
    zs_lanes warp = zs_lanes_of(ZS_WARP);
    unsigned rank = work->lists[ZS_DEFECTIVE_BRICKS][item];
    unsigned first = zs_half_of(zs_sum_before(work->counts, rank), ZS_TRIANGLES);
    unsigned own = work->surfaces[rank].triangle_count;
    unsigned earlier = zs_features_before(work, first);
    unsigned added = 2 * (zs_features_before(work, first + own) - earlier);
    unsigned first_added = (unsigned)zs_sharp_count(work, earlier, ZS_TRIANGLES);
    for (unsigned i = warp.own; i < own + added; i += warp.count) {
        zs_mark_triangle(work, i < own ? first + i : first_added + (i - own));
    }
}

ZS_INLINE bool zs_is_on_seam(const zs_brick_grid *grid, float height) {
    unsigned bottom = grid->first_layer * ZS_BRICK_CELLS;
    unsigned top = bottom + grid->seam_layer * ZS_BRICK_CELLS;
    return (bottom > 0 && height == zs_sample_coordinate(grid, 2, bottom)) ||
           (grid->seam_layer != ZS_NONE && height == zs_sample_coordinate(grid, 2, top));
}

ZS_INLINE void zs_extract_vertex(const zs_sharpening *work, unsigned item) {
    unsigned number = zs_selected_item(&work->selections[ZS_SUBMESH], ZS_VERTICES, item);
    zs_xyz position = work->positions[number];
    zs_xyz normal = zs_xyz_zero();
    unsigned flags = ZS_VERTEX_CREASE | ZS_VERTEX_MOVED;
    if (number < work->plain[ZS_VERTICES]) {
        normal = zs_normal_of(work, number);
        flags = zs_is_on_seam(&work->surface.grid, position.z) ? ZS_VERTEX_ON_SEAM : 0;
        flags |= zs_is_selected(&work->selections[ZS_PATCHED], ZS_VERTICES, number)
                     ? 0
                     : ZS_VERTEX_SMOOTH;
    }
    zs_put_repair_vertex(&work->repair, item, position, normal, flags, number);
}

ZS_INLINE void zs_extract_triangle(const zs_sharpening *work, unsigned item) {
    const zs_selection *submesh = &work->selections[ZS_SUBMESH];
    unsigned home = work->homes[item] = zs_selected_item(submesh, ZS_TRIANGLES, item);
    unsigned corners[3];
    for (unsigned i = 0; i < 3; i++) {
        corners[i] = zs_selected_below(submesh, ZS_VERTICES, work->indices[3 * (zs_u64)home + i]);
    }
    zs_put_triangle(&work->repair.mesh, item, corners);
}

// The items of this and of the next are the submesh's vertices, and then its triangles.
ZS_INLINE void zs_extract_submesh(const zs_sharpening *work, unsigned item) {
    if (item < work->repair.mesh.vertex_count) {
        zs_extract_vertex(work, item);
    } else {
        zs_extract_triangle(work, item - work->repair.mesh.vertex_count);
    }
}

ZS_INLINE void zs_restore_submesh(const zs_sharpening *work, unsigned item) {
    const zs_halfedge_mesh *mesh = &work->repair.mesh;
    const unsigned *numbers = work->repair.numbers;
    const zs_selection *removed = &work->selections[ZS_REMOVED];
    if (item < mesh->vertex_count) {
        work->positions[numbers[item]] = zs_position(mesh, item);
        if (!zs_vertex_exists(mesh, item)) {
            zs_select(removed, ZS_VERTICES, numbers[item]);
        }
        return;
    }
    unsigned triangle = item - mesh->vertex_count;
    unsigned home = work->homes[triangle];
    if (!zs_triangle_exists(mesh, triangle)) {
        zs_select(removed, ZS_TRIANGLES, home);
        return;
    }
    for (unsigned i = 0; i < 3; i++) {
        work->indices[3 * (zs_u64)home + i] = numbers[mesh->triangles[triangle].origins[i]];
    }
}

// How many vertices or triangles the mesh is left with.
ZS_INLINE unsigned zs_final_count(const zs_sharpening *work, const zs_sharp_counters *counters,
                                  unsigned element) {
    return (unsigned)zs_sharp_count(work, zs_feature_count(counters), element) -
           zs_half_of(counters->selected[ZS_REMOVED], element);
}

// Where one that is not removed ends up. Those from `end` on fill the holes in order.
ZS_INLINE unsigned zs_final_place(const zs_sharpening *work, unsigned element, unsigned end,
                                  unsigned item) {
    const zs_selection *removed = &work->selections[ZS_REMOVED];
    if (item < end) {
        return item;
    }
    unsigned skipped =
        zs_selected_below(removed, element, item) - zs_selected_below(removed, element, end);
    return zs_selected_item(removed, element, item - end - skipped);
}

// Takes the mesh's triangle with this number, and a vertex from the end. Only holes are written to
// by other items.
ZS_INLINE void zs_close_holes(const zs_sharpening *work, unsigned item) {
    const zs_selection *removed = &work->selections[ZS_REMOVED];
    unsigned vertex_end = zs_final_count(work, work->counters, ZS_VERTICES);
    unsigned triangle_end = zs_final_count(work, work->counters, ZS_TRIANGLES);
    if (item < zs_half_of(work->counters->selected[ZS_REMOVED], ZS_VERTICES) &&
        !zs_is_selected(removed, ZS_VERTICES, vertex_end + item)) {
        zs_u64 from = vertex_end + item;
        zs_u64 to = zs_final_place(work, ZS_VERTICES, vertex_end, vertex_end + item);
        work->positions[to] = work->positions[from];
        if (work->has_normals) {
            work->normals[to] = work->normals[from];
        }
    }
    if (zs_is_selected(removed, ZS_TRIANGLES, item)) {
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
