// Hashes of 128 bits (XXH3), wide enough to stand for the content that they were made from.
#ifndef ZEROSET_BASE_DIGEST_H
#define ZEROSET_BASE_DIGEST_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// A zeroed one stands for nothing.
typedef struct zs_digest {
    uint64_t halves[2];
} zs_digest;

zs_digest zs_digest_of(const void *bytes, size_t size);

static inline bool zs_digest_is_set(zs_digest digest) {
    return digest.halves[0] || digest.halves[1];
}

static inline bool zs_digests_match(zs_digest a, zs_digest b) {
    return zs_digest_is_set(a) && memcmp(&a, &b, sizeof a) == 0;
}

// Gathers small pieces for one digest.
typedef struct zs_hasher {
    size_t size;
    unsigned char bytes[2048];
} zs_hasher;

// `purpose` keeps the digests of different kinds of thing apart.
void zs_hasher_start(zs_hasher *hasher, const char *purpose);

// Adds the length too, so that no two lists of strings look alike.
void zs_hasher_add_string(zs_hasher *hasher, const char *bytes, size_t size);

// Behind zs_hasher_add: replaces all that was gathered, and these bytes, by their digests.
void zs_hasher_fold(zs_hasher *hasher, const void *bytes, size_t size);

static inline void zs_hasher_add(zs_hasher *hasher, const void *bytes, size_t size) {
    if (size > sizeof hasher->bytes - hasher->size) {
        zs_hasher_fold(hasher, bytes, size);
        return;
    }
    memcpy(hasher->bytes + hasher->size, bytes, size);
    hasher->size += size;
}

static inline void zs_hasher_add_word(zs_hasher *hasher, uint64_t word) {
    zs_hasher_add(hasher, &word, sizeof word);
}

static inline zs_digest zs_hasher_finish(const zs_hasher *hasher) {
    return zs_digest_of(hasher->bytes, hasher->size);
}

// Reads every byte, on all cores. The result is not set if the file cannot be read.
zs_digest zs_digest_of_file(const char *path);

// What zs_digest_of_file gives for a file of these bytes.
zs_digest zs_digest_as_file(const char *bytes, size_t size);

#endif
