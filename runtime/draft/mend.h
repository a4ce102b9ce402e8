// The steps that link and mend a draft, in the order in which they run.
//
// The includer defines ZS_FOR_ALL(mender, count, threads, pass). It calls pass(mender, item) for
// each item below `count`, with that many threads to an item, and waits until all are done.
#ifndef ZEROSET_DRAFT_MEND_H
#define ZEROSET_DRAFT_MEND_H

#include "draft/crumbs.h"
#include "draft/link.h"
#include "draft/nudges.h"
#include "draft/rounds.h"

// Its triangles have been chained.
ZS_INLINE void zs_link_draft(zs_mender *mender) {
    ZS_FOR_ALL(mender, mender->draft.vertex_count, 1, zs_link_vertex);
}

// False if no edit would help.
ZS_INLINE bool zs_run_editing_round(zs_mender *mender) {
    ZS_FOR_ALL(mender, mender->draft.triangle_count, 1, zs_list_faulty);
    unsigned count = mender->counters->faulty[mender->round];
    if (count == 0) {
        return false;
    }
    ZS_FOR_ALL(mender, count, ZS_TEAM, zs_propose_edit);
    if (!mender->counters->proposed[mender->round]) {
        return false;
    }
    ZS_FOR_ALL(mender, count, 1, zs_make_edit);
    return true;
}

// A feature that lies outside its own cell leaves triangles folded over. Careful rounds come first.
ZS_INLINE void zs_unfold(zs_mender *mender) {
    const unsigned half = ZS_EDITING_ROUNDS / 2;
    for (mender->round = 0; mender->round < ZS_EDITING_ROUNDS;) {
        mender->careful = mender->round < half;
        bool helped = zs_run_editing_round(mender);
        mender->round += helped ? 1 : half - mender->round % half;
    }
}

ZS_INLINE void zs_drop_crumbs(zs_mender *mender) {
    ZS_FOR_ALL(mender, mender->draft.vertex_count, 1, zs_find_crumb);
    if (mender->counters->crumbs > 0) {
        ZS_FOR_ALL(mender, mender->counters->crumbs, 1, zs_drop_crumb);
    }
}

// It is the last step, and leaves the chains in use.
ZS_INLINE void zs_separate_vertices(zs_mender *mender) {
    for (mender->round = 0; mender->round < ZS_NUDGING_ROUNDS; mender->round++) {
        ZS_FOR_ALL(mender, mender->draft.vertex_count, 1, zs_chain_by_place);
        ZS_FOR_ALL(mender, mender->draft.vertex_count, 1, zs_plan_nudge);
        if (mender->counters->nudged[mender->round] == 0) {
            return;
        }
        ZS_FOR_ALL(mender, mender->draft.vertex_count, 1, zs_make_nudge);
    }
}

#endif
