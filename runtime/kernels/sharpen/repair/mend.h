// The steps that link and mend a draft, in the order in which they run.
//
// The includer defines ZS_FOR_ALL(mender, count, threads, pass). It calls pass(mender, item) for
// each item below `count`, with that many threads to an item, and waits until all are done.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_MEND_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_MEND_H

#include "runtime/kernels/sharpen/repair/crumbs.h"
#include "runtime/kernels/sharpen/repair/link.h"
#include "runtime/kernels/sharpen/repair/nudges.h"
#include "runtime/kernels/sharpen/repair/rounds.h"

// Its triangles have been chained.
ZS_INLINE void zs_link_draft(zs_mender *mender) {
    ZS_FOR_ALL(mender, mender->draft.vertex_count, 1, zs_link_vertex);
}

// False if no vertex was listed for it.
ZS_INLINE bool zs_run_round(zs_mender *mender) {
    unsigned count = mender->counters->listed[mender->round];
    if (count > 0) {
        ZS_FOR_ALL(mender, count, ZS_SUBGROUP_LANES, zs_propose_edit);
        ZS_FOR_ALL(mender, count, ZS_SUBGROUP_LANES, zs_make_edit);
    }
    // Even after an empty round: other threads may have yet to read its count.
    mender->round++;
    return count > 0;
}

// False if it found nothing to mend.
ZS_INLINE bool zs_run_rounds(zs_mender *mender) {
    ZS_FOR_ALL(mender, mender->draft.triangle_count, 1, zs_list_if_faulty);
    int done = 0;
    while (done < ZS_ROUNDS_IN_RUN && zs_run_round(mender)) {
        done++;
    }
    return done > 0;
}

ZS_INLINE void zs_drop_crumbs(zs_mender *mender) {
    ZS_FOR_ALL(mender, mender->draft.vertex_count, 1, zs_find_crumb);
    unsigned found = mender->counters->crumbs - mender->crumbs_dropped;
    if (found > 0) {
        ZS_FOR_ALL(mender, found, 1, zs_drop_crumb);
    }
    mender->crumbs_dropped += found;
}

ZS_INLINE void zs_separate_vertices(zs_mender *mender) {
    bool nudged = true;
    for (mender->attempt = 0; nudged && mender->attempt < ZS_NUDGING_ROUNDS; mender->attempt++) {
        ZS_FOR_ALL(mender, mender->draft.vertex_count, 1, zs_chain_by_place);
        ZS_FOR_ALL(mender, mender->draft.vertex_count, 1, zs_plan_nudge);
        nudged = *zs_nudge_count(mender) > 0;
        ZS_FOR_ALL(mender, mender->draft.vertex_count, 1, zs_make_nudge);
    }
    zs_atomic_put(&mender->counters->is_crowded, nudged);
    mender->separations++;
}

// A feature that lies outside its own cell leaves triangles folded over. Nudges can fold a sliver
// too, so the forceful runs come after them.
ZS_INLINE void zs_mend_draft(zs_mender *mender) {
    ZS_ROLLED for (int run = 0; run < ZS_EDITING_RUNS; run++) {
        mender->care = run < ZS_SHRINKING ? (enum zs_care)run : ZS_SHRINKING;
        if (!zs_run_rounds(mender) && mender->care >= ZS_FORCEFUL) {
            return;
        }
        if (mender->care != ZS_CAREFUL) {
            zs_drop_crumbs(mender);
            zs_separate_vertices(mender);
        }
    }
}

#endif
