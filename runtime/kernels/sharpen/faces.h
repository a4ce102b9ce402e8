// Extended marching cubes (Kobbelt, Botsch, Schwanecke and Seidel, 2001): a patch's feature lies
// where the tangent planes of its vertices meet. Two or three of them stand for its faces.
//
// Places here are in cells from the patch's first vertex.
#ifndef ZEROSET_KERNELS_SHARPEN_FACES_H
#define ZEROSET_KERNELS_SHARPEN_FACES_H

#include "runtime/kernels/sharpen/directions.h"

// How far a third normal must lean along the crease of two others, for the three to be a corner.
#define ZS_CORNER_SINE 0.17f

#define ZS_CLEARANCE 2e-3f // Between a crease and a vertex.

typedef struct zs_tangent {
    zs_xyz point;
    zs_xyz normal;
} zs_tangent;

typedef struct zs_outline {
    zs_xyz origin;
    unsigned count;
    unsigned spanning; // A bit for each side.
    unsigned numbers[ZS_MAX_OUTLINE];
    zs_tangent vertices[ZS_MAX_OUTLINE];
} zs_outline;

typedef struct zs_faces {
    unsigned count;
    unsigned sampled; // So many have a vertex. A third may have been found beyond the patch.
    unsigned vertices[3];
    zs_tangent planes[3]; // As near to the feature as they have been read.
} zs_faces;

ZS_INLINE unsigned zs_side_end(unsigned side, unsigned count) {
    return side + 1 < count ? side + 1 : 0;
}

// Each of a patch's triangles after the first stands on a side of those before it, which runs from
// its first corner to its last.
ZS_INLINE void zs_trace_outline(const zs_sharpening *work, const zs_patch *patch,
                                unsigned outline[ZS_MAX_OUTLINE]) {
    const unsigned *corners = work->indices + 3 * (zs_u64)patch->first_triangle;
    for (unsigned i = 0; i < 3; i++) {
        outline[i] = corners[i];
    }
    for (unsigned count = 3; count < patch->count; count++) {
        corners += 3;
        unsigned place = count;
        for (; outline[place - 1] != corners[0]; place--) {
            outline[place] = outline[place - 1];
        }
        outline[place] = corners[1];
    }
}

ZS_INLINE void zs_load_outline(const zs_sharpening *work, const zs_patch *patch,
                               zs_outline *outline) {
    zs_trace_outline(work, patch, outline->numbers);
    outline->origin = zs_mesh_position(work, outline->numbers[0]);
    outline->count = patch->count;
    outline->spanning = 0;
    zs_tangent *vertices = outline->vertices;
    for (unsigned i = 0; i < patch->count; i++) {
        vertices[i].point =
            zs_offset_between(work, outline->origin, zs_mesh_position(work, outline->numbers[i]));
        vertices[i].normal = zs_normal_of(work, outline->numbers[i]);
    }
    for (unsigned i = 0; i < patch->count; i++) {
        zs_xyz next = vertices[zs_side_end(i, patch->count)].normal;
        outline->spanning |= (unsigned)zs_normals_span_crease(vertices[i].normal, next) << i;
    }
}

// Zero if the first two faces are parallel.
ZS_INLINE zs_xyz zs_crease_direction(const zs_faces *faces) {
    return zs_xyz_unit(zs_xyz_cross(faces->planes[0].normal, faces->planes[1].normal),
                       zs_xyz_of(0, 0, 0));
}

// The two vertices whose normals differ most, and a third if it makes a corner with them.
ZS_INLINE zs_faces zs_choose_faces(const zs_outline *outline) {
    const zs_tangent *vertices = outline->vertices;
    zs_faces faces = {0};
    float least = ZS_INFINITY;
    for (unsigned i = 1; i < outline->count; i++) {
        for (unsigned j = 0; j < i; j++) {
            float cosine = zs_xyz_dot(vertices[i].normal, vertices[j].normal);
            // Faces that look opposite ways meet nowhere near.
            cosine = cosine < -0.995f ? 1 : cosine;
            faces.vertices[0] = cosine < least ? i : faces.vertices[0];
            faces.vertices[1] = cosine < least ? j : faces.vertices[1];
            least = cosine < least ? cosine : least;
        }
    }
    faces.planes[0] = vertices[faces.vertices[0]];
    faces.planes[1] = vertices[faces.vertices[1]];
    zs_xyz direction = zs_crease_direction(&faces);
    float most = ZS_CORNER_SINE;
    for (unsigned i = 0; i < outline->count; i++) {
        float lean = fabsf(zs_xyz_dot(vertices[i].normal, direction));
        faces.vertices[2] = lean > most ? i : faces.vertices[2];
        most = lean > most ? lean : most;
    }
    faces.planes[2] = vertices[faces.vertices[2]];
    faces.count = faces.sampled = most > ZS_CORNER_SINE ? 3 : 2;
    return faces;
}

// Not finite if they do not meet in a point.
ZS_INLINE zs_xyz zs_meet(zs_tangent a, zs_tangent b, zs_tangent c) {
    zs_xyz across = zs_xyz_cross(b.normal, c.normal);
    zs_xyz sum = zs_xyz_scale(across, zs_xyz_dot(a.normal, a.point));
    sum = zs_xyz_along(sum, zs_xyz_cross(c.normal, a.normal), zs_xyz_dot(b.normal, b.point));
    sum = zs_xyz_along(sum, zs_xyz_cross(a.normal, b.normal), zs_xyz_dot(c.normal, c.point));
    return zs_xyz_scale(sum, 1 / zs_xyz_dot(a.normal, across));
}

// Midway between the sides that cross the crease, so that neighbours' features fall in order.
ZS_INLINE zs_xyz zs_anchor_of(const zs_outline *outline) {
    zs_xyz sum = {0, 0, 0};
    float total = 0;
    for (unsigned i = 0; i < outline->count; i++) {
        zs_xyz ends = zs_xyz_add(outline->vertices[i].point,
                                 outline->vertices[zs_side_end(i, outline->count)].point);
        float weight = outline->spanning >> i & 1 ? 1 : 1e-3f;
        sum = zs_xyz_along(sum, ends, weight / 2);
        total += weight;
    }
    return zs_xyz_scale(sum, 1 / total);
}

ZS_INLINE zs_xyz zs_place_feature(const zs_faces *faces, zs_xyz anchor) {
    zs_tangent level = {anchor, zs_crease_direction(faces)};
    return zs_meet(faces->planes[0], faces->planes[1],
                   faces->count == 3 ? faces->planes[2] : level);
}

// The unit vector that leads from the feature across one of the sampled faces, away from the other.
ZS_INLINE zs_xyz zs_into_face(const zs_outline *outline, const zs_faces *faces, unsigned face,
                              zs_xyz feature) {
    zs_tangent own = outline->vertices[faces->vertices[face]];
    zs_tangent other = outline->vertices[faces->vertices[face == 0]];
    float concavity = zs_xyz_dot(zs_xyz_subtract(own.point, feature), other.normal) +
                      zs_xyz_dot(zs_xyz_subtract(other.point, feature), own.normal);
    zs_xyz aside = zs_xyz_along(other.normal, own.normal, -zs_xyz_dot(other.normal, own.normal));
    return zs_xyz_scale(zs_xyz_unit(aside, zs_xyz_of(0, 0, 0)), concavity < 0 ? -1.0f : 1.0f);
}

// A point near the feature, on one of the sampled faces, whose vertex may be almost on the crease.
ZS_INLINE zs_xyz zs_point_on_face(const zs_outline *outline, const zs_faces *faces, unsigned face,
                                  zs_xyz feature) {
    zs_xyz toward = zs_xyz_subtract(outline->vertices[faces->vertices[face]].point, feature);
    return zs_xyz_along(zs_xyz_along(feature, toward, 0.15f),
                        zs_into_face(outline, faces, face, feature), 0.04f);
}

// A curved crease is drawn as chords, and one could pass on the wrong side of a vertex that is all
// but on the crease. So the feature steps back from such a vertex.
ZS_INLINE zs_xyz zs_clear_of_vertices(const zs_outline *outline, const zs_faces *faces,
                                      zs_xyz feature) {
    ZS_ROLLED for (unsigned face = 0; face < 2; face++) {
        zs_xyz inward = zs_into_face(outline, faces, face, feature);
        float room = ZS_CLEARANCE;
        for (unsigned i = 0; i < outline->count; i++) {
            zs_tangent vertex = outline->vertices[i];
            float distance = zs_xyz_dot(zs_xyz_subtract(vertex.point, feature), inward);
            bool is_own = !zs_normals_span_crease(vertex.normal, faces->planes[face].normal);
            room = is_own && distance < room && distance > -ZS_CLEARANCE ? distance : room;
        }
        feature = zs_xyz_along(feature, inward, room - ZS_CLEARANCE);
    }
    return feature;
}

#endif
