// One round of edits, in two passes over a list of vertices. The best edit at each claims the
// vertices that it touches. Those that won every claim are made, and list what they touched for the
// next round, in which the others try again.
#ifndef ZEROSET_DRAFT_ROUNDS_H
#define ZEROSET_DRAFT_ROUNDS_H

#include "draft/choice.h"

// Does nothing for a vertex that is on that round's list.
ZS_INLINE void zs_list_vertex(const zs_mender *mender, unsigned round, unsigned vertex) {
    if (zs_atomic_swap(&mender->last_listed[vertex], round + 1) != round + 1) {
        mender->lists[round % 2][zs_atomic_add(&mender->counters->listed[round], 1U)] = vertex;
    }
}

ZS_INLINE bool zs_is_faulty(const zs_draft *draft, unsigned triangle, enum zs_care care) {
    const unsigned *corners = zs_draft_triangle(draft, triangle);
    unsigned flags = zs_draft_flags(draft, corners, 3);
    if (flags & ZS_VERTEX_OUT_OF_BOUNDS) {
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

// For a crew. A flip touches three of the tips, and any other edit all of them.
ZS_INLINE void zs_claim_edit(const zs_mender *mender, const zs_star *star, unsigned vertex,
                             zs_u64 rank) {
    zs_u64 claim = zs_claim_of(mender->round, rank, vertex);
    int tips = zs_kind_of_rank(rank) == ZS_FLIP ? 3 : star->count;
    for (int i = zs_crew_member(); i <= tips; i += ZS_CREW) {
        unsigned spoke = zs_sector_at(star, zs_sector_of_rank(rank) + i - 1)->spoke;
        zs_claim_vertex(mender, i < tips ? zs_draft_head(&mender->draft, spoke) : vertex, claim);
    }
}

// For a crew.
ZS_INLINE void zs_propose_edit(const zs_mender *mender, unsigned item) {
    ZS_CREW_VARIABLE(zs_star, star);
    unsigned vertex = mender->lists[mender->round % 2][item];
    zs_choice own = zs_no_choice(mender->care);
    if (zs_fetch_star(&mender->draft, vertex, star) && zs_judge_star(star, mender->care)) {
        own = zs_own_choice(&mender->draft, star, mender->care);
    }
    zs_u64 best = zs_crew_greatest(zs_rank_of_choice(own));
    if (best == 0 ? zs_crew_member() == 0 : best == zs_rank_of_choice(own)) {
        mender->edits[item] = own.edit;
    }
    if (best != 0) {
        zs_claim_edit(mender, star, vertex, best);
    }
}

ZS_INLINE void zs_make_flip(const zs_mender *mender, unsigned edge) {
    zs_diamond diamond = zs_draft_diamond(&mender->draft, edge);
    zs_draft_flip(&mender->draft, edge);
    for (int i = 0; i < 4; i++) {
        zs_list_vertex(mender, mender->round + 1, diamond.corners[i]);
    }
}

ZS_INLINE void zs_make_move(const zs_mender *mender, unsigned vertex, const float position[3]) {
    zs_vertex *moved = &mender->draft.vertices[vertex];
    zs_xyz_store(moved->position, zs_xyz_load(position));
    moved->flags |= ZS_VERTEX_MOVED;
    zs_list_vertex(mender, mender->round + 1, vertex);
}

ZS_INLINE void zs_make_edit(const zs_mender *mender, unsigned item) {
    unsigned vertex = mender->lists[mender->round % 2][item];
    const zs_edit *edit = &mender->edits[item];
    zs_ring ring;
    if (edit->kind == ZS_NO_EDIT) {
        return;
    }
    if (mender->last_beaten[vertex] == mender->round + 1) {
        zs_list_vertex(mender, mender->round + 1, vertex);
    } else if (edit->kind == ZS_FLIP) {
        zs_make_flip(mender, edit->spoke);
    } else if (zs_draft_ring_from(&mender->draft, edit->spoke, &ring)) {
        if (edit->kind == ZS_COLLAPSE) {
            zs_draft_collapse(&mender->draft, &ring);
        } else {
            zs_make_move(mender, vertex, edit->position);
        }
        for (int i = 0; i < ring.count; i++) {
            zs_list_vertex(mender, mender->round + 1, ring.rim[i]);
        }
    }
}

#endif
