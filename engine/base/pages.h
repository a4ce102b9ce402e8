// Touching fresh memory by small pages takes longer than filling it.
#ifndef ZEROSET_BASE_PAGES_H
#define ZEROSET_BASE_PAGES_H

#include <stddef.h>

enum {
    ZS_HUGE_PAGE = 2 << 20
};

// Asks the system to back a block with huge pages, if it is large enough for one. That is only
// advice. Returns `bytes`, which may be NULL.
void *zs_prefer_huge_pages(void *bytes, size_t size);

// calloc, for an array that may be large and will be filled.
void *zs_allocate_dense(size_t count, size_t item_size);

#endif
