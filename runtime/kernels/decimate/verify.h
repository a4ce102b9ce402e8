// Measures the whole mesh: from each triangle to the surface, and from samples of the surface back
// to the triangles. The first cannot see a part that is missing, and the second cannot see one that
// should not be there.
#ifndef ZEROSET_KERNELS_DECIMATE_VERIFY_H
#define ZEROSET_KERNELS_DECIMATE_VERIFY_H

#include "kernels/decimate/round.h"

// A distance and whose it is, in one word that sorts by the distance.
ZS_INLINE zs_u64 zs_distance_key(float distance, unsigned number) {
    return (zs_u64)zs_float_bits(distance) << 32 | number;
}

ZS_INLINE void zs_raise_to(zs_u64 *place, zs_u64 key) {
    if (zs_atomic_get(place) < key) {
        zs_atomic_max(place, key);
    }
}

// Measures a triangle, unless none of its corners has changed since the round `since`.
ZS_CALLED void zs_verify_triangle(const zs_remeshing *work, unsigned triangle, zs_reader reader) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    const zs_editing *editing = &work->editing;
    if (!zs_triangle_exists(mesh, triangle)) {
        return;
    }
    bool is_stale = false;
    for (unsigned corner = 0; corner < 3; corner++) {
        is_stale |=
            mesh->vertices[mesh->triangles[triangle].origins[corner]].changed >= editing->since;
    }
    zs_lanes lanes = zs_lanes_of(work->lanes);
    zs_triangle_state *state = &editing->states[triangle];
    if (is_stale || (editing->density == ZS_EXHAUSTIVE && state->relative > 1)) {
        zs_measure_in_place(work, reader, lanes, triangle);
    }
    if (lanes.own == 0) {
        state->missed = 0;
        zs_raise_to(&work->counters->farthest, zs_distance_key(state->distance, triangle));
    }
}

// Finds the place of the greater of the two distances that the counters have.
ZS_CALLED void zs_locate_deviation(const zs_remeshing *work, unsigned item, zs_reader reader) {
    zs_remesh_counters *counters = work->counters;
    zs_lanes lanes = zs_lanes_of(work->lanes);
    (void)item;
    counters->place =
        counters->missed >> 32 > counters->farthest >> 32
            ? work->samples[(unsigned)counters->missed]
            : zs_measure_in_place(work, reader, lanes, (unsigned)counters->farthest).farthest;
}

// Before any measured edit, the vertices are still on the surface.
ZS_INLINE void zs_keep_sample(const zs_remeshing *work, unsigned vertex) {
    work->samples[work->sample_count + vertex] = zs_vertex_exists(&work->mesh, vertex)
                                                     ? zs_position(&work->mesh, vertex)
                                                     : zs_xyz_of(ZS_NAN, 0, 0);
}

#define ZS_SAMPLE_RUN 8 // Samples in a row are mostly near the same triangle.

// The key of the nearest triangle; or of any that is within `enough`.
ZS_INLINE zs_u64 zs_find_nearest(const zs_remeshing *work, zs_xyz point, float enough) {
    zs_u64 nearest = zs_distance_key(ZS_INFINITY, 0);
    float reach = work->tolerance / 4;
    float distance = ZS_INFINITY;
    while (distance > reach && reach < ZS_FAR) {
        reach *= 4;
        zs_bvh_search search = zs_search_box(&work->bvh, zs_box_around(point, reach));
        for (unsigned triangle;
             distance > enough && (triangle = zs_next_triangle(&work->bvh, &search)) != ZS_NONE;) {
            zs_facet facet = zs_facet_of(&work->bvh, triangle);
            zs_u64 key = zs_distance_key(
                zs_triangle_distance(point, facet.corners[0], facet.corners[1], facet.corners[2]),
                triangle);
            nearest = key < nearest ? key : nearest;
            distance = zs_bits_float((unsigned)(nearest >> 32));
        }
    }
    return nearest;
}

// A sample that is no farther than the mesh is known to be from the surface needs no exact answer.
ZS_CALLED void zs_verify_samples(const zs_remeshing *work, unsigned run) {
    float enough = zs_lesser(zs_bits_float((unsigned)(work->counters->farthest >> 32)),
                             ZS_DENSE_SHARE * work->tolerance);
    unsigned last = ZS_NONE;
    for (unsigned sample = run * ZS_SAMPLE_RUN;
         sample < (run + 1) * ZS_SAMPLE_RUN && sample < work->sample_count; sample++) {
        zs_xyz point = work->samples[sample];
        if (point.x != point.x) {
            continue;
        }
        if (last != ZS_NONE) {
            zs_facet facet = zs_facet_of(&work->bvh, last);
            if (zs_triangle_distance(point, facet.corners[0], facet.corners[1], facet.corners[2]) <=
                enough) {
                continue;
            }
        }
        zs_u64 nearest = zs_find_nearest(work, point, enough);
        float distance = zs_bits_float((unsigned)(nearest >> 32));
        last = (unsigned)nearest;
        if (distance > enough) {
            zs_raise_to(&work->counters->missed, zs_distance_key(distance, sample));
        }
        if (distance > ZS_DENSE_SHARE * work->tolerance) {
            zs_raise_to(&work->editing.states[last].missed, zs_distance_key(distance, sample));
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
