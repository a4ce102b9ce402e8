// One round of edits, in two passes over a list of vertices. The best edit at each claims the
// vertices that it touches. Those that won every claim are made, and list what they touched for the
// next round, in which the others try again.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_ROUNDS_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_ROUNDS_H

#include "runtime/kernels/sharpen/repair/offers.h"

ZS_INLINE unsigned *zs_list_of_round(const zs_mender *mender, unsigned round) {
    return round % 2 ? mender->odd_list : mender->even_list;
}

// Does nothing for a vertex that is on that round's list.
ZS_INLINE void zs_list_vertex(const zs_mender *mender, unsigned round, unsigned vertex) {
    if (zs_atomic_swap(&mender->last_listed[vertex], round + 1) != round + 1) {
        zs_list_of_round(mender, round)[zs_atomic_add(&mender->counters->listed[round], 1U)] =
            vertex;
    }
}

ZS_INLINE bool zs_is_faulty(const zs_draft *draft, unsigned triangle, enum zs_care care) {
    const unsigned *corners = zs_draft_triangle(draft, triangle);
    unsigned flags = zs_draft_flags(draft, corners, 3);
    if (flags & ZS_VERTEX_UNMENDABLE) {
        return false;
    }
    if (care != ZS_CAREFUL && zs_folded_sides(draft, triangle)) {
        return true;
    }
    return care < ZS_FORCEFUL && flags & ZS_VERTEX_CREASE &&
           zs_is_ill_posed(zs_posture_of(draft, corners[0], corners[1], corners[2]), flags, care);
}

// Begins a run of rounds.
ZS_INLINE void zs_list_if_faulty(const zs_mender *mender, unsigned triangle) {
    const unsigned *corners = zs_draft_triangle(&mender->draft, triangle);
    if (corners[0] != ZS_NO_INDEX && zs_is_faulty(&mender->draft, triangle, mender->care)) {
        for (int i = 0; i < 3; i++) {
            zs_list_vertex(mender, mender->round, corners[i]);
        }
    }
}

// The greatest claim wins. From the top it has: the round, the gain's order of magnitude, a hash,
// and the vertex. Were gains compared exactly, a crease along which they grow would be mended one
// edit to a round.
ZS_INLINE zs_u64 zs_claim_of(unsigned round, zs_u64 rank, unsigned vertex) {
    zs_u64 magnitude = rank >> 56;
    zs_u64 scatter = zs_hash_add(zs_hash_add(round, vertex), 0) >> 15;
    return (zs_u64)(round + 1) << 56 | magnitude << 49 | scatter << 32 | vertex;
}

// Of any two claims that meet at a vertex, the lesser is beaten, whichever came first.
ZS_INLINE void zs_claim_vertex(const zs_mender *mender, unsigned vertex, zs_u64 claim) {
    zs_u64 rival = zs_atomic_max(&mender->claims[vertex], claim);
    if (rival >> 56 == claim >> 56) {
        zs_u64 lesser = rival < claim ? rival : claim;
        zs_atomic_put(&mender->last_beaten[(unsigned)lesser], mender->round + 1);
    }
}

// Counted from the tip before the edit's own.
ZS_INLINE int zs_tips_touched(unsigned kind, int all) {
    return kind == ZS_FLIP ? 3 : all;
}

// For a subgroup.
ZS_INLINE void zs_claim_edit(const zs_mender *mender, const zs_star *star, unsigned vertex,
                             zs_u64 rank) {
    zs_u64 claim = zs_claim_of(mender->round, rank, vertex);
    int tips = zs_tips_touched(zs_kind_of_rank(rank), star->count);
    for (int i = zs_subgroup_lane(); i <= tips; i += ZS_SUBGROUP_LANES) {
        unsigned spoke = zs_sector_at(star, zs_sector_of_rank(rank) + i - 1)->spoke;
        zs_claim_vertex(mender, i < tips ? zs_draft_head(&mender->draft, spoke) : vertex, claim);
    }
}

// For a subgroup.
ZS_INLINE void zs_propose_edit(const zs_mender *mender, unsigned item) {
    ZS_SUBGROUP_VARIABLE(zs_star, star);
    unsigned vertex = zs_list_of_round(mender, mender->round)[item];
    zs_offer own = zs_no_offer(mender->care);
    if (zs_fetch_star(&mender->draft, vertex, star) && zs_judge_star(star, mender->care)) {
        own = zs_own_offer(&mender->draft, star, mender->care);
    }
    zs_u64 best = zs_subgroup_greatest(zs_rank_of_offer(own));
    if (best == 0 ? zs_subgroup_lane() == 0 : best == zs_rank_of_offer(own)) {
        mender->edits[item] = own.edit;
    }
    if (best != 0) {
        zs_claim_edit(mender, star, vertex, best);
    }
}

// For a subgroup.
ZS_INLINE void zs_make_edit(const zs_mender *mender, unsigned item) {
    unsigned vertex = zs_list_of_round(mender, mender->round)[item];
    const zs_edit *edit = &mender->edits[item];
    if (edit->kind == ZS_NO_EDIT) {
        return;
    }
    zs_ring ring;
    if (mender->last_beaten[vertex] == mender->round + 1 ||
        !zs_draft_ring_from(&mender->draft, edit->spoke, &ring)) {
        zs_list_vertex(mender, mender->round + 1, vertex);
        return;
    }
    zs_subgroup_wait();
    int tips = zs_tips_touched(edit->kind, ring.count);
    for (int i = zs_subgroup_lane(); i <= tips; i += ZS_SUBGROUP_LANES) {
        unsigned touched = i < tips ? ring.rim[i > 0 ? i - 1 : ring.count - 1] : vertex;
        zs_list_vertex(mender, mender->round + 1, touched);
    }
    if (zs_subgroup_lane() == 0) {
        zs_apply_edit(&mender->draft, edit, &ring);
    }
}

#endif
