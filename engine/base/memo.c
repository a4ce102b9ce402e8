#include "engine/base/memo.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

enum {
    ITEM_SIZE = 160 // With its node in the search tree, and the headers of their blocks.
};

typedef struct item {
    zs_digest key; // First, so that a key alone can be compared with an item.
    void *result;
    size_t size;
    TAILQ_ENTRY(item) by_age;
} item;

struct zs_memo {
    size_t budget;
    pthread_mutex_t lock;
    void *by_key;              // A tree of tsearch.
    TAILQ_HEAD(, item) by_age; // The least recently used is first.
    zs_memo_usage usage;
};

static int compare_keys(const void *left, const void *right) {
    return memcmp(left, right, sizeof(zs_digest));
}

static item *item_of(const zs_memo *memo, zs_digest key) {
    item *const *found = tfind(&key, &memo->by_key, compare_keys);
    return found ? *found : NULL;
}

static void drop(zs_memo *memo, item *old) {
    tdelete(old, &memo->by_key, compare_keys);
    TAILQ_REMOVE(&memo->by_age, old, by_age);
    memo->usage.bytes -= old->size;
    zs_shared_release(old->result);
    free(old);
}

static void shrink_to(zs_memo *memo, size_t bytes) {
    for (item *old = TAILQ_FIRST(&memo->by_age), *next; old && memo->usage.bytes > bytes;
         old = next) {
        next = TAILQ_NEXT(old, by_age);
        drop(memo, old);
    }
}

static void finish(void *block) {
    zs_memo *memo = block;
    shrink_to(memo, 0);
    pthread_mutex_destroy(&memo->lock);
}

zs_memo *zs_memo_with_budget(size_t budget) {
    zs_memo *memo = zs_shared_create(sizeof *memo, finish);
    if (memo) {
        memo->budget = budget;
        pthread_mutex_init(&memo->lock, NULL);
        TAILQ_INIT(&memo->by_age);
    }
    return memo;
}

bool zs_memo_admits(const zs_memo *memo, size_t size) {
    return memo->budget >= ITEM_SIZE && size <= memo->budget - ITEM_SIZE;
}

void zs_memo_keep(zs_memo *memo, zs_digest key, void *result, size_t size) {
    item *fresh = zs_memo_admits(memo, size) ? malloc(sizeof *fresh) : NULL;
    if (!fresh) {
        return;
    }
    *fresh = (item){key, result, .size = size + ITEM_SIZE};
    pthread_mutex_lock(&memo->lock);
    item *old = item_of(memo, key);
    if (old) {
        drop(memo, old);
    }
    shrink_to(memo, memo->budget - fresh->size);
    if (tsearch(fresh, &memo->by_key, compare_keys)) {
        TAILQ_INSERT_TAIL(&memo->by_age, fresh, by_age);
        zs_shared_hold(result);
        memo->usage.bytes += fresh->size;
        memo->usage.kept++;
    } else {
        free(fresh);
    }
    pthread_mutex_unlock(&memo->lock);
}

static void *look_up(zs_memo *memo, zs_digest key, bool forgets) {
    pthread_mutex_lock(&memo->lock);
    item *found = item_of(memo, key);
    void *result = found ? zs_shared_hold(found->result) : NULL;
    memo->usage.found += found != NULL;
    if (found && forgets) {
        drop(memo, found);
    } else if (found) {
        TAILQ_REMOVE(&memo->by_age, found, by_age);
        TAILQ_INSERT_TAIL(&memo->by_age, found, by_age);
    }
    pthread_mutex_unlock(&memo->lock);
    return result;
}

void *zs_memo_find(zs_memo *memo, zs_digest key) {
    return look_up(memo, key, false);
}

void *zs_memo_take(zs_memo *memo, zs_digest key) {
    return look_up(memo, key, true);
}

void zs_memo_clear(zs_memo *memo) {
    pthread_mutex_lock(&memo->lock);
    shrink_to(memo, 0);
    pthread_mutex_unlock(&memo->lock);
}

zs_memo_usage zs_memo_describe(zs_memo *memo) {
    pthread_mutex_lock(&memo->lock);
    zs_memo_usage usage = memo->usage;
    pthread_mutex_unlock(&memo->lock);
    return usage;
}
