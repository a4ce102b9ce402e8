// Proposes the edits that make triangles even, after Botsch and Kobbelt, "A remeshing approach to
// multiresolution modeling" (2004): split long edges, flip, and move vertices to the middle of
// their neighbours. The fourth, collapsing short edges, is in collapse.h. Like any other edits,
// they are refused if they break the tolerance.
#ifndef ZEROSET_KERNELS_DECIMATE_ISOTROPIC_H
#define ZEROSET_KERNELS_DECIMATE_ISOTROPIC_H

#include "runtime/kernels/decimate/fitting.h"

// Taking the longest edges first keeps the halves from becoming slivers.
ZS_INLINE zs_edit zs_propose_shortening(const zs_remeshing *work, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    zs_edit edit = zs_no_edit(work);
    float longest = 4 * work->edge / 3;
    ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertex].outgoing) {
        float length = zs_edge_length(mesh, edge);
        unsigned other = zs_destination(mesh, edge);
        if (length > longest && zs_stands_for_edge(mesh, edge) &&
            !zs_has_flag(mesh, other, ZS_VERTEX_LOCKED) &&
            !zs_was_refused(mesh, edge, work->editing.since)) {
            longest = length;
            zs_xyz middle =
                zs_xyz_between(zs_position(mesh, vertex), zs_position(mesh, other), 0.5f);
            edit = zs_candidate(work, ZS_EDIT_SPLIT, edge, middle,
                                (zs_float_bits(length) >> 21) & ZS_TOP_PRIORITY);
        }
    }
    return edit;
}

// 0.87 for an equilateral triangle, and 0 for a degenerate one.
ZS_INLINE float zs_quality_of(zs_triangle_shape shape) {
    return shape.height / shape.longest;
}

// The flip that most improves the worse of two triangles. One across a crease would cut it off.
ZS_INLINE zs_edit zs_propose_flip(const zs_remeshing *work, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    zs_edit edit = zs_no_edit(work);
    float best = 1.05f;
    ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertex].outgoing) {
        if (!zs_stands_for_edge(mesh, edge) ||
            zs_core_has_flag(mesh, ZS_EDIT_FLIP, edge, ZS_VERTEX_LOCKED) ||
            zs_was_refused(mesh, edge, work->editing.since)) {
            continue;
        }
        zs_xyz corners[3];
        zs_load_corners(mesh, edge, corners);
        zs_xyz across = zs_corner_across(mesh, edge);
        zs_triangle_shape old[2] = {zs_shape_of(corners[0], corners[1], corners[2]),
                                    zs_shape_of(corners[1], corners[0], across)};
        zs_triangle_shape flipped[2] = {zs_shape_of(corners[0], across, corners[2]),
                                        zs_shape_of(across, corners[1], corners[2])};
        float gain = zs_lesser(zs_quality_of(flipped[0]), zs_quality_of(flipped[1])) /
                     zs_lesser(zs_quality_of(old[0]), zs_quality_of(old[1]));
        zs_cavity cavity;
        if (gain > best && zs_xyz_dot(old[0].normal, old[1].normal) > ZS_SAME_FACE &&
            zs_xyz_dot(flipped[0].normal, flipped[1].normal) > 0.9f &&
            zs_find_cavity(mesh, ZS_EDIT_FLIP, edge, &cavity) &&
            zs_keeps_topology(mesh, ZS_EDIT_FLIP, edge, &cavity)) {
            best = gain;
            edit =
                zs_candidate(work, ZS_EDIT_FLIP, edge, corners[2], zs_priority_of_cost(1 / gain));
        }
    }
    return edit;
}

// Each vertex is moved once. Fitting then keeps it on its face, its crease or its corner.
ZS_INLINE zs_edit zs_propose_smoothing(const zs_remeshing *work, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    const zs_vertex *own = &mesh->vertices[vertex];
    if (work->editing.edits[vertex].state >= ZS_EDIT_CHOSEN ||
        (work->editing.edits[vertex].state == ZS_EDIT_ABSENT &&
         work->editing.round > work->editing.since)) {
        return zs_no_edit(work);
    }
    zs_xyz sum = zs_xyz_zero();
    float count = 0;
    ZS_EACH_OUTGOING(edge, mesh, own->outgoing) {
        sum = zs_xyz_add(
            sum, zs_xyz_subtract(zs_position(mesh, zs_destination(mesh, edge)), own->position));
        count++;
    }
    return count > ZS_LARGEST_FAN ? zs_no_edit(work)
                                  : zs_candidate(work, ZS_EDIT_MOVE, own->outgoing,
                                                 zs_xyz_along(own->position, sum, 1 / count), 1);
}

// Puts the apex of a chosen split or move on the surface.
ZS_CALLED void zs_fit_chosen(const zs_remeshing *work, unsigned item, zs_reader reader) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    zs_edit *edit = &work->editing.edits[work->editing.listed[item]];
    zs_cavity cavity;
    zs_find_cavity(mesh, edit->kind, edit->edge, &cavity);
    zs_xyz from =
        edit->kind == ZS_EDIT_MOVE ? zs_position(mesh, zs_origin(mesh, edit->edge)) : edit->apex;
    zs_xyz plain = edit->apex;
    edit->apex = zs_fit_apex(work, reader, &cavity, from, edit->apex, 0.1f);
    if (edit->kind == ZS_EDIT_SPLIT && !zs_is_plausible(work, edit, &cavity)) {
        edit->apex = plain;
    }
    edit->state = zs_is_plausible(work, edit, &cavity) ? ZS_EDIT_CHOSEN : ZS_EDIT_REFUSED;
}

#endif
