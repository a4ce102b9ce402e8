// Compiled kernels on disk. Any entry may be missing, damaged or replaced at any moment.
#ifndef ZEROSET_CUDA_CACHE_H
#define ZEROSET_CUDA_CACHE_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/base/digest.h"
#include "engine/base/error.h"

typedef struct zs_cache {
    char folder[PATH_MAX]; // Empty if the environment names none.
    double cap;            // Bytes.
} zs_cache;

// Finds and makes the folder, and reads the cap. If either fails, the cache can still be used: it
// keeps nothing, or has the default cap.
bool zs_cache_open(zs_cache *cache, zs_error *error);

// The entry's bytes, followed by a NUL, which the caller frees. NULL if it is missing or damaged.
char *zs_cache_read(const zs_cache *cache, zs_digest key, size_t *size);

// Doing without an entry only costs time, so this cannot fail.
void zs_cache_write(const zs_cache *cache, zs_digest key, const char *bytes, size_t size);

// Deletes the entries used longest ago, until the rest fit the cap: 256 MB, or ZEROSET_CACHE_MB.
void zs_cache_trim(const zs_cache *cache);

#endif
