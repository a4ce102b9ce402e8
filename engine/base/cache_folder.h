// The user's cache folder, and locks by which the processes that share it avoid repeating work.
#ifndef ZEROSET_BASE_CACHE_FOLDER_H
#define ZEROSET_BASE_CACHE_FOLDER_H

#include <limits.h>

#include "engine/base/error.h"

// Finds and makes it. After a failure, `folder` is empty unless it might still be read.
bool zs_cache_folder(char folder[PATH_MAX], zs_error *error);

enum {
    ZS_LOCK_BUSY = -2,
    ZS_LOCK_UNAVAILABLE = -1, // The folder cannot be written, or its file system has no locks.
};

// Never waits. Returns one of the above, or a descriptor that holds the lock until it is unlocked
// or the process ends.
int zs_cache_try_lock(const char *folder, uint64_t key);

// Accepts whatever zs_cache_try_lock returned.
void zs_cache_unlock(int lock);

#endif
