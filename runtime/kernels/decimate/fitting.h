// Vertex fitting: finds where an edit's apex belongs from the field alone, on the face, the crease
// or the corner that its fan lies around.
#ifndef ZEROSET_KERNELS_DECIMATE_FITTING_H
#define ZEROSET_KERNELS_DECIMATE_FITTING_H

#include "runtime/kernels/decimate/collapse.h"

// Adds the faces under a fan, as seen this part of the way from the apex to the boundary.
ZS_CALLED void zs_gather_faces(const zs_remeshing *work, zs_reader reader, const zs_cavity *cavity,
                               zs_xyz apex, float part, zs_faces *faces) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    faces->count = 0;
    ZS_ROLLED for (unsigned place = 0; place < cavity->size; place++) {
        unsigned side = cavity->boundary[place];
        zs_xyz middle = zs_xyz_between(zs_position(mesh, zs_origin(mesh, side)),
                                       zs_position(mesh, zs_destination(mesh, side)), 0.5f);
        zs_xyz point = zs_xyz_between(apex, middle, part);
        zs_tangent_sample sample = zs_sample_tangent(reader, point);
        if (fabsf(sample.distance) < zs_xyz_distance(apex, middle)) {
            zs_faces_add(faces, point, sample);
        }
    }
}

// The mean direction of a fan, and its size.
ZS_INLINE zs_triangle_shape zs_fan_shape(const zs_halfedge_mesh *mesh, const zs_cavity *cavity,
                                         zs_xyz apex) {
    zs_triangle_shape fan = {{0, 0, 0}, 0, 0};
    for (unsigned place = 0; place < cavity->size; place++) {
        unsigned side = cavity->boundary[place];
        zs_triangle_shape shape = zs_shape_of(zs_position(mesh, zs_origin(mesh, side)),
                                              zs_position(mesh, zs_destination(mesh, side)), apex);
        fan.normal = zs_xyz_along(fan.normal, shape.normal, shape.height * shape.longest);
        fan.longest = zs_greater(shape.longest, fan.longest);
    }
    fan.normal = zs_xyz_unit(fan.normal, zs_xyz_zero());
    return fan;
}

// The nearest point of the surface, or where the field jumps, the one along the fan's normal.
ZS_CALLED zs_xyz zs_project_apex(const zs_remeshing *work, zs_reader reader,
                                 const zs_cavity *cavity, zs_xyz apex) {
    zs_triangle_shape fan = zs_fan_shape(&work->mesh, cavity, apex);
    zs_tangent_sample sample = zs_sample_tangent(reader, apex);
    zs_xyz nearest = apex;
    bool is_inside = sample.distance < 0;
    zs_xyz direction = zs_xyz_scale(fan.normal, is_inside ? 1.0f : -1.0f);
    bool projects = zs_project(reader, &nearest, sample, zs_slack(work), fan.longest);
    float reach = projects ? 0.5f * zs_xyz_distance(nearest, apex)
                           : zs_lesser(0.5f * fan.longest, work->cell);
    float change =
        reach > zs_slack(work) ? zs_sign_change(reader, apex, is_inside, direction, reach, 10) : -1;
    return change >= 0 ? zs_xyz_along(apex, direction, change) : nearest;
}

// The place nearest to `wanted` where the faces around `apex` meet. They are first seen from
// `part` of the way out, and then from nearer, where their tangent planes are more exact.
ZS_CALLED zs_xyz zs_fit_apex(const zs_remeshing *work, zs_reader reader, const zs_cavity *cavity,
                             zs_xyz apex, zs_xyz wanted, float part) {
    float reach = 2 * zs_fan_shape(&work->mesh, cavity, apex).longest + 2 * work->cell;
    zs_xyz start = apex;
    ZS_ROLLED for (int step = 0; step < 2; step++) {
        zs_faces faces;
        zs_gather_faces(work, reader, cavity, apex, step == 0 ? part : 0.1f, &faces);
        zs_xyz meeting = zs_faces_meeting(&faces, wanted);
        if (!(zs_xyz_distance(meeting, start) < reach)) {
            break;
        }
        apex = wanted = meeting;
    }
    return zs_project_apex(work, reader, cavity, apex);
}

// The quadric of a vertex that has been put somewhere new: the planes under its triangles.
ZS_CALLED zs_quadric zs_fan_quadric(const zs_remeshing *work, zs_reader reader, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    zs_quadric quadric = zs_quadric_empty();
    ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertex].outgoing) {
        zs_xyz corners[3];
        zs_load_corners(mesh, edge, corners);
        zs_xyz point = zs_triangle_point(corners, 0.1f, 0.1f);
        zs_xyz normal = zs_shape_of(corners[0], corners[1], corners[2]).normal;
        zs_tangent_sample sample = zs_sample_tangent(reader, point);
        if (fabsf(sample.distance) < 4 * work->tolerance &&
            zs_xyz_dot(sample.normal, normal) > 0.1f) {
            bool is_flat = zs_xyz_distance(normal, sample.normal) < 1e-4f;
            zs_quadric_add_plane(&quadric, sample.normal, point, sample.distance,
                                 is_flat ? ZS_FLAT_WEIGHT : 1);
        } else {
            zs_quadric_add_plane(&quadric, normal, point, 0, 1);
        }
    }
    return quadric;
}

#endif
