// Measures what is wrong with the triangles of a linked draft, as they are and after an edit.
#ifndef ZEROSET_DRAFT_FAULTS_H
#define ZEROSET_DRAFT_FAULTS_H

#include "draft/edits.h"

#define ZS_WELL_FACING 0.9f // The cosine from which a triangle has no fault.
#define ZS_THINNEST 1e-4f   // A triangle's least height, in cells.
#define ZS_WORST_FAULT 4.0f
#define ZS_FOLD_FAULT 6.0f
#define ZS_FORBIDDEN 2000.0f // More than all the other faults that one edit can remove.

// The margin at the ends of an edge is enough to tilt a triangle this thin, which does no harm.
#define ZS_SLIVER 0.01f

// A triangle's normal, as long as twice its area in cells.
ZS_INLINE zs_xyz zs_facing_of(const zs_draft *draft, unsigned a, unsigned b, unsigned c) {
    return zs_xyz_cross(zs_draft_offset(draft, a, b), zs_draft_offset(draft, a, c));
}

// Of the triangle on the other side of an edge, or zero if that is not in the draft.
ZS_INLINE zs_xyz zs_facing_across(const zs_draft *draft, unsigned edge) {
    unsigned twin = draft->twins[edge];
    if (twin == ZS_NO_INDEX) {
        return zs_xyz_of(0, 0, 0);
    }
    const unsigned *corners = zs_draft_triangle(draft, twin / 3);
    return zs_facing_of(draft, corners[0], corners[1], corners[2]);
}

// Whether two triangles that face these ways close to less than 12 degrees.
ZS_INLINE bool zs_is_fold(zs_xyz a, zs_xyz b) {
    float product = zs_xyz_dot(a, b);
    return product < 0 && product * product > 0.957f * zs_xyz_dot(a, a) * zs_xyz_dot(b, b);
}

// A bit for each side.
ZS_INLINE unsigned zs_folded_sides(const zs_draft *draft, unsigned triangle) {
    const unsigned *corners = zs_draft_triangle(draft, triangle);
    zs_xyz facing = zs_facing_of(draft, corners[0], corners[1], corners[2]);
    unsigned sides = 0;
    for (unsigned i = 0; i < 3; i++) {
        sides |= (unsigned)zs_is_fold(facing, zs_facing_across(draft, 3 * triangle + i)) << i;
    }
    return sides;
}

// How a triangle lies against the surface at its smooth vertices.
typedef struct zs_posture {
    float height; // Over its longest side, in cells. 0 if nothing tells which way it should face.
    float cosine;
    bool is_reversed; // At all of them.
} zs_posture;

// From the offsets of its second and third corners, and their normals, which are zero on a crease.
ZS_INLINE zs_posture zs_posture_at(zs_xyz second, zs_xyz third, const zs_xyz normals[3]) {
    const zs_xyz sides[3] = {second, third, zs_xyz_subtract(third, second)};
    zs_xyz facing = zs_xyz_cross(second, third);
    float longest_squared = 0;
    float least = ZS_INFINITY;
    float most = -ZS_INFINITY;
    for (int i = 0; i < 3; i++) {
        longest_squared = zs_real_max(longest_squared, zs_xyz_dot(sides[i], sides[i]));
        if (zs_xyz_dot(normals[i], normals[i]) > 0) {
            least = zs_real_min(least, zs_xyz_dot(facing, normals[i]));
            most = zs_real_max(most, zs_xyz_dot(facing, normals[i]));
        }
    }
    float size = zs_xyz_length(facing);
    zs_posture posture = {0, 0, false};
    if (least <= most && size > 0) {
        posture.height = size / sqrtf(longest_squared);
        posture.cosine = (least + most) / (2 * size);
        posture.is_reversed = most < 0;
    }
    return posture;
}

ZS_INLINE zs_posture zs_posture_of(const zs_draft *draft, unsigned a, unsigned b, unsigned c) {
    const zs_xyz normals[3] = {zs_xyz_load(draft->vertices[a].normal),
                               zs_xyz_load(draft->vertices[b].normal),
                               zs_xyz_load(draft->vertices[c].normal)};
    return zs_posture_at(zs_draft_offset(draft, a, b), zs_draft_offset(draft, a, c), normals);
}

// Zero for a triangle that faces the way that the surface does.
ZS_INLINE float zs_fault_in(zs_posture posture) {
    if (posture.height <= ZS_THINNEST) {
        return ZS_WORST_FAULT;
    }
    return zs_real_max(ZS_WELL_FACING - posture.cosine, 0) + (posture.is_reversed ? 1.0f : 0.0f);
}

ZS_INLINE bool zs_is_worth_mending(zs_posture posture) {
    return posture.height <= ZS_THINNEST ||
           posture.cosine < (posture.height < ZS_SLIVER ? 0 : ZS_WELL_FACING);
}

// A flat triangle can be opened later only by nudging one of its vertices.
ZS_INLINE float zs_fault_of(const zs_draft *draft, unsigned a, unsigned b, unsigned c) {
    zs_posture posture = zs_posture_of(draft, a, b, c);
    bool stays_flat = posture.height <= ZS_THINNEST && !zs_is_movable(draft, a) &&
                      !zs_is_movable(draft, b) && !zs_is_movable(draft, c);
    return stays_flat ? ZS_FORBIDDEN : zs_fault_in(posture);
}

// With its diagonal from corner `first`, which is 0 as it is and 1 once flipped.
ZS_INLINE float zs_fault_of_diamond(const zs_draft *draft, const zs_diamond *diamond, int first) {
    zs_xyz facings[2];
    float fault = 0;
    int folds = 0;
    for (int half = 0; half < 2; half++) {
        int start = first + 2 * half;
        unsigned a = diamond->corners[start];
        unsigned b = diamond->corners[(start + 1) % 4];
        unsigned c = diamond->corners[(start + 2) % 4];
        facings[half] = zs_facing_of(draft, a, b, c);
        fault += zs_fault_of(draft, a, b, c);
        for (int side = start; side < start + 2; side++) {
            folds += zs_is_fold(facings[half], zs_facing_across(draft, diamond->sides[side % 4]));
        }
    }
    return fault + ZS_FOLD_FAULT * (float)(folds + zs_is_fold(facings[0], facings[1]));
}

// How the triangle beyond a ring's triangle `i` faces.
ZS_INLINE zs_xyz zs_facing_beyond(const zs_draft *draft, const zs_ring *ring, int i) {
    return zs_facing_across(draft, zs_edge_next(ring->spokes[i]));
}

// Counts the folds along the sides of the ring's triangles.
ZS_INLINE int zs_folds_in_ring(const zs_draft *draft, const zs_ring *ring) {
    int folds = 0;
    zs_xyz previous = zs_facing_of(draft, ring->centre, ring->rim[ring->count - 1], ring->rim[0]);
    for (int i = 0; i < ring->count; i++) {
        zs_xyz facing = zs_facing_of(draft, ring->centre, ring->rim[i], ring->rim[i + 1]);
        folds +=
            zs_is_fold(facing, previous) + zs_is_fold(facing, zs_facing_beyond(draft, ring, i));
        previous = facing;
    }
    return folds;
}

ZS_INLINE int zs_folds_after_collapse(const zs_draft *draft, const zs_ring *ring) {
    int last = ring->count - 1;
    int folds = 0;
    zs_xyz previous = zs_facing_beyond(draft, ring, 0);
    for (int i = 1; i < last; i++) {
        zs_xyz facing = zs_facing_of(draft, ring->rim[0], ring->rim[i], ring->rim[i + 1]);
        folds +=
            zs_is_fold(facing, previous) + zs_is_fold(facing, zs_facing_beyond(draft, ring, i));
        previous = facing;
    }
    return folds + zs_is_fold(previous, zs_facing_beyond(draft, ring, last));
}

#endif
