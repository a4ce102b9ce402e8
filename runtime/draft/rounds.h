// One round of edits, in three passes. The faulty triangles are listed. The best edit for
// each claims the vertices that it touches. Those that won every claim are made.
#ifndef ZEROSET_DRAFT_ROUNDS_H
#define ZEROSET_DRAFT_ROUNDS_H

#include "draft/gains.h"
#include "draft/mender.h"

#define ZS_FOLDED_FAULT 0.8f // From this on, a triangle is worth a careless edit.

// Edit e of a triangle concerns its half-edge e % 3. The first three flip it. The others collapse
// its tail along each of the spokes from there on.
#define ZS_TRIANGLE_EDITS 32

// A triangle's verdict has these, above the number of its edit.
#define ZS_PROPOSED 32U
#define ZS_BEATEN 64U

// The greatest claim wins. From the top it has: the round, the gain's order of magnitude, a hash,
// the triangle and the edit. Were gains compared exactly, a crease along which they grow would be
// mended one edit to a round.
ZS_INLINE zs_u64 zs_claim_of(unsigned round, float gain, unsigned triangle, unsigned edit) {
    zs_u64 magnitude = zs_float_bits(gain) >> 24;
    zs_u64 scatter = zs_hash_add(zs_hash_add(round, triangle), 0) >> 18;
    return (zs_u64)(round + 1) << 58 | magnitude << 51 | scatter << 37 | (zs_u64)triangle << 5 |
           edit;
}

// Whether the last round claimed any of a triangle's vertices. If not, nothing new can be done.
ZS_INLINE bool zs_was_disputed(const zs_mender *mender, const unsigned *corners) {
    bool disputed = false;
    for (int i = 0; i < 3; i++) {
        disputed |= mender->claims[corners[i]] >> 58 == mender->round;
    }
    return disputed;
}

// Away from creases only folds are mended. Settling makes those at the rims of thin sheets.
ZS_INLINE bool zs_is_faulty(const zs_draft *draft, unsigned triangle, bool careful) {
    const unsigned *corners = zs_draft_triangle(draft, triangle);
    if (zs_draft_flags(draft, corners, 3) & ZS_VERTEX_CREASE) {
        zs_posture posture = zs_posture_of(draft, corners[0], corners[1], corners[2]);
        if (careful ? zs_is_worth_mending(posture) : zs_fault_in(posture) > ZS_FOLDED_FAULT) {
            return true;
        }
    }
    return !careful && zs_folded_sides(draft, triangle);
}

// A triangle on a seam waits for the other slab, which may hold the other half of its crease.
ZS_INLINE void zs_list_faulty(const zs_mender *mender, unsigned triangle) {
    const zs_draft *draft = &mender->draft;
    const unsigned *corners = zs_draft_triangle(draft, triangle);
    bool is_first = mender->round % (ZS_EDITING_ROUNDS / 2) == 0;
    if (corners[0] == ZS_NO_INDEX || !(is_first || zs_was_disputed(mender, corners))) {
        return;
    }
    if (!(zs_draft_flags(draft, corners, 3) & (ZS_VERTEX_ON_SEAM | ZS_VERTEX_RIPE)) &&
        zs_is_faulty(draft, triangle, mender->careful)) {
        mender->listed[zs_atomic_add(&mender->counters->faulty[mender->round], 1U)] = triangle;
        mender->verdicts[triangle] = 0;
    }
}

// Of any two claims that meet at a vertex, the lesser is beaten, whichever came first.
ZS_INLINE void zs_claim_vertex(const zs_mender *mender, unsigned vertex, zs_u64 claim) {
    zs_u64 rival = zs_atomic_max(&mender->claims[vertex], claim);
    if (rival >> 58 == claim >> 58) {
        zs_u64 lesser = rival < claim ? rival : claim;
        zs_atomic_or(&mender->verdicts[(unsigned)(lesser / ZS_TRIANGLE_EDITS)], ZS_BEATEN);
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

// Zero for an edit that is not allowed, or does not help.
ZS_INLINE float zs_weigh_edit(const zs_mender *mender, unsigned triangle, unsigned edit) {
    const zs_draft *draft = &mender->draft;
    zs_ring ring;
    if (edit < 3) {
        return zs_gain_of_flip(draft, 3 * triangle + edit, mender->careful);
    }
    return zs_ring_of_edit(draft, triangle, edit, &ring)
               ? zs_gain_of_collapse(draft, &ring, mender->careful)
               : 0;
}

// For a team, whose members share the vertices.
ZS_INLINE void zs_claim_edit(const zs_mender *mender, unsigned triangle, zs_u64 claim) {
    const zs_draft *draft = &mender->draft;
    unsigned edit = claim % ZS_TRIANGLE_EDITS;
    zs_ring ring;
    if (edit < 3) {
        zs_diamond diamond = zs_draft_diamond(draft, 3 * triangle + edit);
        for (unsigned i = zs_team_member(); i < 4; i += ZS_TEAM) {
            zs_claim_vertex(mender, diamond.corners[i], claim);
        }
    } else if (zs_ring_of_edit(draft, triangle, edit, &ring)) {
        for (int i = (int)zs_team_member(); i <= ring.count; i += ZS_TEAM) {
            zs_claim_vertex(mender, i < ring.count ? ring.rim[i] : ring.centre, claim);
        }
    }
}

// For a team.
ZS_INLINE void zs_propose_edit(const zs_mender *mender, unsigned item) {
    unsigned triangle = mender->listed[item];
    zs_u64 best = 0; // A gain's bits, and then its edit.
    for (unsigned edit = zs_team_member(); edit < ZS_TRIANGLE_EDITS; edit += ZS_TEAM) {
        float gain = zs_weigh_edit(mender, triangle, edit);
        zs_u64 offer = gain > 0 ? (zs_u64)zs_float_bits(gain) << 32 | edit : 0;
        best = offer > best ? offer : best;
    }
    best = zs_team_greatest(best);
    if (best == 0) {
        return;
    }
    if (zs_team_member() == 0) {
        zs_atomic_put(&mender->counters->proposed[mender->round], 1U);
        zs_atomic_or(&mender->verdicts[triangle], ZS_PROPOSED | (unsigned)best);
    }
    float gain = zs_bits_float((unsigned)(best >> 32));
    zs_claim_edit(mender, triangle, zs_claim_of(mender->round, gain, triangle, (unsigned)best));
}

ZS_INLINE void zs_make_edit(const zs_mender *mender, unsigned item) {
    unsigned triangle = mender->listed[item];
    unsigned verdict = mender->verdicts[triangle];
    if ((verdict & (ZS_PROPOSED | ZS_BEATEN)) != ZS_PROPOSED) {
        return;
    }
    unsigned edit = verdict % ZS_TRIANGLE_EDITS;
    zs_ring ring;
    if (edit < 3) {
        zs_draft_flip(&mender->draft, 3 * triangle + edit);
    } else if (zs_ring_of_edit(&mender->draft, triangle, edit, &ring)) {
        zs_draft_collapse(&mender->draft, &ring);
    }
}

#endif
