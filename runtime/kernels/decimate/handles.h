// Proposes cuts through the tiny handles that a contour can have at a corner, where three faces
// meet in one leaf.
//
// Collapses shrink such a handle until a loop of three edges goes round it, and can then do no
// more. A cut closes one side of that loop with a triangle, and replaces the other with a fan.
#ifndef ZEROSET_KERNELS_DECIMATE_HANDLES_H
#define ZEROSET_KERNELS_DECIMATE_HANDLES_H

#include "runtime/kernels/decimate/collapse.h"

#define ZS_WIDEST_LOOP 4 // The longest of its edges, in tolerances.

ZS_INLINE void zs_load_loop(const zs_halfedge_mesh *mesh, const zs_cavity *cavity,
                            zs_xyz corners[3]) {
    for (unsigned i = 0; i < 3; i++) {
        corners[i] = zs_position(mesh, zs_origin(mesh, cavity->inner[i]));
    }
}

// Whether the two sides of a loop have a vertex in common, so that the way along the handle is as
// short as can be too. That spares a thin strut.
ZS_INLINE bool zs_sides_meet(const zs_halfedge_mesh *mesh, const zs_cavity *cavity) {
    for (unsigned i = 0; i < 3; i++) {
        unsigned from = zs_twin(mesh, cavity->inner[(i + 2) % 3]);
        for (unsigned edge = zs_rotate(mesh, from); edge != cavity->inner[i];
             edge = zs_rotate(mesh, edge)) {
            for (unsigned place = 0; place < cavity->size; place++) {
                if (zs_origin(mesh, cavity->boundary[place]) == zs_destination(mesh, edge)) {
                    return true;
                }
            }
        }
    }
    return false;
}

// The apex goes from the middle of the loop a little way towards the fan's boundary.
ZS_INLINE zs_xyz zs_cut_apex(const zs_remeshing *work, const zs_cavity *cavity, zs_xyz centre) {
    const float most_part = 0.25f;
    zs_xyz sum = zs_xyz_zero();
    float nearest = work->tolerance;
    for (unsigned place = 0; place < cavity->size; place++) {
        zs_xyz way = zs_xyz_subtract(
            zs_position(&work->mesh, zs_origin(&work->mesh, cavity->boundary[place])), centre);
        sum = zs_xyz_add(sum, zs_xyz_unit(way, zs_xyz_zero()));
        nearest = zs_lesser(zs_xyz_length(way), nearest);
    }
    return zs_xyz_along(centre, zs_xyz_unit(sum, zs_xyz_zero()), most_part * nearest);
}

ZS_INLINE zs_edit zs_propose_cut(const zs_remeshing *work, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    float widest = ZS_WIDEST_LOOP * work->tolerance;
    ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertex].outgoing) {
        zs_cavity cavity;
        if (zs_edge_length(mesh, edge) > widest ||
            zs_was_refused(mesh, edge, work->editing.since) ||
            !zs_find_cavity(mesh, ZS_EDIT_CUT, edge, &cavity) ||
            !zs_keeps_topology(mesh, ZS_EDIT_CUT, edge, &cavity)) {
            continue;
        }
        zs_xyz corners[3];
        zs_load_loop(mesh, &cavity, corners);
        zs_triangle_shape loop = zs_shape_of(corners[0], corners[1], corners[2]);
        zs_edit edit =
            zs_candidate(work, ZS_EDIT_CUT, edge,
                         zs_cut_apex(work, &cavity, zs_triangle_point(corners, 1.0f / 3, 1.0f / 3)),
                         zs_priority_of_cost(loop.longest / work->tolerance));
        if (loop.longest <= widest && loop.height > 0 && zs_is_plausible(work, &edit, &cavity)) {
            return edit;
        }
    }
    return zs_no_edit(work);
}

// Whether the field has the solid, or the tunnel, that the loop goes round.
ZS_INLINE bool zs_is_true_handle(const zs_remeshing *work, zs_reader reader, const zs_edit *edit,
                                 const zs_cavity *cavity) {
    zs_xyz corners[3];
    zs_load_loop(&work->mesh, cavity, corners);
    zs_xyz centre = zs_triangle_point(corners, 1.0f / 3, 1.0f / 3);
    // The closing triangle faces the apex across a gap in a solid, and backs on to it in a tunnel.
    bool is_solid = zs_xyz_dot(zs_shape_of(corners[0], corners[1], corners[2]).normal,
                               zs_xyz_subtract(edit->apex, centre)) > 0;
    float distance = zs_sample_tangent(reader, centre).distance;
    return (is_solid ? -distance : distance) >
           (zs_sides_meet(&work->mesh, cavity) ? work->tolerance / 4 : zs_slack(work));
}

#endif
