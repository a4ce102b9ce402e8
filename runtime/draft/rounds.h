// One round of edits, in three passes. The faulty triangles are listed. Each edit that would help
// one of them claims the vertices that it touches. Those that won every claim are made.
#ifndef ZEROSET_DRAFT_ROUNDS_H
#define ZEROSET_DRAFT_ROUNDS_H

#include "draft/gains.h"
#include "draft/mender.h"

#define ZS_FOLDED_FAULT 0.8f // From this on, a triangle is worth a careless edit.

// Edit e of a triangle concerns its half-edge e % 3. The first three flip it. The others collapse
// its tail along each of the spokes from there on.
#define ZS_TRIANGLE_EDITS 32

// The greatest claim wins. From the top it has: the round, the gain, a hash that scatters ties, the
// triangle and the edit.
ZS_INLINE zs_u64 zs_claim_of(unsigned round, float gain, unsigned triangle, unsigned edit) {
    zs_u64 steps = (unsigned)zs_real_min(512 * gain, 32767);
    zs_u64 scatter = zs_hash_add(round, triangle) >> 26;
    return (zs_u64)(round + 1) << 58 | steps << 43 | scatter << 37 | (zs_u64)triangle << 5 | edit;
}

// Whether the last round claimed any of a triangle's vertices. If not, nothing new can be done.
ZS_INLINE bool zs_was_disputed(const zs_mender *mender, const unsigned *corners) {
    bool disputed = false;
    for (int i = 0; i < 3; i++) {
        disputed |= mender->claims[corners[i]] >> 58 == mender->round;
    }
    return disputed;
}

ZS_INLINE bool zs_is_faulty(const zs_draft *draft, unsigned triangle, bool careful) {
    const unsigned *corners = zs_draft_triangle(draft, triangle);
    zs_posture posture = zs_posture_of(draft, corners[0], corners[1], corners[2]);
    return careful ? zs_is_worth_mending(posture)
                   : zs_fault_in(posture) > ZS_FOLDED_FAULT || zs_folded_sides(draft, triangle);
}

// A triangle on a seam waits for the other slab, which may hold the other half of its crease.
ZS_INLINE void zs_list_faulty(const zs_mender *mender, unsigned triangle) {
    const zs_draft *draft = &mender->draft;
    const unsigned *corners = zs_draft_triangle(draft, triangle);
    bool is_first = mender->round % (ZS_EDITING_ROUNDS / 2) == 0;
    if (corners[0] == ZS_NO_INDEX || !(is_first || zs_was_disputed(mender, corners))) {
        return;
    }
    unsigned flags = zs_draft_flags(draft, corners, 3);
    if ((flags & ZS_VERTEX_CREASE) && !(flags & (ZS_VERTEX_ON_SEAM | ZS_VERTEX_RIPE)) &&
        zs_is_faulty(draft, triangle, mender->careful)) {
        mender->listed[zs_atomic_add(&mender->counters->faulty[mender->round], 1U)] = triangle;
        mender->votes[triangle] = 0;
    }
}

// A triangle's votes have a bit for each edit that was proposed, and above those for each beaten.
ZS_INLINE void zs_vote(const zs_mender *mender, zs_u64 claim, bool beaten) {
    unsigned bit = claim % ZS_TRIANGLE_EDITS + (beaten ? ZS_TRIANGLE_EDITS : 0);
    zs_atomic_or(&mender->votes[(unsigned)(claim >> 5)], 1ULL << bit);
}

// Of any two claims that meet at a vertex, the lesser is beaten, whichever came first.
ZS_INLINE void zs_claim_vertex(const zs_mender *mender, unsigned vertex, zs_u64 claim) {
    zs_u64 rival = zs_atomic_max(&mender->claims[vertex], claim);
    if (rival >> 58 == claim >> 58) {
        zs_vote(mender, rival < claim ? rival : claim, true);
    }
}

// False if the edit's vertex is locked, or has no such spoke.
ZS_INLINE bool zs_ring_of_edit(const zs_draft *draft, unsigned triangle, unsigned edit,
                               zs_ring *ring) {
    unsigned first = 3 * triangle + edit % 3;
    unsigned spoke = first;
    for (unsigned turn = 1; turn < edit / 3; turn++) {
        spoke = zs_draft_next_spoke(draft, spoke);
        if (spoke == first || spoke == ZS_NO_INDEX) {
            return false;
        }
    }
    return zs_draft_ring_from(draft, spoke, ring);
}

// Gives the gain, and in `touched` the centre and rim of the edit.
ZS_INLINE float zs_weigh_edit(const zs_mender *mender, unsigned triangle, unsigned edit,
                              zs_ring *touched) {
    const zs_draft *draft = &mender->draft;
    if (edit >= 3) {
        return zs_ring_of_edit(draft, triangle, edit, touched)
                   ? zs_gain_of_collapse(draft, touched, mender->careful)
                   : 0;
    }
    if (draft->twins[3 * triangle + edit] == ZS_NO_INDEX) {
        return 0;
    }
    zs_diamond diamond = zs_draft_diamond(draft, 3 * triangle + edit);
    touched->centre = diamond.corners[3];
    touched->count = 3;
    for (int i = 0; i < 3; i++) {
        touched->rim[i] = diamond.corners[i];
    }
    return zs_gain_of_flip(draft, 3 * triangle + edit, &diamond, mender->careful);
}

// For a team.
ZS_INLINE void zs_propose_edits(const zs_mender *mender, unsigned item) {
    unsigned triangle = mender->listed[item];
    for (unsigned edit = zs_team_member(); edit < ZS_TRIANGLE_EDITS; edit += ZS_TEAM) {
        zs_ring touched;
        float gain = zs_weigh_edit(mender, triangle, edit, &touched);
        if (gain > 0) {
            zs_u64 claim = zs_claim_of(mender->round, gain, triangle, edit);
            zs_atomic_or(&mender->counters->proposed[mender->round], 1U);
            zs_vote(mender, claim, false);
            zs_claim_vertex(mender, touched.centre, claim);
            for (int i = 0; i < touched.count; i++) {
                zs_claim_vertex(mender, touched.rim[i], claim);
            }
        }
    }
}

// A triangle's edits all touch its own vertices, so at most one of them stands.
ZS_INLINE void zs_make_edit(const zs_mender *mender, unsigned item) {
    unsigned triangle = mender->listed[item];
    zs_u64 votes = mender->votes[triangle];
    unsigned standing = (unsigned)(votes & ~(votes >> ZS_TRIANGLE_EDITS));
    if (!standing) {
        return;
    }
    unsigned edit = zs_lowest_bit(standing);
    zs_ring ring;
    if (edit < 3) {
        zs_draft_flip(&mender->draft, 3 * triangle + edit);
    } else if (zs_ring_of_edit(&mender->draft, triangle, edit, &ring)) {
        zs_draft_collapse(&mender->draft, &ring);
    }
}

#endif
