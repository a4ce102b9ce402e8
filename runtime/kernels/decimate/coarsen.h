// Takes out most vertices of the smooth parts without reading the field again.
//
// A vertex is collapsed onto a neighbour, which stays where it is. The tangent planes at the ends
// of each new edge must show that it is well within the tolerance. No crossing can come of that,
// since a vertex counts as smooth only if no other sheet of the surface is so near.
#ifndef ZEROSET_KERNELS_DECIMATE_COARSEN_H
#define ZEROSET_KERNELS_DECIMATE_COARSEN_H

#include "kernels/decimate/cavity.h"
#include "kernels/decimate/error.h"

// A tolerance of more than this would let coarsening pass over what the grid has resolved.
ZS_INLINE float zs_coarsening_tolerance(const zs_remeshing *work) {
    return zs_lesser(work->tolerance, work->cell / 2);
}

ZS_CALLED void zs_read_tangent(const zs_remeshing *work, unsigned vertex, zs_reader reader) {
    zs_vertex *own = &work->mesh.vertices[vertex];
    zs_tangent_sample sample = zs_sample_tangent(reader, own->position);
    // So far from a change of sign, the field jumps, or the gradient is that of something else.
    if (!(fabsf(sample.distance) < (work->is_adaptive ? work->cell / 16 : work->cell))) {
        sample.normal = zs_xyz_zero();
        sample.distance = 0;
    }
    work->editing.tangents[vertex] = sample;
    float clear = 2 * zs_coarsening_tolerance(work);
    bool is_smooth = work->editing.goal == ZS_GOAL_COARSEN && !zs_xyz_is_zero(sample.normal) &&
                     fabsf(sample.distance) < clear / 4;
    ZS_ROLLED for (int side = -1; is_smooth && side <= 1; side += 2) {
        zs_tangent_sample off = zs_sample_tangent(
            reader, zs_xyz_along(own->position, sample.normal, (float)side * clear));
        is_smooth = (float)side * off.distance > 0;
    }
    own->flags |= is_smooth ? ZS_VERTEX_SMOOTH : 0;
}

ZS_INLINE void zs_find_flat_vertex(const zs_remeshing *work, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    const zs_tangent_sample *tangents = work->editing.tangents;
    if (!zs_vertex_exists(mesh, vertex) || zs_has_flag(mesh, vertex, ZS_VERTEX_LOCKED)) {
        return;
    }
    ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertex].outgoing) {
        if (zs_are_parallel(tangents[vertex].normal, tangents[zs_destination(mesh, edge)].normal) &&
            zs_are_parallel(tangents[vertex].normal, tangents[zs_opposite(mesh, edge)].normal)) {
            mesh->vertices[vertex].flags |= ZS_VERTEX_FLAT;
            return;
        }
    }
}

// Over a parabola, a chord's end is four times as far from the other end's tangent plane as its
// middle is from the curve.
ZS_INLINE bool zs_is_close_chord(const zs_remeshing *work, unsigned from, unsigned to) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    zs_tangent_sample start = work->editing.tangents[from];
    zs_tangent_sample end = work->editing.tangents[to];
    zs_xyz chord = zs_xyz_subtract(zs_position(mesh, to), zs_position(mesh, from));
    float rise = zs_greater(fabsf(zs_xyz_dot(start.normal, chord) + start.distance - end.distance),
                            fabsf(zs_xyz_dot(end.normal, chord) + start.distance - end.distance));
    bool is_flat = (mesh->vertices[from].flags | mesh->vertices[to].flags) & ZS_VERTEX_FLAT;
    float tolerance = zs_coarsening_tolerance(work);
    return zs_has_flag(mesh, to, ZS_VERTEX_SMOOTH) && zs_xyz_dot(start.normal, end.normal) > 0.9f &&
           rise < (is_flat ? zs_greater(tolerance / ZS_FLAT_STRICTNESS, 4 * work->surface.rounding)
                           : 2 * tolerance) &&
           (work->edge == 0 || zs_xyz_length(chord) < work->edge);
}

// Whether the half-edge's origin can be collapsed onto its destination.
ZS_INLINE bool zs_can_coarsen(const zs_remeshing *work, unsigned edge) {
    const unsigned largest_fan = 14; // Larger ones slow every later step, and block collapses.
    const zs_halfedge_mesh *mesh = &work->mesh;
    unsigned kept = zs_destination(mesh, edge);
    zs_xyz apex = zs_position(mesh, kept);
    zs_xyz removed = zs_xyz_subtract(zs_position(mesh, zs_origin(mesh, edge)), apex);
    zs_xyz facing = work->editing.tangents[kept].normal;
    float depth = zs_coarsening_tolerance(work) / 2;
    unsigned last = zs_next(zs_twin(mesh, edge));
    for (unsigned spoke = zs_rotate(mesh, edge); spoke != last; spoke = zs_rotate(mesh, spoke)) {
        unsigned neighbour = zs_destination(mesh, spoke);
        zs_xyz u = zs_xyz_subtract(zs_position(mesh, neighbour), apex);
        zs_xyz v = zs_xyz_subtract(zs_position(mesh, zs_opposite(mesh, spoke)), apex);
        zs_xyz normal = zs_xyz_cross(u, v);
        float size = zs_xyz_length(normal);
        if (!(zs_xyz_dot(normal, facing) > 0.9f * size &&
              size > 0.01f * (zs_xyz_dot(u, u) + zs_xyz_dot(v, v)) &&
              fabsf(zs_xyz_dot(normal, removed)) < depth * size &&
              zs_is_close_chord(work, kept, neighbour))) {
            return false;
        }
    }
    zs_cavity cavity;
    return zs_is_close_chord(work, kept, zs_destination(mesh, last)) &&
           zs_find_cavity(mesh, ZS_EDIT_COLLAPSE, edge, &cavity) && cavity.size <= largest_fan &&
           zs_keeps_topology(mesh, ZS_EDIT_COLLAPSE, edge, &cavity);
}

// Tries a vertex's shortest edges.
ZS_INLINE zs_edit zs_propose_coarsening(const zs_remeshing *work, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    zs_xyz position = zs_position(mesh, vertex);
    float tried = 0;
    for (int attempt = 0; attempt < 3 && zs_has_flag(mesh, vertex, ZS_VERTEX_SMOOTH); attempt++) {
        unsigned best = ZS_NONE;
        float least = ZS_INFINITY;
        ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertex].outgoing) {
            const zs_vertex *other = &mesh->vertices[zs_destination(mesh, edge)];
            zs_xyz chord = zs_xyz_subtract(other->position, position);
            float square = zs_xyz_dot(chord, chord);
            if (!(other->flags & ZS_VERTEX_SMOOTH)) {
                return zs_no_edit(work);
            }
            if (square > tried && square < least && !(other->flags & ZS_VERTEX_LOCKED)) {
                best = edge;
                least = square;
            }
        }
        if (best == ZS_NONE) {
            break;
        }
        if (zs_is_close_chord(work, vertex, zs_destination(mesh, best)) &&
            zs_can_coarsen(work, best)) {
            return zs_candidate(work, ZS_EDIT_COLLAPSE, zs_twin(mesh, best),
                                zs_position(mesh, zs_destination(mesh, best)),
                                zs_priority_of_cost(sqrtf(least)));
        }
        tried = least;
    }
    return zs_no_edit(work);
}

#endif
