// Proposes edits for the triangles that are over their limit, or that miss a surface sample.
//
// Each such triangle has several candidates, which are all measured. Those that lower the penalty
// then compete by how much they do.
#ifndef ZEROSET_KERNELS_DECIMATE_REPAIR_H
#define ZEROSET_KERNELS_DECIMATE_REPAIR_H

#include "runtime/kernels/decimate/fitting.h"

// How an apex is found.
enum zs_placement {
    ZS_PLACE_AS_IS,
    ZS_PLACE_BY_QUADRIC,
    ZS_PLACE_BY_FITTING,
    ZS_PLACE_BY_PROJECTING,
    ZS_PLACE_BY_SMOOTHING, // Fitting, from the middle of the neighbours.
    ZS_PLACE_AT_SAMPLE,
    ZS_PLACE_SHORT_OF_SAMPLE,
};

typedef struct zs_repair {
    unsigned char kind;
    unsigned char placement;
} zs_repair;

// A triangle has a candidate for each of its goal's repairs, on each of its half-edges.
ZS_INLINE unsigned zs_candidates_for(unsigned goal) {
    return 3 * (goal == ZS_GOAL_REPAIR ? 9 : goal == ZS_GOAL_COVER ? 8 : 3);
}

ZS_INLINE zs_repair zs_repair_for(unsigned goal, unsigned which) {
    const zs_repair repairs[9] = {
        // The first three are for subdividing too.
        {ZS_EDIT_SPLIT, ZS_PLACE_BY_PROJECTING},   {ZS_EDIT_SPLIT, ZS_PLACE_BY_FITTING},
        {ZS_EDIT_COLLAPSE, ZS_PLACE_BY_FITTING},   {ZS_EDIT_COLLAPSE, ZS_PLACE_BY_QUADRIC},
        {ZS_EDIT_SPLIT_FACE, ZS_PLACE_BY_FITTING}, {ZS_EDIT_FLIP, ZS_PLACE_AS_IS},
        {ZS_EDIT_MOVE, ZS_PLACE_BY_FITTING},       {ZS_EDIT_MOVE, ZS_PLACE_BY_SMOOTHING},
        {ZS_EDIT_MOVE, ZS_PLACE_BY_PROJECTING}};
    const unsigned char covering[4] = {ZS_EDIT_MOVE, ZS_EDIT_SPLIT, ZS_EDIT_SPLIT_FACE,
                                       ZS_EDIT_COLLAPSE};
    zs_repair cover = {covering[which % 4],
                       (unsigned char)(which < 4 ? ZS_PLACE_AT_SAMPLE : ZS_PLACE_SHORT_OF_SAMPLE)};
    return goal == ZS_GOAL_COVER ? cover : repairs[which];
}

ZS_INLINE float zs_missed_distance(const zs_remeshing *work, unsigned triangle) {
    return zs_key_distance(work->editing.states[triangle].missed);
}

#define ZS_BLEMISH_ROUNDS 4

// A triangle is tried again once something around it has changed. One that is near enough, and has
// only a blemish, is tried only in a goal's first rounds; one that is not, anew for each goal.
ZS_INLINE void zs_flag_faulty(const zs_remeshing *work, unsigned triangle) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    const zs_editing *editing = &work->editing;
    const zs_triangle *own = &mesh->triangles[triangle];
    const zs_triangle_state *state = &editing->states[triangle];
    bool is_faulty = zs_triangle_exists(mesh, triangle) &&
                     (editing->goal == ZS_GOAL_COVER ? state->missed != 0
                      : editing->goal == ZS_GOAL_SUBDIVIDE
                          ? state->relative > 1 && state->distance > work->tolerance
                          : state->relative > 1);
    bool is_off = editing->goal != ZS_GOAL_REPAIR || state->distance > zs_allowed_distance(work);
    bool is_new = is_off && own->tried < editing->since;
    is_faulty &= is_off || (editing->round < editing->since + ZS_BLEMISH_ROUNDS &&
                            zs_has_changed(mesh, triangle, editing->changed_since));
    for (unsigned corner = 0; is_faulty && corner < 3; corner++) {
        const zs_vertex *vertex = &mesh->vertices[own->origins[corner]];
        is_new |= vertex->changed >= own->tried || vertex->taken >= own->tried;
        is_faulty = !(vertex->flags & ZS_VERTEX_LOCKED);
    }
    work->filter.flags[triangle] = is_faulty && is_new;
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

    const zs_halfedge_mesh *mesh = &work->mesh;
    unsigned goal = work->editing.goal;
    unsigned triangle = work->editing.items[item / zs_candidates_for(goal)];
    unsigned which = item % zs_candidates_for(goal);
    zs_repair repair = zs_repair_for(goal, which / 3);
    unsigned edge = 4 * triangle + which % 3;
    zs_edit edit = zs_candidate(work, repair.kind, edge, zs_first_apex(mesh, repair.kind, edge), 0);
    if (which == 0) {
        mesh->triangles[triangle].tried = (unsigned short)work->editing.round;
    }
    zs_cavity cavity;
    // To subdivide or cover, only slivers are collapsed, until nothing else has helped.
    float length = zs_edge_length(mesh, edge) / work->tolerance;
    bool is_valid = (!zs_adds_vertex(edit.kind) || length > 1) &&
                    (edit.kind != ZS_EDIT_COLLAPSE || goal == ZS_GOAL_REPAIR ||
                     work->editing.is_stuck || length < 4) &&
                    !zs_was_refused(mesh, edge, work->editing.since) &&
                    zs_find_cavity(mesh, edit.kind, edge, &cavity) &&
                    zs_keeps_topology(mesh, edit.kind, edge, &cavity);
    if (is_valid && goal == ZS_GOAL_COVER) {
        edit.apex = zs_covering_apex(work, &edit, repair.placement == ZS_PLACE_SHORT_OF_SAMPLE);
    } else if (is_valid) {
        zs_place_apex(work, reader, &cavity, repair.placement, &edit);
    }
    edit.state =
        is_valid && zs_is_plausible(work, &edit, &cavity) ? ZS_EDIT_CANDIDATE : ZS_EDIT_ABSENT;
    work->editing.edits[item] = edit;
    work->filter.flags[item] = edit.state == ZS_EDIT_CANDIDATE;
}

#endif
