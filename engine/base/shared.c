#include "engine/base/shared.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "engine/base/pages.h"

// Stands before each block.
typedef struct header {
    _Alignas(max_align_t) atomic_size_t holders;
    void (*finish)(void *block);
} header;

void *zs_shared_create(size_t size, void (*finish)(void *block)) {
    header *fresh = zs_allocate_dense(1, sizeof *fresh + size);
    if (!fresh) {
        return NULL;
    }
    atomic_init(&fresh->holders, 1);
    fresh->finish = finish;
    return fresh + 1;
}

void *zs_shared_hold(void *block) {
    atomic_fetch_add(&((header *)block - 1)->holders, 1);
    return block;
}

void zs_shared_release(void *block) {
    header *own = block ? (header *)block - 1 : NULL;
    if (own && atomic_fetch_sub(&own->holders, 1) == 1) {
        if (own->finish) {
            own->finish(block);
        }
        free(own);
    }
}
