// A hash of 64-bit words, for tables in memory and for the structure of trees.
#ifndef ZEROSET_BASE_HASH_H
#define ZEROSET_BASE_HASH_H

#include <stdint.h>

// Mixes one more word into a hash.
static inline uint64_t zs_hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ (hash >> 29) ^ word) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ (hash >> 32);
}

#endif
