// The passes of sharpening, in the order in which they run. A pass's items may be taken in any
// order, or all at once, and give the same result.
#ifndef ZEROSET_KERNELS_SHARPEN_PASSES_H
#define ZEROSET_KERNELS_SHARPEN_PASSES_H

#include "runtime/kernels/sharpen/work.h"

// A brick's vertices are settled in this many shares, since a few of them take many steps.
#define ZS_SETTLING_SHARES 4

// A patch's parts are its sides and then its feature. Part i of patch p has the number p times
// this, plus i.
#define ZS_PATCH_PARTS (ZS_MAX_OUTLINE + 1)

enum zs_sharp_pass {
    ZS_PASS_SCREEN,   // screen.h
    ZS_PASS_SETTLE,   // settle.h
    ZS_PASS_SEARCH,   // patches.h
    ZS_PASS_FEATURES, // features.h
    ZS_PASS_FANS,     // fans.h
    // The rest run only if there is trouble, and are in zone.h.
    ZS_PASS_MARK,
    ZS_PASS_DRAFT,
    ZS_PASS_MEND, // But for this one, which is all of repair/mend.h.
    ZS_PASS_RESTORE,
    ZS_PASS_CLOSE,
    ZS_SHARP_PASSES
};

ZS_INLINE unsigned zs_pass_items(const zs_sharpening *work, unsigned pass) {
    const zs_sharp_counters *counters = work->counters;
    switch (pass) {
    case ZS_PASS_SCREEN:
        return work->brick_count;
    case ZS_PASS_SETTLE:
        return ZS_SETTLING_SHARES * counters->bricks[ZS_SUSPECT_BRICKS];
    case ZS_PASS_SEARCH:
        return counters->bricks[ZS_SEARCHED_BRICKS];
    case ZS_PASS_FEATURES:
        return zs_patch_count(work);
    case ZS_PASS_FANS:
        return ZS_PATCH_PARTS * zs_patch_count(work);
    case ZS_PASS_MARK:
        return counters->bricks[ZS_TROUBLED_BRICKS];
    case ZS_PASS_CLOSE:
        return counters->selected[ZS_GONE] == 0
                   ? 0
                   : (unsigned)zs_sharp_count(work, zs_feature_count(counters), ZS_TRIANGLES);
    default:
        return work->mender.draft.vertex_count + work->mender.draft.triangle_count;
    }
}

#endif
