// Proposes edits for the triangles that are over their limit, or that miss a surface sample.
//
// Each such triangle has several candidates, which are all measured. Those that lower the penalty
// then compete by how much they do.
#ifndef ZEROSET_KERNELS_DECIMATE_REPAIR_H
#define ZEROSET_KERNELS_DECIMATE_REPAIR_H

#include "kernels/decimate/fitting.h"

// How an apex is found.
enum zs_placement {
    ZS_PLACE_AS_IS,
    ZS_PLACE_BY_QUADRIC,
    ZS_PLACE_BY_FITTING,
    ZS_PLACE_BY_PROJECTING,
    ZS_PLACE_BY_SMOOTHING, // Fitting, from the middle of the neighbours.
};

#define ZS_REPAIR_CANDIDATES 27   // 9 kinds, for each of a triangle's half-edges.
#define ZS_COVER_CANDIDATES 18    // The first 3 of those, at the sample and short of it.
#define ZS_SUBDIVIDE_CANDIDATES 6 // Its two kinds of split.
#define ZS_REFINE_CANDIDATES 1

ZS_INLINE unsigned zs_candidates_for(unsigned goal) {
    return goal == ZS_GOAL_REPAIR      ? ZS_REPAIR_CANDIDATES
           : goal == ZS_GOAL_COVER     ? ZS_COVER_CANDIDATES
           : goal == ZS_GOAL_SUBDIVIDE ? ZS_SUBDIVIDE_CANDIDATES
                                       : ZS_REFINE_CANDIDATES;
}

ZS_INLINE float zs_missed_distance(const zs_remeshing *work, unsigned triangle) {
    return zs_bits_float((unsigned)(work->editing.states[triangle].missed >> 32));
}

// A triangle is tried again only once something around it has changed.
ZS_INLINE void zs_flag_faulty(const zs_remeshing *work, unsigned triangle) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    const zs_editing *editing = &work->editing;
    const zs_triangle *own = &mesh->triangles[triangle];
    const zs_triangle_state *state = &editing->states[triangle];
    bool is_faulty = zs_triangle_exists(mesh, triangle) &&
                     (editing->goal == ZS_GOAL_COVER ? state->missed != 0
                      : editing->goal == ZS_GOAL_SUBDIVIDE
                          ? state->relative > 1 && state->distance > work->tolerance
                          : state->relative > (editing->goal == ZS_GOAL_REFINE ? 2 : 1));
    bool is_new = own->tried < editing->since;
    for (unsigned corner = 0; is_faulty && corner < 3; corner++) {
        const zs_vertex *vertex = &mesh->vertices[own->origins[corner]];
        is_new |= vertex->changed >= own->tried || vertex->taken >= own->tried;
        is_faulty = !(vertex->flags & ZS_VERTEX_LOCKED);
    }
    work->filter.flags[triangle] = is_faulty && is_new;
}

ZS_INLINE unsigned zs_longest_edge(const zs_halfedge_mesh *mesh, unsigned triangle) {
    unsigned longest = 4 * triangle;
    for (unsigned edge = longest + 1; edge < 4 * triangle + 3; edge++) {
        longest = zs_edge_length(mesh, edge) > zs_edge_length(mesh, longest) ? edge : longest;
    }
    return longest;
}

// Refining is for a grid that is too coarse for a smooth face. Bevels are left to the collapses.
ZS_INLINE bool zs_lies_on_one_face(const zs_remeshing *work, zs_reader reader, unsigned triangle) {
    zs_xyz corners[3];
    zs_load_corners(&work->mesh, 4 * triangle, corners);
    zs_xyz centre =
        zs_sample_tangent(reader, zs_triangle_point(corners, 1.0f / 3, 1.0f / 3)).normal;
    ZS_ROLLED for (unsigned corner = 0; corner < 3; corner++) {
        zs_xyz normal =
            zs_sample_tangent(reader, zs_triangle_point(corners, corner == 1 ? 0.9f : 0.05f,
                                                        corner == 2 ? 0.9f : 0.05f))
                .normal;
        if (zs_xyz_dot(normal, centre) < 0.9f || zs_are_parallel(normal, centre)) {
            return false;
        }
    }
    return true;
}

// The middle of what an edit replaces.
ZS_INLINE zs_xyz zs_first_apex(const zs_halfedge_mesh *mesh, unsigned kind, unsigned edge) {
    zs_xyz corners[3];
    zs_load_corners(mesh, edge, corners);
    return kind == ZS_EDIT_MOVE         ? corners[0]
           : kind == ZS_EDIT_FLIP       ? corners[2]
           : kind == ZS_EDIT_SPLIT_FACE ? zs_triangle_point(corners, 0.25f, 0.25f)
                                        : zs_xyz_between(corners[0], corners[1], 0.5f);
}

ZS_INLINE void zs_place_apex(const zs_remeshing *work, zs_reader reader, const zs_cavity *cavity,
                             unsigned placement, zs_edit *edit) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    if (placement == ZS_PLACE_BY_QUADRIC) {
        zs_quadric quadric = zs_edge_quadric(work, edit->edge);
        edit->apex = zs_collapse_position(work, edit->edge, &quadric, 0.5f);
    } else if (placement == ZS_PLACE_BY_PROJECTING) {
        edit->apex = zs_project_apex(work, reader, cavity, edit->apex);
    } else if (placement != ZS_PLACE_AS_IS) {
        zs_xyz wanted = edit->apex;
        for (unsigned place = 0; placement == ZS_PLACE_BY_SMOOTHING && place < cavity->size;
             place++) {
            zs_xyz neighbour = zs_position(mesh, zs_origin(mesh, cavity->boundary[place]));
            wanted = zs_xyz_along(wanted, zs_xyz_subtract(neighbour, edit->apex),
                                  0.7f / (float)cavity->size);
        }
        edit->apex = zs_fit_apex(work, reader, cavity, edit->apex, wanted,
                                 placement == ZS_PLACE_BY_SMOOTHING ? 0.2f : 0.6f);
    }
}

// The sample that the edit's triangle misses most, or a point that only just reaches it.
ZS_INLINE zs_xyz zs_covering_apex(const zs_remeshing *work, const zs_edit *edit, bool stops_short) {
    zs_xyz sample = work->samples[(unsigned)work->editing.states[edit->edge / 4].missed].position;
    zs_xyz normal = zs_shape_at(&work->mesh, edit->edge).normal;
    zs_xyz back = zs_xyz_subtract(edit->apex, sample);
    back = edit->kind == ZS_EDIT_MOVE ? back : zs_xyz_scale(normal, zs_xyz_dot(normal, back));
    return zs_xyz_along(sample, zs_xyz_unit(back, zs_xyz_zero()),
                        stops_short ? 0.6f * work->tolerance : 0);
}

ZS_CALLED void zs_propose_repair(const zs_remeshing *work, unsigned item, zs_reader reader) {
    const struct {
        unsigned char kind, placement;
    } rows[ZS_REPAIR_CANDIDATES / 3] = {
        {ZS_EDIT_MOVE, ZS_PLACE_BY_FITTING},       {ZS_EDIT_SPLIT, ZS_PLACE_BY_FITTING},
        {ZS_EDIT_SPLIT_FACE, ZS_PLACE_BY_FITTING}, {ZS_EDIT_FLIP, ZS_PLACE_AS_IS},
        {ZS_EDIT_COLLAPSE, ZS_PLACE_BY_QUADRIC},   {ZS_EDIT_COLLAPSE, ZS_PLACE_BY_FITTING},
        {ZS_EDIT_MOVE, ZS_PLACE_BY_SMOOTHING},     {ZS_EDIT_MOVE, ZS_PLACE_BY_PROJECTING},
        {ZS_EDIT_SPLIT, ZS_PLACE_BY_PROJECTING}};
    const zs_halfedge_mesh *mesh = &work->mesh;
    unsigned goal = work->editing.goal;
    unsigned triangle = work->editing.items[item / zs_candidates_for(goal)];
    unsigned which = item % zs_candidates_for(goal);
    unsigned row = goal < ZS_GOAL_REPAIR   ? (which < 3 ? 8 : 1)
                   : goal == ZS_GOAL_COVER ? which / 3 % 3
                                           : which / 3;
    unsigned edge =
        goal == ZS_GOAL_REFINE ? zs_longest_edge(mesh, triangle) : 4 * triangle + which % 3;
    zs_edit edit =
        zs_candidate(work, rows[row].kind, edge, zs_first_apex(mesh, rows[row].kind, edge), 0);
    if (which == 0) {
        mesh->triangles[triangle].tried = (unsigned short)work->editing.round;
    }
    zs_cavity cavity;
    bool is_valid = (edit.kind < ZS_EDIT_SPLIT || zs_edge_length(mesh, edge) > work->tolerance) &&
                    !zs_was_refused(mesh, edge, work->editing.since) &&
                    zs_find_cavity(mesh, edit.kind, edge, &cavity) &&
                    zs_keeps_topology(mesh, edit.kind, edge, &cavity) &&
                    (goal != ZS_GOAL_REFINE || zs_lies_on_one_face(work, reader, triangle));
    if (is_valid && goal == ZS_GOAL_COVER) {
        edit.apex = zs_covering_apex(work, &edit, which >= ZS_COVER_CANDIDATES / 2);
    } else if (is_valid) {
        zs_place_apex(work, reader, &cavity, rows[row].placement, &edit);
    }
    edit.state =
        is_valid && zs_is_plausible(work, &edit, &cavity) ? ZS_EDIT_CANDIDATE : ZS_EDIT_ABSENT;
    work->editing.edits[item] = edit;
    work->filter.flags[item] = edit.state == ZS_EDIT_CANDIDATE;
}

#endif
