// Finds the places near a point where two or three faces of the true surface meet.
//
// It relies on the field's sign and the direction of its gradient, so the field need be no
// distance.
#ifndef ZEROSET_LIBRARY_JUNCTIONS_H
#define ZEROSET_LIBRARY_JUNCTIONS_H

#include "engine/base/vector.h"
#include "zeroset.h"

// A point on or near the surface, with what was last read there.
typedef struct zs_contact {
    zs_vector point;
    zs_vector normal;
    double value;
    double height; // Above the surface, to first order. Infinite if there is no gradient.
} zs_contact;

// A point of a face, a crease or a corner, with a contact close by on each of its 1, 2 or 3 faces.
typedef struct zs_junction {
    int face_count;
    bool is_lost; // The surface has no such place.
    zs_contact faces[3];
    zs_vector point;
} zs_junction;

// A search within `reach` of `target`. A failure sets `failed`, after which junctions are lost.
typedef struct zs_search {
    zs_solid *solid;
    zs_vector target;
    double reach;
    double noise; // How far rounding to floats may move a point there.
    zs_error *error;
    bool failed;
} zs_search;

// The nearest corner, or else the nearest point of a crease, or else of a face.
zs_junction zs_junction_nearest(zs_search *search);

// Moves junctions that are within `slack` of their places onto them, or marks them lost. There is
// at least one, and all have as many faces.
void zs_junctions_settle(zs_search *search, zs_junction *junctions, size_t count, double slack);

// A face's normal, or a crease's tangent. Zero for a corner.
zs_vector zs_junction_direction(const zs_junction *junction);

// The point on three planes. It is not finite if their normals share a plane.
zs_vector zs_planes_meet(const zs_vector points[3], const zs_vector normals[3]);

// In radians, and accurate near 0 and pi too.
static inline double zs_vector_angle(zs_vector a, zs_vector b) {
    return atan2(zs_vector_length(zs_vector_cross(a, b)), zs_vector_dot(a, b));
}

#endif
