// Searches for surface that reaches past the mesh, and makes what it finds a surface sample.
//
// A tip, a knife edge or a crack that the mesh cuts short is the nearest surface to a point a few
// tolerances off the mesh. So such points are projected, from over every corner and crease, and
// each triangle's farthest point. Where the mesh is ragged its edges are short, and the search is
// dense.
#ifndef ZEROSET_KERNELS_DECIMATE_PROBE_H
#define ZEROSET_KERNELS_DECIMATE_PROBE_H

#include "kernels/decimate/samples.h"

#define ZS_PROBE_HEIGHT 3 // Tolerances.
#define ZS_MOST_EDGE_PROBES 12

// Whether the solid's boundary is at a zero of the field. A face that is hidden in the solid, or
// goes on through empty space, has the same sign all round. A thin sheet is entered by a very short
// step along its normal, and a tip from `behind`, on the side of the mesh.
ZS_INLINE bool zs_is_boundary(const zs_remeshing *work, zs_reader reader, zs_xyz zero,
                              zs_xyz behind) {
    float rounding = work->surface.rounding;
    float step = zs_greater(work->tolerance / 16, 8 * rounding);
    zs_xyz normal = zs_sample_tangent(reader, zero).normal;
    zs_xyz back = zs_xyz_unit(zs_xyz_subtract(behind, zero), normal);
    bool has_inside = false;
    bool has_outside = false;
    ZS_ROLLED for (int i = 0; i < 6 && !(has_inside && has_outside); i++) {
        float reach = (i % 2 ? -1.0f : 1.0f) * (i < 2 ? 8 * rounding : step);
        float distance =
            zs_sample_tangent(reader, zs_xyz_along(zero, i < 4 ? normal : back, reach)).distance;
        has_inside |= distance < -2 * rounding;
        has_outside |= distance > 2 * rounding;
    }
    return has_inside && has_outside;
}

// Points that the mesh only just reaches are kept too, so that no later edit loses them.
ZS_INLINE float zs_probe_threshold(const zs_remeshing *work) {
    return 0.85f * work->tolerance;
}

typedef struct zs_probing {
    unsigned triangle;
    float distance; // Of the farthest point that has been found,
    zs_xyz point;   // which is this.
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
                   (!projects || zs_is_boundary(work, reader, *point,
                                                zs_xyz_along(foot, direction, -work->tolerance)))
               ? distance
               : 0;
}

// From a point of the triangle. Probing again from what is found slides it along a ridge.
ZS_CALLED void zs_probe(const zs_remeshing *work, zs_reader reader, zs_probing *probing,
                        zs_xyz foot, zs_xyz direction, float tolerances) {
    float last = 0;
    ZS_ROLLED for (int step = 0; step < 4; step++) {
        zs_xyz point;
        float distance = zs_cast_probe(work, reader, probing->triangle, foot, direction,
                                       tolerances * work->tolerance, &point);
        if (distance > probing->distance) {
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

// Along an edge, on the side to which it points. A jump can hide a tip from there, so beyond a
// short edge each face is tried for going on, too.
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
        ZS_ROLLED for (int face = 0; face < 2 && count <= ZS_MOST_EDGE_PROBES; face++) {
            zs_probe(
                work, reader, probing, foot,
                zs_xyz_unit(face ? zs_xyz_cross(other, along) : zs_xyz_cross(along, own), away),
                1.3f);
        }
    }
}

ZS_CALLED zs_probing zs_probe_triangle(const zs_remeshing *work, zs_reader reader,
                                       unsigned triangle) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    zs_probing probing = {triangle, zs_probe_threshold(work), {0, 0, 0}};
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
    return probing;
}

// Flags the triangles, among those that have changed since the round `since`, that find something.
ZS_CALLED void zs_flag_by_probes(const zs_remeshing *work, unsigned triangle, zs_reader reader) {
    work->filter.flags[triangle] =
        zs_has_changed(&work->mesh, triangle, work->editing.since) &&
        zs_probe_triangle(work, reader, triangle).distance > zs_probe_threshold(work);
}

// Appends a listed triangle's find to the samples.
ZS_CALLED void zs_keep_probe(const zs_remeshing *work, unsigned item, zs_reader reader) {
    zs_surface_sample sample = {zs_probe_triangle(work, reader, work->filter.list[item]).point,
                                ZS_NONE};
    work->samples[work->sample_count + item] = sample;
}

#endif
