// Measures what is wrong with the triangles of a linked draft.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_FAULTS_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_FAULTS_H

#include "runtime/kernels/sharpen/repair/edits.h"

#define ZS_WELL_FACING 0.9f // The cosine from which a triangle has no fault.
#define ZS_THINNEST 1e-4f   // A triangle's least height, in cells.
#define ZS_WORST_FAULT 4.0f
#define ZS_REVERSED_FAULT 0.8f // From this on, a triangle is worth a careless edit.
#define ZS_FORBIDDEN 1e5f      // More than all the other faults that one edit can remove.

// The margin at the ends of an edge is enough to tilt a triangle this thin, which does no harm.
#define ZS_SLIVER 0.01f

// What an edit may give up. Each is tried only on what those before it have left.
enum zs_care {
    ZS_CAREFUL,  // It keeps to the surface and its creases.
    ZS_CARELESS, // It may take back a piece of a crease, but nothing that was sampled.
    ZS_FORCEFUL, // It may remove or move any vertex, but only to take out a fold.
    // Likewise, to shrink the triangles at a fold that no one edit takes out, until one does.
    ZS_SHRINKING,
};

// A vertex, as seen from one nearby.
typedef struct zs_corner {
    zs_xyz place; // In cells.
    zs_xyz normal;
    unsigned flags;
} zs_corner;

ZS_INLINE zs_corner zs_corner_from(const zs_draft *draft, unsigned origin, unsigned vertex) {
    zs_corner corner = {zs_draft_offset(draft, origin, vertex),
                        zs_xyz_load(draft->vertices[vertex].normal), draft->vertices[vertex].flags};
    return corner;
}

ZS_INLINE zs_xyz zs_facing_between(zs_corner a, zs_corner b, zs_corner c) {
    return zs_xyz_cross(zs_xyz_subtract(b.place, a.place), zs_xyz_subtract(c.place, a.place));
}

// A triangle's normal, as long as twice its area in cells.
ZS_INLINE zs_xyz zs_facing_of(const zs_draft *draft, unsigned a, unsigned b, unsigned c) {
    return zs_xyz_cross(zs_draft_offset(draft, a, b), zs_draft_offset(draft, a, c));
}

// Of the triangle on the other side of an edge. One that is not in the draft is taken to face as
// the surface does at the edge's ends.
ZS_INLINE zs_xyz zs_facing_across(const zs_draft *draft, unsigned edge) {
    unsigned twin = draft->twins[edge];
    if (twin == ZS_NO_INDEX) {
        return zs_xyz_add(zs_xyz_load(draft->vertices[draft->tails[edge]].normal),
                          zs_xyz_load(draft->vertices[zs_draft_head(draft, edge)].normal));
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

ZS_INLINE zs_posture zs_posture_between(zs_corner a, zs_corner b, zs_corner c) {
    const zs_xyz normals[3] = {a.normal, b.normal, c.normal};
    return zs_posture_at(zs_xyz_subtract(b.place, a.place), zs_xyz_subtract(c.place, a.place),
                         normals);
}

ZS_INLINE zs_posture zs_posture_of(const zs_draft *draft, unsigned a, unsigned b, unsigned c) {
    return zs_posture_between(zs_corner_from(draft, a, a), zs_corner_from(draft, a, b),
                              zs_corner_from(draft, a, c));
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

// Away from creases only folds are mended. Settling makes those at the rims of thin sheets.
// `flags` are those of all its corners.
ZS_INLINE bool zs_is_ill_posed(zs_posture posture, unsigned flags, enum zs_care care) {
    if (!(flags & ZS_VERTEX_CREASE) || care >= ZS_FORCEFUL) {
        return false;
    }
    return care == ZS_CAREFUL ? zs_is_worth_mending(posture)
                              : zs_fault_in(posture) > ZS_REVERSED_FAULT;
}

// Of a triangle that an edit would make. A flat one can be opened later only by nudging a corner.
ZS_INLINE float zs_fault_between(zs_corner a, zs_corner b, zs_corner c) {
    zs_posture posture = zs_posture_between(a, b, c);
    bool stays_flat = posture.height <= ZS_THINNEST && !zs_may_be_nudged(a.flags) &&
                      !zs_may_be_nudged(b.flags) && !zs_may_be_nudged(c.flags);
    return stays_flat ? ZS_FORBIDDEN : zs_fault_in(posture);
}

#endif
