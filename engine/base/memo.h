// Results, kept by a digest of all that they depend on. Over its budget, a memo drops the least
// recently used. Any number of threads may use one at once.
//
// A memo and its results are the blocks of shared.h, so a result that has been dropped lasts while
// anything else holds it.
#ifndef ZEROSET_BASE_MEMO_H
#define ZEROSET_BASE_MEMO_H

#include "engine/base/digest.h"
#include "engine/base/shared.h"

typedef struct zs_memo zs_memo;

// The budget is in bytes. The caller holds the memo once. NULL when memory runs out.
zs_memo *zs_memo_with_budget(size_t budget);

// Holds `result`, which has `size` bytes with all that it owns, in the place of any other with this
// key. Nothing is kept if it exceeds the budget, or memory runs out.
void zs_memo_keep(zs_memo *memo, zs_digest key, void *result, size_t size);

// Whether a result of this size could be kept, and so is worth copying.
bool zs_memo_admits(const zs_memo *memo, size_t size);

// The caller holds the result once, and only reads it. NULL if there is none.
void *zs_memo_find(zs_memo *memo, zs_digest key);

// Likewise, but the memo forgets it, so the caller may write to one that is only ever taken.
void *zs_memo_take(zs_memo *memo, zs_digest key);

void zs_memo_clear(zs_memo *memo);

typedef struct zs_memo_usage {
    size_t bytes;
    uint64_t found; // Results, so far.
    uint64_t kept;
} zs_memo_usage;

zs_memo_usage zs_memo_describe(zs_memo *memo);

#endif
