// How much an edit would lower the faults around it. A careful edit keeps to the surface and its
// creases. A careless one, for what is left folded, may give up a piece of a crease.
#ifndef ZEROSET_DRAFT_GAINS_H
#define ZEROSET_DRAFT_GAINS_H

#include "draft/faults.h"

#define ZS_LEAST_GAIN 0.02f

// In cells.
#define ZS_LONGEST_EDIT 3.0f
#define ZS_LONGEST_MERGE 0.6f // Of two vertices of a crease, in a careful edit.
#define ZS_IN_PLANE 0.03f     // How far a careful edit may leave a face.

// Zero for a flip that is not allowed.
ZS_INLINE float zs_gain_of_flip(const zs_draft *draft, unsigned edge, bool careful) {
    if (draft->twins[edge] == ZS_NO_INDEX) {
        return 0;
    }
    zs_diamond diamond = zs_draft_diamond(draft, edge);
    const unsigned *corners = diamond.corners;
    bool is_crease = zs_draft_is(draft, corners[0], ZS_VERTEX_CREASE) &&
                     zs_draft_is(draft, corners[2], ZS_VERTEX_CREASE);
    if ((careful && is_crease) || zs_draft_is(draft, corners[3], ZS_VERTEX_RIPE) ||
        zs_xyz_length(zs_draft_offset(draft, corners[1], corners[3])) > 2 * ZS_LONGEST_EDIT) {
        return 0;
    }
    float gain = zs_fault_of_diamond(draft, &diamond, 0) - zs_fault_of_diamond(draft, &diamond, 1);
    return gain > ZS_LEAST_GAIN && zs_draft_can_flip(draft, edge) ? gain : 0;
}

ZS_INLINE bool zs_lies_on_face(const zs_draft *draft, unsigned smooth, unsigned vertex) {
    zs_xyz offset = zs_draft_offset(draft, smooth, vertex);
    float height = zs_xyz_dot(offset, zs_xyz_load(draft->vertices[smooth].normal));
    return fabsf(height) <= ZS_IN_PLANE + 0.1f * zs_xyz_length(offset);
}

// Whether the first rim vertex is near, and lies on every face that the centre does.
ZS_INLINE bool zs_collapse_is_careful(const zs_draft *draft, const zs_ring *ring, float length) {
    if (!zs_draft_is(draft, ring->centre, ZS_VERTEX_CREASE)) {
        return length <= ZS_LONGEST_EDIT && zs_lies_on_face(draft, ring->centre, ring->rim[0]);
    }
    bool careful = length <= ZS_LONGEST_MERGE && zs_draft_is(draft, ring->rim[0], ZS_VERTEX_CREASE);
    for (int i = 1; careful && i < ring->count; i++) {
        careful = zs_draft_is(draft, ring->rim[i], ZS_VERTEX_CREASE) ||
                  zs_lies_on_face(draft, ring->rim[i], ring->rim[0]);
    }
    return careful;
}

// Zero for a collapse that is not allowed. Even a careless one only takes back a crease's vertex:
// it never wears away what was sampled.
ZS_INLINE float zs_gain_of_collapse(const zs_draft *draft, const zs_ring *ring, bool careful) {
    bool on_crease = zs_draft_is(draft, ring->centre, ZS_VERTEX_CREASE);
    float length = zs_xyz_length(zs_draft_offset(draft, ring->centre, ring->rim[0]));
    if (((careful || !on_crease) && !zs_collapse_is_careful(draft, ring, length)) ||
        (zs_draft_flags(draft, ring->rim, ring->count) & ZS_VERTEX_RIPE)) {
        return 0;
    }
    // Short edits are best, above all on a crease, where a long one would cut across a curve.
    float gain = -(on_crease ? 2.0f : 0.05f) * length;
    for (int i = 0; i < ring->count; i++) {
        gain += zs_fault_of(draft, ring->centre, ring->rim[i], ring->rim[i + 1]);
    }
    for (int i = 1; i < ring->count - 1; i++) {
        gain -= zs_fault_of(draft, ring->rim[0], ring->rim[i], ring->rim[i + 1]);
    }
    gain += ZS_FOLD_FAULT * (float)zs_folds_in_ring(draft, ring);
    gain -= gain > ZS_LEAST_GAIN ? ZS_FOLD_FAULT * (float)zs_folds_after_collapse(draft, ring) : 0;
    return gain > ZS_LEAST_GAIN && zs_draft_can_collapse(draft, ring) ? gain : 0;
}

#endif
