// Measures the whole mesh: from each triangle to the surface, and from samples of the surface back
// to the triangles. The first cannot see a part that is missing, and the second cannot see one that
// should not be there.
#ifndef ZEROSET_KERNELS_DECIMATE_VERIFY_H
#define ZEROSET_KERNELS_DECIMATE_VERIFY_H

#include "runtime/kernels/decimate/round.h"

ZS_INLINE void zs_raise_to(zs_u64 *place, zs_u64 key) {
    if (zs_atomic_get(place) < key) {
        zs_atomic_max(place, key);
    }
}

// Measures a triangle, unless none of its corners has changed since the round `changed_since`.
ZS_CALLED void zs_verify_triangle(const zs_remeshing *work, unsigned triangle, zs_reader reader) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    const zs_editing *editing = &work->editing;
    if (!zs_triangle_exists(mesh, triangle)) {
        return;
    }

    zs_lanes lanes = zs_lanes_of(work->lanes);
    zs_triangle_state *state = &editing->states[triangle];
    if (zs_has_changed(mesh, triangle, editing->changed_since) ||
        (editing->density == ZS_EXHAUSTIVE && state->relative > 1)) {
        zs_measure_in_place(work, reader, lanes, triangle);
    }
    if (lanes.own == 0) {
        state->missed = 0;
        zs_raise_to(&work->counters->farthest, zs_distance_key(state->distance, triangle));
    }
}

// Finds the place of the greater of the two distances that the counters have.
ZS_INLINE void zs_locate_deviation(const zs_remeshing *work, unsigned item) {
    zs_remesh_counters *counters = work->counters;
    unsigned triangle = (unsigned)counters->farthest;
    (void)item;
    if (counters->missed >> 32 > counters->farthest >> 32) {
        counters->place = work->samples[(unsigned)counters->missed].position;
    } else if (zs_triangle_exists(&work->mesh, triangle)) {
        zs_xyz corners[3];
        zs_load_corners(&work->mesh, 4 * triangle, corners);
        counters->place = zs_point_of_weights(corners, work->editing.states[triangle].peak);
    }
}

// Measures a triangle's samples, and tells the triangles nearest to one that is missed. One that is
// no farther than the mesh is known to be from the surface needs no exact answer.
ZS_CALLED void zs_verify_samples(const zs_remeshing *work, unsigned triangle) {
    const zs_triangle_state *state = &work->editing.states[triangle];
    float known =
        zs_lesser(zs_key_distance(work->counters->farthest), ZS_DENSE_SHARE * work->tolerance);
    for (unsigned number = state->samples; number != ZS_NONE; number = work->samples[number].next) {
        const zs_surface_sample *sample = &work->samples[number];
        float enough = zs_greater(known, zs_slack(work));
        if (zs_distance_to(&work->mesh, triangle, sample->position) <= enough) {
            continue;
        }
        zs_u64 nearest = zs_find_nearest(work, sample->position, enough);
        float distance = zs_key_distance(nearest);
        zs_u64 key = zs_distance_key(distance, number);
        zs_raise_to(&work->counters->missed, distance > enough ? key : 0);
        // A sample that is farther than any probe goes belongs to no part of the mesh. Reaching for
        // it would only make a spike.
        bool is_in_reach = distance > zs_sample_reach(work) && distance < 4 * work->tolerance;
        for (unsigned side = 0; side < 4 && is_in_reach; side++) {
            unsigned edge = 4 * (unsigned)nearest + side;
            zs_raise_to(
                &work->editing.states[(side < 3 ? zs_twin(&work->mesh, edge) : edge) / 4].missed,
                key);
        }
    }
}

// Has the next edits look at a faulty triangle's corners, as if they had just changed.
ZS_INLINE void zs_stamp_faulty(const zs_remeshing *work, unsigned triangle) {
    const zs_triangle_state *state = &work->editing.states[triangle];
    if (zs_triangle_exists(&work->mesh, triangle) &&
        (state->missed || state->distance > work->tolerance)) {
        for (unsigned corner = 0; corner < 3; corner++) {
            zs_atomic_put(
                &work->mesh.vertices[zs_origin(&work->mesh, 4 * triangle + corner)].changed,
                (unsigned short)work->editing.round);
        }
    }
}

// The field's normal; or zero on a crease, which has one for each side.
ZS_CALLED void zs_pack_normal(const zs_remeshing *work, unsigned vertex, zs_reader reader) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    if (!zs_vertex_exists(mesh, vertex)) {
        return;
    }
    zs_xyz normal = zs_sample_tangent(reader, zs_position(mesh, vertex)).normal;
    ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertex].outgoing) {
        zs_xyz corners[3];
        zs_load_corners(mesh, edge, corners);
        if (zs_xyz_dot(zs_sample_tangent(reader, zs_triangle_point(corners, 0.1f, 0.1f)).normal,
                       normal) < ZS_SAME_FACE) {
            normal = zs_xyz_zero();
            break;
        }
    }
    work->indexed.normals[work->numbers[vertex]] = normal;
}

#endif
