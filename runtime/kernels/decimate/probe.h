// Searches for surface that reaches past the mesh, and makes what it finds a surface sample.
//
// A tip, a knife edge or a crack that the mesh cuts short is the nearest surface to a point a few
// tolerances off the mesh. So such points are projected, from over every corner and crease, and
// each triangle's farthest point. Where the mesh is ragged its edges are short, and the search is
// dense.
#ifndef ZEROSET_KERNELS_DECIMATE_PROBE_H
#define ZEROSET_KERNELS_DECIMATE_PROBE_H

#include "runtime/kernels/decimate/samples.h"

#define ZS_PROBE_HEIGHT 3 // Tolerances.
#define ZS_MOST_EDGE_PROBES 12

// Points that the mesh only just reaches are kept too, so that no later edit loses them.
ZS_INLINE float zs_probe_threshold(const zs_remeshing *work) {
    return 0.85f * work->tolerance;
}

ZS_INLINE unsigned zs_hash_of_place(zs_xyz place) {
    return zs_scramble(zs_scramble(zs_scramble(zs_float_bits(place.x)) ^ zs_float_bits(place.y)) ^
                       zs_float_bits(place.z));
}

typedef struct zs_probing {
    unsigned triangle;
    float distance; // Of the farthest point that has been found,
    zs_xyz point;   // which is this.
    zs_lanes lanes;
    unsigned turn; // The lanes take the probes in turn.
} zs_probing;

// Projects the point that is `height` along a unit direction from `foot`. Returns how far the
// result is from the mesh, or 0 if that is of no interest.
ZS_INLINE float zs_cast_probe(const zs_remeshing *work, zs_reader reader, unsigned triangle,
                              zs_xyz foot, zs_xyz direction, float height, zs_xyz *point) {
    float enough = 0.7f * work->tolerance;
    *point = zs_xyz_along(foot, direction, height);
    zs_tangent_sample sample = zs_sample_tangent(reader, *point);
    bool is_inside = sample.distance < 0;
    bool projects = zs_project(reader, point, sample, zs_slack(work), 2 * height);
    if (!projects) { // The field may jump.
        zs_xyz down = zs_xyz_scale(direction, -1);
        float change = zs_sign_change(reader, *point, is_inside, down, height - enough, 7);
        *point = change < 0 ? foot : zs_xyz_along(*point, down, change);
    }
    if (zs_distance_to(&work->mesh, triangle, *point) <= enough) {
        return 0;
    }
    float distance = zs_key_distance(zs_find_nearest(work, *point, enough));
    return distance > enough &&
                   (!projects ||
                    zs_is_boundary(reader, *point, zs_xyz_along(foot, direction, -work->tolerance),
                                   work->tolerance))
               ? distance
               : 0;
}

// From a point of the triangle. Probing again from what is found slides it along a ridge.
ZS_CALLED void zs_probe(const zs_remeshing *work, zs_reader reader, zs_probing *probing,
                        zs_xyz foot, zs_xyz direction, float tolerances) {
    if (probing->turn++ % probing->lanes.count != probing->lanes.own) {
        return;
    }
    float last = 0;
    ZS_ROLLED for (int step = 0; step < 4; step++) {
        zs_xyz point;
        float distance = zs_cast_probe(work, reader, probing->triangle, foot, direction,
                                       tolerances * work->tolerance, &point);
        // Samples come in any order, and go to any lane, so a tie goes by a hash.
        if (distance > probing->distance ||
            (distance == probing->distance &&
             zs_hash_of_place(point) > zs_hash_of_place(probing->point))) {
            probing->distance = distance;
            probing->point = point;
        }
        if (!(distance > last + work->tolerance / 64) || distance > work->tolerance) {
            return;
        }
        last = distance;
        foot = point;
    }
}

// Both ways along the mean of the normals around a vertex, by their angles or nearly.
ZS_INLINE void zs_probe_vertex(const zs_remeshing *work, zs_reader reader, zs_probing *probing,
                               unsigned outgoing) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    zs_xyz mean = zs_xyz_zero();
    ZS_EACH_OUTGOING(edge, mesh, outgoing) {
        zs_xyz corners[3];
        zs_load_corners(mesh, edge, corners);
        float chord = zs_xyz_distance(zs_xyz_unit(zs_xyz_subtract(corners[1], corners[0]), mean),
                                      zs_xyz_unit(zs_xyz_subtract(corners[2], corners[0]), mean));
        mean = zs_xyz_along(mean, zs_shape_at(mesh, edge).normal, chord);
    }
    mean = zs_xyz_unit(mean, zs_shape_at(mesh, outgoing).normal);
    ZS_ROLLED for (int side = -1; side <= 1; side += 2) {
        zs_probe(work, reader, probing, zs_position(mesh, zs_origin(mesh, outgoing)),
                 zs_xyz_scale(mean, (float)side), ZS_PROBE_HEIGHT);
    }
}

// Along an edge, on the side to which it points. A jump or a third face can mislead from there,
// so each face is tried for going on, too.
ZS_INLINE void zs_probe_edge(const zs_remeshing *work, zs_reader reader, zs_probing *probing,
                             unsigned edge) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    zs_xyz corners[3];
    zs_load_corners(mesh, edge, corners);
    zs_xyz own = zs_shape_at(mesh, edge).normal;
    zs_xyz other = zs_shape_at(mesh, zs_twin(mesh, edge)).normal;
    if (zs_xyz_dot(own, other) > ZS_ONE_FACE) {
        return;
    }
    zs_xyz along = zs_xyz_subtract(corners[1], corners[0]);
    zs_xyz away = zs_xyz_unit(zs_xyz_cross(along, zs_xyz_subtract(own, other)), own);
    unsigned count = 1 + (unsigned)zs_lesser(zs_xyz_length(along) / (1.5f * work->tolerance),
                                             ZS_MOST_EDGE_PROBES);
    ZS_ROLLED for (unsigned i = 0; i < count; i++) {
        zs_xyz foot = zs_xyz_along(corners[0], along, ((float)i + 0.5f) / (float)count);
        zs_probe(work, reader, probing, foot, away, ZS_PROBE_HEIGHT);
        ZS_ROLLED for (int face = 0; face < 2; face++) {
            zs_probe(
                work, reader, probing, foot,
                zs_xyz_unit(face ? zs_xyz_cross(other, along) : zs_xyz_cross(along, own), away),
                1.3f);
        }
    }
}

// From the samples that stand out from a triangle on a face of their own, as in a shallow groove.
ZS_INLINE void zs_probe_samples(const zs_remeshing *work, zs_reader reader, zs_probing *probing) {
    zs_xyz normal = zs_shape_at(&work->mesh, 4 * probing->triangle).normal;
    zs_xyz corner = zs_position(&work->mesh, zs_origin(&work->mesh, 4 * probing->triangle));
    ZS_ROLLED for (unsigned number = work->editing.states[probing->triangle].samples;
                   number != ZS_NONE; number = work->samples[number].next) {
        zs_xyz foot = work->samples[number].position;
        float height = zs_xyz_dot(normal, zs_xyz_subtract(foot, corner));
        if (fabsf(height) > work->tolerance / 4 &&
            (work->samples[number].is_rough ||
             zs_xyz_dot(zs_sample_tangent(reader, foot).normal, normal) < ZS_SAME_FACE)) {
            zs_probe(work, reader, probing, foot, zs_xyz_scale(normal, height < 0 ? -1.0f : 1.0f),
                     ZS_PROBE_HEIGHT);
        }
    }
}

ZS_CALLED zs_probing zs_probe_triangle(const zs_remeshing *work, zs_reader reader,
                                       unsigned triangle) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    zs_probing probing = {
        triangle, zs_probe_threshold(work), {0, 0, 0}, zs_lanes_of(work->lanes), 0};
    ZS_ROLLED for (unsigned edge = 4 * triangle; edge < 4 * triangle + 3; edge++) {
        if (mesh->vertices[zs_origin(mesh, edge)].outgoing == edge) {
            zs_probe_vertex(work, reader, &probing, edge);
        }
        if (zs_stands_for_edge(mesh, edge)) {
            zs_probe_edge(work, reader, &probing, edge);
        }
    }
    zs_xyz corners[3];
    zs_load_corners(mesh, 4 * triangle, corners);
    zs_xyz peak = zs_point_of_weights(corners, work->editing.states[triangle].peak);
    ZS_ROLLED for (int i = 0; i < 4; i++) {
        float side = i % 2 ? -1.0f : 1.0f;
        zs_probe(work, reader, &probing,
                 i < 2 ? peak : zs_triangle_point(corners, 1.0f / 3, 1.0f / 3),
                 zs_xyz_scale(zs_shape_at(mesh, 4 * triangle).normal, side), ZS_PROBE_HEIGHT);
    }
    zs_probe_samples(work, reader, &probing);
    return probing;
}

// Flags the triangles, among those that have changed since the round `changed_since`, that find
// something.
ZS_CALLED void zs_flag_by_probes(const zs_remeshing *work, unsigned triangle, zs_reader reader) {
    zs_lanes lanes = zs_lanes_of(work->lanes);
    zs_probing probing = {triangle, 0, {0, 0, 0}, lanes, 0};
    if (zs_has_changed(&work->mesh, triangle, work->editing.changed_since)) {
        probing = zs_probe_triangle(work, reader, triangle);
    }
    // The lane with the farthest point writes it.
    zs_u64 key = zs_distance_key(probing.distance, zs_hash_of_place(probing.point));
    if (zs_lanes_max(lanes, key) == key) {
        work->filter.flags[triangle] = probing.distance > zs_probe_threshold(work);
        work->editing.finds[triangle] = probing.point;
    }
}

ZS_INLINE void zs_keep_probe(const zs_remeshing *work, unsigned triangle) {
    if (work->filter.flags[triangle]) {
        zs_surface_sample sample = {work->editing.finds[triangle], ZS_NONE, 0, 0, 0};
        work->samples[work->sample_count + zs_flagged_before(work, triangle)] = sample;
    }
}

#endif
