// Ranks edge collapses, and places their vertices, by quadrics of the surface's own tangent planes.
//
// That also makes the creases. An edge across a bevel joins planes of both faces, which meet on the
// true crease at no cost, and a third face's planes bring the vertex to the corner. On a curved
// face the planes meet a little outside, so the triangles pass on both sides of it. A quadric
// bounds nothing, though: error.h has the last word.
#ifndef ZEROSET_KERNELS_DECIMATE_COLLAPSE_H
#define ZEROSET_KERNELS_DECIMATE_COLLAPSE_H

#include "runtime/kernels/decimate/cavity.h"
#include "runtime/kernels/decimate/error.h"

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

ZS_INLINE zs_quadric zs_core_quadric(const zs_remeshing *work, unsigned kind, unsigned edge) {
    zs_quadric sum = zs_edge_quadric(work, edge);
    unsigned third = zs_opposite(&work->mesh, zs_twin(&work->mesh, edge));
    return kind == ZS_EDIT_COLLAPSE_FACE ? zs_quadric_sum(&sum, &work->editing.quadrics[third])
                                         : sum;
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

    if (!zs_stands_for_edge(mesh, edge) ||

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

// Whether a point is too far from a face that it lies over. The sign has the last word, since the
// field may jump.
ZS_INLINE bool zs_is_plainly_off(const zs_remeshing *work, zs_reader reader, zs_xyz point,
                                 zs_xyz normal) {
    float allowed = zs_allowed_distance(work);
    zs_tangent_sample sample = zs_sample_tangent(reader, point);
    bool is_inside = sample.distance < 0;
    return fabsf(sample.distance) > allowed && zs_xyz_dot(sample.normal, normal) > ZS_TILTED &&
           zs_sign_change(reader, point, is_inside, zs_xyz_scale(normal, is_inside ? 1.0f : -1.0f),
                          allowed, 0) < 0;
}

// Most collapses that would fail their measuring do so at the middle of a new edge or triangle.
// Trying those first costs little, and lets the vertex propose another in the same round.
ZS_CALLED bool zs_passes_screening(const zs_remeshing *work, zs_reader reader, const zs_edit *edit,
                                   const zs_cavity *cavity) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    const float small = 4 * work->tolerance; // No shorter edge is likely to fail.
    for (unsigned place = 0; place < zs_cavity_places(cavity); place++) {
        unsigned triangle = zs_cavity_triangle(edit, cavity, place);
        if (triangle != ZS_NONE && work->editing.states[triangle].relative > 1 &&
            work->editing.states[triangle].distance > zs_allowed_distance(work)) {
            return true; // It need only be no worse.
        }
    }
    zs_lanes lanes = zs_lanes_of(work->lanes);
    bool fails = false;
    ZS_ROLLED for (unsigned task = lanes.own; task < 2 * cavity->size && !fails;
                   task += lanes.count) {
        bool is_edge = task < cavity->size;
        zs_xyz corners[3];
        zs_load_corners(mesh, cavity->boundary[is_edge ? task : task - cavity->size], corners);
        corners[2] = edit->apex;
        zs_xyz radial = zs_xyz_subtract(corners[0], edit->apex);
        zs_xyz normal = zs_xyz_cross(radial, zs_xyz_subtract(corners[1], edit->apex));
        fails = zs_xyz_length(radial) > small &&
                zs_is_plainly_off(
                    work, reader,
                    zs_triangle_point(corners, is_edge ? 0 : 1.0f / 3, is_edge ? 0.5f : 1.0f / 3),
                    zs_xyz_unit(normal, zs_xyz_zero()));
    }
    return !zs_lanes_any(lanes, fails);
}

// Gives a collapse its cavity and its apex. False if it is not plausible.
ZS_CALLED bool zs_plan_collapse(const zs_remeshing *work, zs_edit *edit, zs_cavity *cavity) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    if (!zs_find_cavity(mesh, edit->kind, edit->edge, cavity) ||
        !zs_keeps_topology(mesh, edit->kind, edit->edge, cavity)) {
        return false;
    }
    zs_quadric quadric = zs_core_quadric(work, edit->kind, edit->edge);
    // In a plane or along a straight crease, either end is as good as the middle.
    ZS_ROLLED for (int attempt = 0; attempt < 3; attempt++) {
        edit->apex = zs_collapse_position(work, edit->edge, &quadric,
                                          attempt == 0 ? 0.5f : (float)(attempt - 1));
        if (zs_is_plausible(work, edit, cavity)) {
            return true;
        }
    }
    return false;
}

// Where a small triangle cuts off a corner, bringing only two of its vertices to the point would
// leave the third in line with a crease. So this tries the whole triangle on either side of an
// edge.
ZS_INLINE bool zs_plan_face_collapse(const zs_remeshing *work, zs_edit *edit, zs_cavity *cavity) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    const float small = 4 * work->tolerance;
    edit->kind = ZS_EDIT_COLLAPSE_FACE;
    ZS_ROLLED for (int side = 0; side < 2; side++, edit->edge = zs_twin(mesh, edit->edge)) {
        if (zs_shape_at(mesh, zs_twin(mesh, edit->edge)).longest < small &&
            !zs_was_refused(mesh, edit->edge, work->editing.since) &&
            zs_plan_collapse(work, edit, cavity)) {
            return true;
        }
    }
    return false;
}

// The cheapest plausible collapse of the edges that a vertex stands for.
ZS_INLINE zs_edit zs_propose_collapse(const zs_remeshing *work, zs_reader reader, unsigned vertex) {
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
        if (zs_plan_collapse(work, &edit, &cavity) || zs_plan_face_collapse(work, &edit, &cavity)) {
            if (zs_passes_screening(work, reader, &edit, &cavity)) {
                return edit;
            }
            zs_refuse(work, &edit);
        }
        edges[best] = edges[--count];
        costs[best] = costs[count];
    }
    return zs_no_edit(work);
}

#endif
