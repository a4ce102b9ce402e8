// The working memory of the passes that link and mend a draft.
//
// A pass is a function of the mender and one item. Its items may be taken in any order, or all at
// once, and give the same result.
#ifndef ZEROSET_DRAFT_MENDER_H
#define ZEROSET_DRAFT_MENDER_H

#include "draft/draft.h"
#include "shared/team.h"

#define ZS_EDITING_ROUNDS 62 // Half of them careful.
#define ZS_NUDGING_ROUNDS 12

typedef struct zs_mend_counters {
    unsigned arrivals; // At the barriers of a GPU.
    unsigned crumbs;
    unsigned faulty[ZS_EDITING_ROUNDS];
    unsigned proposed[ZS_EDITING_ROUNDS];
    unsigned nudged[ZS_NUDGING_ROUNDS]; // If the last is not 0, the draft is not fit to use.
} zs_mend_counters;

typedef struct zs_nudge {
    unsigned vertex;
    float position[3];
} zs_nudge;

typedef struct zs_mender {
    zs_draft draft;
    float margin; // The grid's.
    unsigned round;
    bool careful;
    // These three start zeroed.
    zs_mend_counters *counters;
    unsigned *heads; // For each vertex, a chain. Each use leaves them empty.
    zs_u64 *claims;  // For each vertex.
    // The rest need only have room.
    unsigned *links;    // For each half-edge, and at least for each vertex.
    unsigned *listed;   // For each triangle.
    unsigned *verdicts; // For each triangle.
    zs_nudge *nudges;   // For each vertex.
} zs_mender;

#endif
