// The working memory of the passes that link and mend a draft.
//
// A pass is a function of the mender and one item. Its items may be taken in any order, or all at
// once, and give the same result.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_MENDER_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_MENDER_H

#include "runtime/kernels/atomics.h"
#include "runtime/kernels/sharpen/repair/faults.h"

#define ZS_ROUNDS_IN_RUN 40
#define ZS_EDITING_RUNS 6
#define ZS_NUDGING_ROUNDS 12

typedef struct zs_mend_counters {
    unsigned arrivals; // At the barriers of a GPU.
    unsigned crumbs;
    unsigned listed[ZS_EDITING_RUNS * ZS_ROUNDS_IN_RUN + 1]; // For each round.
    unsigned nudged[ZS_EDITING_RUNS][ZS_NUDGING_ROUNDS];
    unsigned is_crowded; // If the last nudges left vertices together, which is unfit to use.
} zs_mend_counters;

enum zs_edit_kind {
    ZS_NO_EDIT,
    ZS_FLIP,
    ZS_COLLAPSE,
    ZS_MOVE,
};

// At the tail of a spoke.
typedef struct zs_edit {
    unsigned kind;
    unsigned spoke;
    float position[3]; // Where a move ends.
} zs_edit;

typedef struct zs_nudge {
    unsigned vertex;
    float position[3];
} zs_nudge;

typedef struct zs_mender {
    zs_draft draft;
    float margin;               // The grid's.
    zs_mend_counters *counters; // Zeroed.
    // How far mending has come, from zero. Each thread of a GPU has its own copy.
    enum zs_care care;
    unsigned round;
    unsigned crumbs_dropped;
    unsigned separations;
    unsigned attempt; // Within a separation.
    // These have one for each vertex, and start zeroed.
    unsigned *heads; // Of chains. Each use leaves them empty.
    zs_u64 *claims;
    unsigned *last_listed; // Each is a round plus 1.
    unsigned *last_beaten;
    // These have room for as many.
    unsigned *even_list; // Of the vertices that a round visits.
    unsigned *odd_list;
    zs_edit *edits; // For those that are listed.
    zs_nudge *nudges;
    unsigned *links; // For each half-edge, and at least for each vertex.
} zs_mender;

#endif
