#include "runtime/host/memory.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/pages.h"

enum {
    VECTOR_ALIGNMENT = 64,
    FIRST_PAGE = 32 << 10,
    LARGEST_PAGE = 2 << 20,
};

typedef struct zs_arena_page {
    struct zs_arena_page *next;
    size_t size; // With this header.
} page;

void *zs_block_release(zs_block *block, zs_budget *budget) {
    void *bytes = block->bytes;
    atomic_fetch_sub(&budget->held, block->size);
    *block = (zs_block){0};
    return bytes;
}

void *zs_block_reserve(zs_block *block, size_t size, zs_budget *budget) {
    if (block->bytes && size <= block->size) {
        return block->bytes;
    }
    free(zs_block_release(block, budget));
    size_t held = atomic_fetch_add(&budget->held, size) + size;
    bool over = budget->limit && held > budget->limit;
    size_t alignment = size < ZS_HUGE_PAGE ? VECTOR_ALIGNMENT : ZS_HUGE_PAGE;
    if (over || posix_memalign(&block->bytes, alignment, size ? size : 1) != 0) {
        atomic_fetch_sub(&budget->held, size);
        atomic_store(&budget->exceeded, over);
        return block->bytes = NULL;
    }
    zs_prefer_huge_pages(block->bytes, size);
    block->size = size;
    return block->bytes;
}

void *zs_block_extend(zs_block *block, size_t size, size_t kept, zs_budget *budget) {
    if (kept == 0 || size <= block->size) {
        return zs_block_reserve(block, size, budget);
    }
    zs_block larger = {0};
    if (zs_block_reserve(&larger, size, budget)) {
        memcpy(larger.bytes, block->bytes, kept);
        free(zs_block_release(block, budget));
        *block = larger;
    }
    return larger.bytes;
}

static page *insert_page(zs_arena *arena, size_t least, zs_budget *budget) {
    size_t size = arena->current ? 2 * arena->current->size : FIRST_PAGE;
    size = size < LARGEST_PAGE ? size : LARGEST_PAGE;
    zs_block block = {0};
    page *fresh = zs_block_reserve(&block, size > least ? size : least, budget);
    if (fresh) {
        page **link = arena->current ? &arena->current->next : &arena->first;
        *fresh = (page){*link, block.size};
        *link = fresh;
    }
    return fresh;
}

void *zs_arena_take(zs_arena *arena, size_t size, zs_budget *budget) {
    size = (size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    if (!arena->current || arena->used + size > arena->current->size) {
        page *next = arena->current ? arena->current->next : arena->first;
        if (!next || sizeof(page) + size > next->size) {
            next = insert_page(arena, sizeof(page) + size, budget);
        }
        if (!next) {
            return NULL;
        }
        arena->current = next;
        arena->used = sizeof(page);
    }
    arena->used += size;
    return (char *)arena->current + arena->used - size;
}

void zs_arena_reset(zs_arena *arena) {
    arena->current = NULL;
}

void zs_arena_rewind(zs_arena *arena, zs_arena before) {
    arena->current = before.current;
    arena->used = before.used;
}

void zs_arena_free(zs_arena *arena, zs_budget *budget) {
    while (arena->first) {
        zs_block block = {arena->first, arena->first->size};
        arena->first = arena->first->next;
        free(zs_block_release(&block, budget));
    }
    arena->current = NULL;
}
