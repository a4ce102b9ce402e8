// Ranks edge collapses, and places their vertices, by quadrics of the surface's own tangent planes.
//
// That also makes the creases. An edge across a bevel joins planes of both faces, which meet on the
// true crease at no cost, and a third face's planes bring the vertex to the corner. On a curved
// face the planes meet a little outside, so the triangles straddle the surface. A quadric bounds
// nothing, though: error.h has the last word.
#ifndef ZEROSET_KERNELS_DECIMATE_COLLAPSE_H
#define ZEROSET_KERNELS_DECIMATE_COLLAPSE_H

#include "kernels/decimate/cavity.h"
#include "kernels/decimate/error.h"

// A flat face's plane outweighs the curved ones that a vertex gathers, and so keeps it.
#define ZS_FLAT_WEIGHT 1000

// Whether a fan is worth measuring: no triangle is degenerate, too long, or turned over from one
// that was good.
ZS_CALLED bool zs_is_plausible(const zs_remeshing *work, const zs_edit *edit,
                               const zs_cavity *cavity) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    if (!(edit->apex.z > work->floor && edit->apex.z < work->ceiling)) {
        return false;
    }
    for (unsigned place = 0; place < cavity->size; place++) {
        unsigned side = cavity->boundary[place];
        zs_xyz old[3];
        zs_load_corners(mesh, side, old);
        zs_triangle_shape shape = zs_shape_of(old[0], old[1], edit->apex);
        zs_triangle_shape before = zs_shape_of(old[0], old[1], old[2]);
        float thinnest = zs_greater(8 * work->surface.rounding, shape.longest / 20000);
        if (!(shape.height > 0 && shape.height >= zs_lesser(thinnest, before.height / 2)) ||
            (work->edge > 0 && edit->kind != ZS_EDIT_SPLIT &&
             shape.longest > zs_greater(4 * work->edge / 3, before.longest)) ||
            (edit->kind != ZS_EDIT_FLIP && work->editing.states[side / 4].relative <= 1 &&
             before.height > work->tolerance && zs_xyz_dot(shape.normal, before.normal) < 0)) {
            return false;
        }
    }
    return true;
}

ZS_INLINE zs_quadric zs_edge_quadric(const zs_remeshing *work, unsigned edge) {
    const zs_quadric *quadrics = work->editing.quadrics;
    return zs_quadric_sum(&quadrics[zs_origin(&work->mesh, edge)],
                          &quadrics[zs_destination(&work->mesh, edge)]);
}

// The best place for the joined vertex, starting from a point that is this far along the edge.
ZS_INLINE zs_xyz zs_collapse_position(const zs_remeshing *work, unsigned edge,
                                      const zs_quadric *quadric, float part) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    unsigned from = zs_origin(mesh, edge);
    unsigned to = zs_destination(mesh, edge);

    zs_xyz start = zs_xyz_between(zs_position(mesh, from), zs_position(mesh, to), part);
    zs_xyz least = zs_quadric_minimum(quadric, start);
    return zs_xyz_distance(least, start) <= 2 * zs_edge_length(mesh, edge) + 4 * work->cell ? least
                                                                                            : start;
}

// Of the two half-edges of an edge, one stands for it. A hash shares the edges out evenly.
ZS_INLINE bool zs_stands_for_edge(const zs_halfedge_mesh *mesh, unsigned edge) {
    unsigned from = zs_origin(mesh, edge);
    unsigned to = zs_destination(mesh, edge);
    return (from < to) == (zs_scramble(from + to) >> 31);
}

// In squared tolerances; infinite for an edge that should stay. Short edges win among equals.
ZS_INLINE float zs_collapse_cost(const zs_remeshing *work, unsigned edge) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    float length = zs_edge_length(mesh, edge);
    const zs_triangle_state *states = work->editing.states;
    if (!zs_stands_for_edge(mesh, edge) ||
        (work->editing.goal == ZS_GOAL_SHARPEN && states[edge / 4].relative <= 1 &&
         states[zs_twin(mesh, edge) / 4].relative <= 1) ||
        zs_has_flag(mesh, zs_destination(mesh, edge), ZS_VERTEX_LOCKED) ||
        zs_was_refused(mesh, edge, work->editing.since) ||
        (work->edge > 0 && work->editing.goal == ZS_GOAL_DECIMATE && length > 0.8f * work->edge)) {
        return ZS_INFINITY;
    }
    zs_quadric quadric = zs_edge_quadric(work, edge);
    float cost = zs_quadric_cost(&quadric, zs_collapse_position(work, edge, &quadric, 0.5f)) /
                 (work->tolerance * work->tolerance);
    return cost < 1 ? cost + 1e-7f * length / work->tolerance : ZS_INFINITY;
}

// The cheapest plausible collapse of the edges that a vertex stands for.
ZS_INLINE zs_edit zs_propose_collapse(const zs_remeshing *work, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    unsigned edges[ZS_LARGEST_FAN];
    float costs[ZS_LARGEST_FAN];
    unsigned count = 0;
    ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertex].outgoing) {
        float cost = zs_collapse_cost(work, edge);
        if (cost < ZS_INFINITY && count < ZS_LARGEST_FAN) {
            edges[count] = edge;
            costs[count++] = cost;
        }
    }
    while (count > 0) {
        unsigned best = 0;
        for (unsigned i = 1; i < count; i++) {
            best = costs[i] < costs[best] ? i : best;
        }
        zs_edit edit = zs_candidate(work, ZS_EDIT_COLLAPSE, edges[best], zs_xyz_zero(),
                                    zs_priority_of_cost(costs[best]));
        zs_cavity cavity;
        if (zs_find_cavity(mesh, edit.kind, edit.edge, &cavity) &&
            zs_keeps_topology(mesh, edit.kind, edit.edge, &cavity)) {
            zs_quadric quadric = zs_edge_quadric(work, edit.edge);
            // In a plane or along a straight crease, either end is as good as the middle.
            ZS_ROLLED for (int attempt = 0; attempt < 3; attempt++) {
                edit.apex = zs_collapse_position(work, edit.edge, &quadric,
                                                 attempt == 0 ? 0.5f : (float)(attempt - 1));
                if (zs_is_plausible(work, &edit, &cavity)) {
                    return edit;
                }
            }
        }
        edges[best] = edges[--count];
        costs[best] = costs[count];
    }
    return zs_no_edit(work);
}

#endif
