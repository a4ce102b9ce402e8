// Working memory on the host: counted, capped, and kept from one mesh to the next.
#ifndef ZEROSET_HOST_MEMORY_H
#define ZEROSET_HOST_MEMORY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct zs_budget {
    atomic_size_t held;
    size_t limit;         // 0 sets none.
    atomic_bool exceeded; // Whether the limit has refused something.
} zs_budget;

// A zeroed block is empty. Its bytes may be handed to free().
typedef struct zs_block {
    void *bytes;
    size_t size;
} zs_block;

// Makes a block hold at least `size` bytes, aligned for any vector. Growing loses its contents.
// NULL when memory or the budget runs out.
void *zs_block_reserve(zs_block *block, size_t size, zs_budget *budget);

// Likewise, but keeps the first `kept` of the bytes that it has; also when it fails.
void *zs_block_extend(zs_block *block, size_t size, size_t kept, zs_budget *budget);

// Leaves the block empty, and returns its bytes for the caller to free.
void *zs_block_release(zs_block *block, zs_budget *budget);

// Hands out pieces that stay where they are until it is reset. For one thread; zeroed is empty.
typedef struct zs_arena {
    struct zs_arena_page *first;
    struct zs_arena_page *current;
    size_t used; // Of the current page.
} zs_arena;

void *zs_arena_take(zs_arena *arena, size_t size, zs_budget *budget);
void zs_arena_reset(zs_arena *arena);

// Takes back what has been handed out since `before` was copied from the arena.
void zs_arena_rewind(zs_arena *arena, zs_arena before);

void zs_arena_free(zs_arena *arena, zs_budget *budget);

#endif
